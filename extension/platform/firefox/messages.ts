// What the hooks in the page's world, the relay beside them and the background say to each other.
// A page can forge a Notice, and so can only tell lies about itself.

import type { ConsoleMessage, Dialog, FileData } from "../../base/wire.gen";

export const NOTICE = "tabwire-notice";
export const ORDER = "tabwire-order";
export const RELAY_PORT = "relay";
/** The path of the request on which a dialog waits. It never leaves the browser. */
export const DIALOG_PATH = "/.tabwire-dialog/";

/** The page waits for a request or reads its body, is done with that, or has begun a request that it does not wait for. */
export type Announcement = "began" | "reading" | "ended" | "frame" | "beacon";

export type Notice =
  | { console: ConsoleMessage }
  | { dialog: Dialog; nonce: string }
  | { expects: "navigation" | "tab" | "download"; url: string }
  | { chooser: { multiple: boolean } }
  | { blockedPopup: string }
  | { request: Announcement }
  /** The script that the dialog with this nonce has blocked goes on. */
  | { resumed: string }
  /** The page goes into the back-forward cache, where its port stays open and is not answered, or comes out. */
  | { isCached: boolean }
  | { done: true };

export type Order =
  | { catchUntil: number }
  | { files: FileData[] }
  /** Without accept, the dialog is the person's to answer. */
  | { answer: { accept?: boolean; text?: string } }
  | { unhook: true };

/** Only a string passes between the two worlds of a page. */
export function fire(type: typeof NOTICE, message: Notice): void;
export function fire(type: typeof ORDER, message: Order): void;
export function fire(type: string, message: object): void {
  dispatch(new Custom(type, { detail: stringify(message) }));
}

export function hear<M>(type: string, listener: (message: M) => void, signal: AbortSignal): void {
  addEventListener(type, (event) => listener(parse((event as CustomEvent<string>).detail) as M), { signal });
}

// Pages replace built-ins.
const { stringify, parse } = JSON;
const Custom = CustomEvent;
const dispatch = window.dispatchEvent.bind(window);
