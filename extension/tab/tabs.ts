// The tabs that agents have touched, kept current from the browser's events.

import { platform } from "#platform";
import { refusal } from "../base/failure";
import { within } from "../base/time";
import type { Done, Message } from "../base/wire.gen";
import { isOpenToAgents } from "../policy/addresses";
import { mayUse, notShared } from "../policy/controls";
import { memory, remember } from "../policy/memory";
import { noTab } from "./lease";
import { Tab } from "./tab";

const RESUME_MS = platform.showsPendingURL ? 0 : 150;

const MAX_DESTINATIONS = 6;
const RELEASE_MS = 2000;

const known = new Map<number, Tab>();
const finding = new Map<number, Promise<Tab>>();

export function browserTab(tabId: number): Promise<chrome.tabs.Tab> {
  return chrome.tabs.get(tabId).catch(() => Promise.reject(noTab(tabId)));
}

/** Calls for one tab get the same promise, so they keep their order. */
export function tabById(tabId: number): Promise<Tab> {
  let found = finding.get(tabId);
  if (found) return found;
  found = browserTab(tabId).then(({ url, pendingUrl }) => {
    const tab = new Tab(tabId, url || "about:blank");
    if (pendingUrl) tab.leaving = "begun";
    known.set(tabId, tab);
    return tab;
  });
  finding.set(tabId, found);
  found.catch(() => finding.delete(tabId));
  return found;
}

export function knownTabs(): Tab[] {
  return [...known.values()];
}

export function knownTab(tabId: number): Tab | undefined {
  return known.get(tabId);
}

/** A tab that the browser unloads gets a new id. Agents may go on using the old one. */
export function currentIdOf(tabId: number): number {
  const next = memory.replaced[tabId];
  return next === undefined ? tabId : currentIdOf(next);
}

/** Ends the session's lease on one tab or, for tab 0, on all. A tab that is busy is let go when its turn comes. */
export async function release(tabId: number, session: string | undefined): Promise<Done> {
  const why = refusal("stopped", "The session has let go of the tab.");
  const leased = Object.keys(memory.tabs)
    .map(Number)
    .filter((id) => (!tabId || id === tabId) && memory.tabs[id]?.session === session);
  const disposed = leased.map(async (id) => {
    const tab = await tabById(id);
    await tab.turns.run(async () => (tab.memory.session === session ? tab.lease.dispose(why) : undefined));
  });
  await within(RELEASE_MS, Promise.allSettled(disposed));
  return { success: true };
}

export async function dropHeld(): Promise<Done> {
  await Promise.all(knownTabs().map(({ lease }) => lease.dropHeld(refusal("stopped", "Tabwire is stopping."))));
  return { success: true };
}

