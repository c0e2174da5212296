// The tabs that agents have touched, kept current from the browser's events.

import { platform } from "#platform";
import { type Refusal, refusal } from "../base/failure";
import type { Message } from "../base/wire.gen";
import { isOpenToAgents } from "../policy/addresses";
import { mayUse } from "../policy/controls";
import { memory, remember } from "../policy/memory";
import { Tab } from "./tab";

const RESUME_MS = platform.showsPendingURL ? 0 : 150;

const known = new Map<number, Tab>();
const finding = new Map<number, Promise<Tab>>();

function noTab(tabId: number): Refusal {
  return refusal(
    "no_tab",
    `There is no tab ${tabId}. It may have been closed.`,
    "List the tabs with tab.list (get_tabs), or open one with navigate.",
  );
}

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
    if (url !== tab.url) tab.news.moved ||= "url";
    tab.url = url;
    if (tab.leaving === "expected") tab.leaving = "";
  });
  webNavigation.onHistoryStateUpdated.addListener(movedWithin);
  webNavigation.onReferenceFragmentUpdated.addListener(movedWithin);
  webNavigation.onBeforeNavigate.addListener(
    onTop((tab, { url }) => {
      tab.leaving = "begun";
      tab.headingFor = url;
    }),
  );
  webNavigation.onCommitted.addListener(({ tabId, frameId }) => known.get(tabId)?.frames.forget(frameId));
  webNavigation.onCommitted.addListener(
    onTop((tab, { url }) => {
      Object.assign(tab, { url, leaving: "", hasCrashed: false });
      Object.assign(tab.news, { moved: "document", failure: undefined });
      // Its logs must not fill with a site that is not shared.
      if (!mayUse(tab.id, url)) void tab.letGo();
      if (tab.who && isOpenToAgents(url)) send({ moved: { tabId: tab.id, url } });
    }),
  );
  webNavigation.onErrorOccurred.addListener(
    onTop((tab, { url, error }) => void failed(tab, url, platform.navigationError(error))),
  );

  tabs.onActivated.addListener(({ tabId }) => known.get(tabId)?.keep());
  tabs.onRemoved.addListener((tabId) => {
    const { who, url = "" } = known.get(tabId) ?? {};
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
    forget(removed);
    const kept = memory.tabs[removed];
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
  tab.interrupt?.(noTab(tabId));
  void tab.release("it was closed");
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
  // The page that is being left can report that it was still loading long after the next has begun.
  const isOfOldPage = tab.leaving !== "" && url === tab.url && url !== tab.headingFor;
  if (isAborted && (isOfOldPage || (await goesOn(tab)))) return;
  if (!isAborted) {
    tab.url = url;
    tab.frames.forget(0);
  }
  tab.leaving = "";
  tab.news.failure = { url, error };
  tab.signal.notify();
}
