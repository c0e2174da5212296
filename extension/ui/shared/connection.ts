// The one state of the link and the pause, which every page shows in #status and #link, and all its parts follow.

import { sleep } from "../../base/time";
import type { PopupRequest, PopupState } from "../messages";
import { button, element, make, setText } from "./dom";

const CHECK_MS = 1000;

type Listener = (state: PopupState, hasJoined: boolean) => void;

const listeners: Listener[] = [];
let state: PopupState | undefined;
let changes = 0;

const detail = make("p", { id: "detail" });
const start = button("Start Tabwire", () => tell({ type: "start" }), { id: "start", className: "", hidden: true });
const resume = button("Resume", () => tell({ type: "set", paused: false }), { hidden: true });

/** The listener is called about once a second. */
export function onState(listener: Listener): void {
  listeners.push(listener);
}

export function currentState(): PopupState | undefined {
  return state;
}

/** Passes on what the person has decided, and throws what is wrong with it. */
export async function tell(request: PopupRequest): Promise<void> {
  changes++;
  const next = await chrome.runtime.sendMessage<PopupRequest, PopupState>(request);
  changes++;
  show(next);
  if (next.problem) throw new Error(next.problem);
}

function show(next: PopupState): void {
  const { connected, paused } = next;
  const hasJoined = connected && !state?.connected;
  state = next;
  if (!detail.isConnected) element("link").append(detail, start, resume);
  const status = !connected ? "Disconnected" : paused ? "Paused" : "Connected";
  setText("status", status);
  setText("detail", [connected ? "" : next.detail, paused ? "You have paused all agents." : ""].join(" ").trim());
  document.body.dataset.link = status.toLowerCase();
  element("link").hidden = status === "Connected";
  start.hidden = connected || !next.canStart;
  // The popup has the switch itself.
  resume.hidden = !paused || element("paused") !== null;
  for (const listener of listeners) listener(next, hasJoined);
}

/** One question at a time: a daemon that is suspended makes each answer slower than the next question. */
async function watch(): Promise<void> {
  for (; ; await sleep(CHECK_MS)) {
    const before = changes;
    const next = await chrome.runtime.sendMessage<PopupRequest, PopupState>({ type: "status" }).catch(() => undefined);
    // An older answer would flip back a switch that has just been flipped.
    if (next && before === changes) show(next);
  }
}

void watch();
