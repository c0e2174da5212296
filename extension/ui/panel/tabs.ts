// The tab that the next task begins in, and the one that the conversation works in.

import { load, save } from "../../base/storage";
import type { AgentRunParams, Run } from "../../base/wire.gen";
import { element, onPress, setText, showTab } from "../shared/dom";

/** By conversation. It lasts as long as tab ids do. */
type Ties = Record<string, number>;

let tiedTab = 0;

export async function tabInSight(): Promise<chrome.tabs.Tab | undefined> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  return /^https?:/.test(tab?.url ?? "") ? tab : undefined;
}

export async function startingPoint(): Promise<Pick<AgentRunParams, "tabId" | "ownTabs">> {
  return element("use-tab").checked ? { tabId: (await tabInSight())?.id } : { ownTabs: true };
}

/** For a task that is given again: where it worked, whichever tab is in sight now. */
export async function earlierPoint({ conversation, ownTabs }: Run): Promise<Pick<AgentRunParams, "tabId" | "ownTabs">> {
  const tabId = (await ties())[conversation];
  return ownTabs || !tabId ? { ownTabs: true } : { tabId };
}

/** A conversation that was kept to its own tabs stays so, until the person says otherwise. */
export async function showLimitOf(run: Run | undefined): Promise<void> {
  element("use-tab").checked = !run?.ownTabs && ((await load<boolean>("useTab")) ?? true);
}

async function ties(): Promise<Ties> {
  return (await chrome.storage.session.get<{ ties?: Ties }>("ties")).ties ?? {};
}

export async function tie(conversation: string, tabId: number): Promise<void> {
  await chrome.storage.session.set({ ties: { ...(await ties()), [conversation]: tabId } });
}

export async function showTabs(conversation = ""): Promise<void> {
  tiedTab = (await ties())[conversation] ?? 0;
  const [inSight, tied] = await Promise.all([
    tabInSight(),
    tiedTab ? chrome.tabs.get(tiedTab).catch(() => undefined) : undefined,
  ]);
  const isUsed = element("use-tab").checked;
  setText(
    "in-sight",
    isUsed ? (inSight?.title ?? "That tab shows no web page") : "It keeps to tabs that it opens itself",
  );
  setText("tied", tied ? `Works in: ${tied.title}` : tiedTab ? "Its tab is closed" : "");
  Object.assign(element("tied"), { hidden: !tiedTab, disabled: !tied });
}

export async function serveTabs(refresh: () => void): Promise<void> {
  onPress(element("tied"), () => showTab(tiedTab));
  chrome.tabs.onActivated.addListener(refresh);
  element("use-tab").onchange = () => {
    void save("useTab", element("use-tab").checked);
    refresh();
  };
  await showLimitOf(undefined);
}
