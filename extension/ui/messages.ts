import type { Approval } from "../base/wire.gen";
import type { Permission } from "../platform/platform";

/** The name under which the side panel's agent calls. */
export const PANEL_KEY = "(side panel)";

/** A panel keeps a port of this name open while it is in sight. */
export const PANEL_PORT = "panel";

export type PopupRequest =
  | { type: "status" | "start" | "review" }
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
  /** How many requests for approval wait. */
  waiting: number;
  /** The sites whose traffic is recorded. */
  watched: string[];
}

/** One of the person's commands, for the daemon. */
export interface PersonCall {
  type: "call";
  command: string;
  params: object;
}

export type CallOutcome = { result: unknown; callId?: string } | { error: string; isUnlinked: boolean };

/** What the background keeps in storage.session for the approval window. */
export interface Waiting {
  approvals: Approval[];
}
