// What the person has decided in the popup: whether agents may work at all, and in which tabs.

import { type Refusal, refusal } from "../base/failure";
import { load, save } from "../base/storage";
import type { Controls } from "../base/wire.gen";
import { memory, remember } from "./memory";

/** These outlast the browser's run: a restart must not let agents back in. */
export const controls: Controls = { paused: false, sharedOnly: false };

let waiting = 0;
let isRecording = false;
let loosenedAt = 0;
const sharedAt = new Map<number, number>();

let announce = (): void => {};

export const controlsLoaded = load<Controls>("controls").then((stored) => {
  Object.assign(controls, stored);
  showBadge();
});

export function onControls(listener: () => void): void {
  announce = listener;
}

/** They hold at once. The promise is for their being stored. */
export function setControls(change: Partial<Controls>): Promise<void> {
  if ((controls.paused && change.paused === false) || (controls.sharedOnly && change.sharedOnly === false))
    loosenedAt = Date.now();
  Object.assign(controls, change);
  announce();
  showBadge();
  return save("controls", controls);
}

/** The badge counts the requests that wait for the person. */
export function showWaiting(count: number): void {
  waiting = count;
  showBadge();
}

export function showRecording(isOn: boolean): void {
  isRecording = isOn;
  showBadge();
}

function showBadge(): void {
  void chrome.action.setBadgeText({ text: controls.paused ? "off" : String(waiting || (isRecording ? "rec" : "")) });
}

export function pausedRefusal(): Refusal {
  return refusal(
    "denied",
    "The person has paused all agents.",
    "Stop, and ask them. They can resume in the Tabwire popup.",
  );
}

export function share(tabId: number, url: string | undefined): void {
  if (url) memory.shared[tabId] = originOf(url);
  else delete memory.shared[tabId];
  sharedAt.set(tabId, Date.now());
  remember();
}

/** Sharing is for one site. Otherwise a shared tab could be taken to any that the person is logged in to. */
export function isShared(tabId: number, url: string): boolean {
  return memory.shared[tabId] === originOf(url);
}

export function mayUse(tabId: number, url: string): boolean {
  return !controls.sharedOnly || isShared(tabId, url);
}

/** What a tab began before this time, it may have begun in private. */
export function allowedSince(tabId: number): number {
  return Math.max(loosenedAt, (controls.sharedOnly && sharedAt.get(tabId)) || 0);
}

export function notShared(what = "That tab or site is not shared"): Refusal {
  return refusal(
    "forbidden",
    `${what}: the person keeps agents to the tabs that they share.`,
    "tab.list (get_tabs) shows those. The person can share another in the Tabwire popup.",
  );
}

function originOf(url: string): string {
  const origin = URL.parse(url)?.origin;
  return origin && origin !== "null" ? origin : url;
}
