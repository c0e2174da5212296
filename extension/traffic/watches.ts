// The sites that the person has chosen to watch. They are stored, so that watching goes on while the daemon is away.

import { load, save } from "../base/storage";
import { within } from "../base/time";
import type { Watch } from "../base/wire.gen";
import { controls, controlsLoaded, mayUse, showRecording } from "../policy/controls";
import { remembered } from "../policy/memory";

export const DEFAULT_ACCOUNT = "default";

const INJECTION_MS = 1000;
const SCRIPTS = [
  { id: "traffic-relay", world: "ISOLATED" },
  { id: "traffic-hook", world: "MAIN" },
] as const;

let watches: Watch[] = [];
const listeners: (() => void)[] = [];

export const watchesLoaded = Promise.all([load<Watch[]>("watches"), remembered, controlsLoaded]).then(([stored]) =>
  apply(stored ?? []),
);

let changing: Promise<unknown> = watchesLoaded;

export function allWatches(): Watch[] {
  return watches;
}

/** A WebSocket counts as a part of the site at the same host. */
export function originOf(url = ""): string {
  return URL.parse(url.replace(/^ws/, "http"))?.origin ?? "";
}

/** Firefox's patterns have no ports, so this covers them all. */
export function patternOf(origin: string): string {
  return `${origin.replace(/:\d+$/, "")}/*`;
}

export function watchAt(url: string | undefined): Watch | undefined {
  const origin = originOf(url);
  return watches.find(({ site }) => site === origin);
}

export function accountOf(place: object): string {
  return (place as { cookieStoreId?: string }).cookieStoreId?.replace(/^firefox-/, "") ?? DEFAULT_ACCOUNT;
}

export function mayRecord(tabId: number, { site }: Watch): boolean {
  return !controls.paused && mayUse(tabId, site);
}

export function onWatches(listener: () => void): void {
  listeners.push(listener);
}

export function setWatches(next: Watch[]): Promise<unknown> {
  const done = changing.then(() => save("watches", next)).then(() => apply(next));
  changing = done.catch(() => undefined);
  return done;
}

async function apply(next: Watch[]): Promise<void> {
  const added = next.filter(({ site }) => !watchAt(site));
  const isSame = added.length === 0 && next.length === watches.length;
  watches = next;
  showRecording(next.length > 0);
  for (const listener of listeners) listener();
  if (isSame) return;
  await register();
  const open = (await chrome.tabs.query({ discarded: false })).filter(({ url }) =>
    added.some(({ site }) => site === originOf(url)),
  );
  await within(INJECTION_MS, Promise.all(open.map(({ id = 0 }) => inject(id))));
}

async function register(): Promise<void> {
  const { scripting } = chrome;
  const ids = SCRIPTS.map(({ id }) => id);
  const isRegistered = (await scripting.getRegisteredContentScripts({ ids })).length > 0;
  // The relay of another port's page is told to stop.
  const matches = [...new Set(watches.map(({ site }) => patternOf(site)))];
  if (matches.length === 0) return isRegistered ? scripting.unregisterContentScripts({ ids }) : undefined;
  const scripts = SCRIPTS.map((script) => ({
    ...script,
    js: [`${script.id}.js`],
    matches,
    allFrames: true,
    runAt: "document_start" as const,
  }));
  await (isRegistered ? scripting.updateContentScripts(scripts) : scripting.registerContentScripts(scripts));
}

/** For a page that was open before. One that shows a dialog or hangs takes its time. */
async function inject(tabId: number): Promise<void> {
  for (const { id, world } of SCRIPTS)
    await chrome.scripting
      .executeScript({ target: { tabId }, files: [`${id}.js`], world, injectImmediately: true })
      .catch(() => undefined);
}
