export type PopupRequest = { type: "status" } | { type: "resume" } | { type: "pair"; address: string; token: string };

export interface PopupState {
  connected: boolean;
  /** The browser's name at the daemon, or why there is no link. */
  detail: string;
  /** What is wrong with the address that was just entered. */
  problem?: string;
  address: string;
  hasToken: boolean;
  managed: boolean;
  stopped: boolean;
  /** How many tabs agents are in control of. */
  controlled: number;
}
