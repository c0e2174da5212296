export type Permission = "bookmarks" | "cookies" | "downloads" | "history" | "userScripts";

export type PopupRequest =
  | { type: "status" | "start" }
  | { type: "pair"; address: string; token: string }
  | { type: "rename"; name: string }
  | { type: "set"; paused?: boolean; sharedOnly?: boolean }
  | { type: "share"; tabId: number; isShared: boolean }
  | { type: "refuse"; permission: Permission };

export interface PopupTab {
  id: number;
  title: string;
  /** The agent that is driving it. */
  who?: string;
  isShared: boolean;
  isCurrent: boolean;
}

export interface PopupState {
  connected: boolean;
  /** The browser's name at the daemon, or why there is no link. */
  detail: string;
  canStart?: boolean;
  /** What is wrong with what was just entered. */
  problem?: string;
  address: string;
  managed: boolean;
  paused: boolean;
  sharedOnly: boolean;
  /** Those that are driven or shared, and the one that the person is looking at. */
  tabs: PopupTab[];
  requests: { permission: Permission; isRefused: boolean }[];
}
