// Finds out why a page's requests have ended. To the page, leaving looks like a network error.

import { Signal, within } from "../base/time";
import type { Piece } from "../base/wire.gen";
import { allWatches } from "./watches";

/** The browser's event can follow the page's report. */
const LAG_MS = 250;
const ARRIVAL_MS = 10_000;

interface Moves {
  isLeaving?: boolean;
  last?: { time: number; why: Piece["end"] };
}

const moves = new Map<number, Moves>();
const moved = new Signal();

function note(tabId: number, frameId: number, change: Moves): void {
  if (frameId !== 0 || allWatches().length === 0) return;
  moves.set(tabId, { ...moves.get(tabId), ...change });
  moved.notify();
}

const { webNavigation, tabs } = chrome;
webNavigation.onBeforeNavigate.addListener(({ tabId, frameId }) => note(tabId, frameId, { isLeaving: true }));
webNavigation.onCommitted.addListener(({ tabId, frameId, timeStamp: time, transitionType, transitionQualifiers }) => {
  const isReload = transitionType === "reload" && !transitionQualifiers.includes("forward_back");
  note(tabId, frameId, { isLeaving: false, last: { time, why: isReload ? "refresh" : "navigation" } });
});
webNavigation.onErrorOccurred.addListener(({ tabId, frameId }) => note(tabId, frameId, { isLeaving: false }));
tabs.onRemoved.addListener((tabId) => {
  note(tabId, 0, { isLeaving: false, last: { time: Date.now(), why: "closed" } });
  setTimeout(() => moves.delete(tabId), ARRIVAL_MS);
});

/** What has taken the tab's page away since that time, if anything has. */
export async function departure(tabId: number, since: number): Promise<Piece["end"]> {
  const why = (): Piece["end"] => {
    const last = moves.get(tabId)?.last;
    return last && last.time >= since ? last.why : undefined;
  };
  for (const giveUp = Date.now() + ARRIVAL_MS; !(await moved.until(why, LAG_MS)); )
    if (!moves.get(tabId)?.isLeaving || Date.now() > giveUp) break;
  return why() === "navigation" && (await isReloaded(tabId)) ? "refresh" : why();
}

/** webNavigation takes a script's reload for a link. The new page knows better. */
async function isReloaded(tabId: number): Promise<boolean> {
  const func = (): string | undefined =>
    (performance.getEntriesByType("navigation") as PerformanceNavigationTiming[])[0]?.type;
  const asked = chrome.scripting.executeScript({ target: { tabId }, func, injectImmediately: true }).catch(() => []);
  return (await within(ARRIVAL_MS, asked))?.[0]?.result === "reload";
}
