// The conversation that the panel shows, and its run.

import { sleep } from "../../base/time";
import type { AgentEventsResult, AgentRunParams, AgentRunsResult, Run } from "../../base/wire.gen";
import { call, element } from "../dom";
import { RunView } from "./transcript";

const WAIT_MS = 20_000;
const RETRY_MS = 1000;
/** A reader who has scrolled further up than this is left there. */
const NEAR_END = 60;

/** Counts the conversations that were opened, so that an earlier one's events are dropped. */
let opened = 0;
let last: Run | undefined;
let isSending = false;

export function isGoing(run: Run | undefined): boolean {
  return run?.status === "queued" || run?.status === "running";
}

function showControls(run: Run | undefined): void {
  last = run;
  element("welcome").hidden = element("here").hidden = run !== undefined;
  element("send").hidden = isGoing(run);
  element("stop").hidden = !isGoing(run);
}

/** A link that has dropped is waited for. */
async function unlessUnlinked(error: Error): Promise<undefined> {
  if (!/connect|closed/i.test(error.message)) throw error;
  await sleep(RETRY_MS);
  return undefined;
}

/** Shows the run until it ends, or another conversation is opened. With isWatched, its tab is brought to the front once. */
async function follow({ runId }: Run, isWatched = false): Promise<void> {
  const [conversation, view, chat] = [opened, new RunView(), element("chat")];
  element("transcript").append(view.root);
  for (let after = 0, isShown = !isWatched; ; ) {
    const news = await call<AgentEventsResult>("agent.events", { runId, after, wait: WAIT_MS }).catch(unlessUnlinked);
    if (conversation !== opened) return;
    if (!news) continue;
    const { run, events } = news;
    const isAtEnd = after === 0 || chat.scrollHeight - chat.scrollTop - chat.clientHeight < NEAR_END;
    for (const event of events) view.add(event);
    after = events.at(-1)?.seq ?? after;
    if (!isGoing(run)) view.end(run);
    showControls(run);
    if (isAtEnd) chat.scrollTop = chat.scrollHeight;
    if (view.tabId && !isShown) void chrome.tabs.update(view.tabId, { active: true }).catch(() => undefined);
    isShown ||= view.tabId !== undefined;
    if (!isGoing(run)) return;
  }
}

/** Without one, the next task begins a new conversation. A run that is left goes on. */
export async function openConversation(conversation: string | undefined): Promise<void> {
  const mine = ++opened;
  element("transcript").replaceChildren();
  showControls(undefined);
  await chrome.storage.session.set({ conversation: conversation ?? "" });
  const { runs = [] } = conversation ? await call<AgentRunsResult>("agent.runs", { conversation }) : {};
  for (const run of runs) if (mine === opened) await follow(run);
}

/** Takes up what a panel last showed. */
export async function resume(): Promise<void> {
  await openConversation((await chrome.storage.session.get<{ conversation?: string }>("conversation")).conversation);
}

async function tabInSight(): Promise<number | undefined> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  return /^https?:/.test(tab?.url ?? "") ? tab?.id : undefined;
}

/** The text stays in its box unless the run has begun. */
export async function send(choice: Partial<AgentRunParams>): Promise<void> {
  if (isSending) return;
  isSending = true;
  const start = async (): Promise<Run> => {
    const tabId = !last && element("use-tab").checked ? await tabInSight() : undefined;
    return call<Run>("agent.run", {
      ...choice,
      task: element("task").value,
      tabId,
      continue: last?.runId,
      detach: true,
    });
  };
  const run = await start().finally(() => {
    isSending = false;
  });
  element("task").value = element("problem").textContent = "";
  showControls(run);
  await chrome.storage.session.set({ conversation: run.conversation });
  await follow(run, true);
}

export async function stop(): Promise<void> {
  showControls(await call<Run>("agent.stop", { runId: last?.runId }));
}