export function watchTabs(send: (message: Message) => void): void {
  const { webNavigation, tabs } = chrome;
  const onTop =
    <D extends { tabId: number; frameId: number }>(update: (tab: Tab, details: D) => void) =>
    (details: D): void => {
      const tab = known.get(details.tabId);
      if (!tab || details.frameId !== 0) return;
      update(tab, details);
      tab.signal.notify();
    };
  const movedWithin = onTop<chrome.webNavigation.WebNavigationTransitionCallbackDetails>((tab, { url }) => {
    if (url !== tab.url) tab.effects.moved ||= "url";
    tab.url = url;
    if (tab.leaving === "expected") tab.leaving = "";
  });
  webNavigation.onHistoryStateUpdated.addListener(movedWithin);
  webNavigation.onReferenceFragmentUpdated.addListener(movedWithin);
  webNavigation.onBeforeNavigate.addListener(
    onTop((tab, { url }) => {
      tab.leaving = "begun";
      tab.destinations = [url, tab.url, ...tab.destinations].slice(0, MAX_DESTINATIONS);
    }),
  );
  webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => {
    const tab = known.get(tabId);
    if (frameId === 0) tab?.effects.frames.clear();
    else if (tab?.frames.wasSeen(frameId)) tab.effects.frames.set(frameId, url);
    tab?.frames.forget(frameId);
    tab?.signal.notify();
  });
  webNavigation.onCommitted.addListener(
    onTop<chrome.webNavigation.WebNavigationTransitionCallbackDetails>(
      (tab, { url, transitionType, transitionQualifiers = [] }) => {
        Object.assign(tab, { url, leaving: "", hasCrashed: false });
        if (transitionType === "auto_bookmark" || transitionQualifiers.includes("from_address_bar"))
          tab.guard.sawHands(Date.now());
        tab.guard.arrived();
        Object.assign(tab.effects, { moved: "document", failure: undefined });
        // Its logs must not fill with a site that is not shared.
        if (!mayUse(tab.id, url)) void tab.lease.dispose(notShared(), { byPerson: true });
        if (tab.lease.who && isOpenToAgents(url)) send({ moved: { tabId: tab.id, url } });
      },
    ),
  );
  webNavigation.onErrorOccurred.addListener(
    onTop((tab, { url, error }) => void failed(tab, url, platform.navigationError(error))),
  );

  // Firefox leaves a tab's driver in place as it unloads the page.
  tabs.onUpdated.addListener((tabId, { discarded }) => {
    if (discarded) void known.get(tabId)?.lease.detach("the tab was unloaded");
  });
  tabs.onActivated.addListener(({ tabId }) => known.get(tabId)?.keep());
  tabs.onRemoved.addListener((tabId) => {
    const { lease, url = "" } = known.get(tabId) ?? {};
    const who = lease?.who;
    forget(tabId);
    for (const old of Object.keys(memory.replaced)
      .map(Number)
      .filter((id) => currentIdOf(id) === tabId)) {
      delete memory.replaced[old];
      send({ closedTab: old });
    }
    if (memory.tabs[tabId] || memory.shared[tabId]) {
      delete memory.tabs[tabId];
      delete memory.shared[tabId];
      remember();
    }
    send({ closedTab: tabId, url: who && isOpenToAgents(url) ? url : undefined });
  });
  tabs.onReplaced.addListener((added, removed) => {
    const kept = memory.tabs[removed] && { ...memory.tabs[removed] };
    forget(removed);
    if (!kept) return;
    memory.tabs[added] = kept;
    memory.replaced[removed] = added;
    delete memory.tabs[removed];
    remember();
  });
}

function forget(tabId: number): void {
  const tab = known.get(tabId);
  known.delete(tabId);
  finding.delete(tabId);
  if (!tab) return;
  tab.interrupt(noTab(tabId));
  void tab.lease.dispose(noTab(tabId), { byPerson: true });
  tab.leaving = "";
  tab.signal.notify();
}

/**
 * A navigation is also aborted by the one that replaces it, and so is a page that is still loading.
 * Firefox aborts one as it moves it to another process, and shows no pending address.
 */
async function goesOn(tab: Tab): Promise<boolean> {
  do {
    if (await tab.signal.until(() => !tab.leaving, RESUME_MS)) return true;
    const { pendingUrl, status } = (await chrome.tabs.get(tab.id).catch(() => undefined)) ?? {};
    if (pendingUrl || !tab.leaving) return true;
    if (status !== "loading" || platform.showsPendingURL) return false;
  } while (known.has(tab.id));
  return true;
}

async function failed(tab: Tab, url: string, error: string): Promise<void> {
  const isAborted = /ABORTED/.test(error);
  // A page that was left can report that it was still loading long after the next has been asked for, or has begun.
  const isOfOldPage = tab.leaving === "expected" ? tab.destinations.includes(url) : tab.destinations.indexOf(url) > 0;
  if (isAborted && (isOfOldPage || (await goesOn(tab)))) return;
  if (!isAborted) {
    tab.url = url;
    tab.frames.forget(0);
  }
  tab.leaving = "";
  tab.effects.failure = { url, error };
  tab.signal.notify();
}
