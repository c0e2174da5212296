// The conversation that the panel shows, and its runs.

import { sleep } from "../../base/time";
import {
  type AgentEventsResult,
  type AgentRunParams,
  type AgentRunsResult,
  MASKED,
  type Run,
} from "../../base/wire.gen";
import { showBusy } from "../shared/composer";
import { currentState } from "../shared/connection";
import { call, Unlinked } from "../shared/daemon";
import { button, element, reporting, setText } from "../shared/dom";
import { RunView } from "../shared/transcript";
import { chosenModel, showModelOf } from "./models";
import { earlierPoint, showLimitOf, showTabs, startingPoint, tie } from "./tabs";

const WAIT_MS = 20_000;
const RETRY_MS = 1000;

/** It is replaced when another is opened, by which an earlier one's events are dropped. */
let shown: { runs: Run[]; isLoaded: boolean } = { runs: [], isLoaded: false };

let saveAsRoutine = (_conversation: string): void => {};

export function isGoing(run: Run | undefined): boolean {
  return run?.status === "queued" || run?.status === "running";
}

export function shownConversation(): string | undefined {
  return shown.runs[0]?.conversation;
}

export function tokensOf(...runs: Run[]): string {
  return `${runs.reduce((sum, { usage }) => sum + usage.inputTokens + usage.outputTokens, 0).toLocaleString()} tokens`;
}

export function showControls(): void {
  const { runs, isLoaded } = shown;
  const { connected, paused } = currentState() ?? {};
  element("welcome").hidden = runs.length > 0 || !isLoaded;
  element("context").hidden = runs.length === 0;
  element("send").disabled = !connected || Boolean(paused) || !isLoaded;
  setText("tokens", tokensOf(...runs));
  showBusy(Boolean(connected) && isGoing(runs.at(-1)));
  void showTabs(shownConversation());
}

/** A link that has dropped is waited for. */
async function unlessUnlinked(error: Error): Promise<undefined> {
  if (!(error instanceof Unlinked)) throw error;
  await sleep(RETRY_MS);
  return undefined;
}

function end(view: RunView, run: Run, task: string, hasActed: boolean): void {
  const { status, error, steps, model } = run;
  const figures = [model, `${steps} ${steps === 1 ? "step" : "steps"}`, tokensOf(run)].filter(Boolean).join(" · ");
  // The model is told what the failed run had done, so that it does not do it again.
  const offer =
    status !== "done"
      ? button("Retry", () => retry(run, task), { id: "offer" })
      : button("Save as routine", () => saveAsRoutine(run.conversation), { id: "offer", hidden: !hasActed });
  view.end(
    error && { text: `${error.message} ${error.hint ?? ""}`, isFailure: status === "failed" },
    figures,
    ...(run === shown.runs.at(-1) ? [offer] : []),
  );
}

async function retry(run: Run, task: string): Promise<void> {
  if (!task.includes(MASKED)) return send(task, await earlierPoint(run));
  element("task").value ||= task;
  throw new Error(`The task’s password was not kept. Put it in place of ${MASKED}, and send.`);
}

export function onSaving(save: typeof saveAsRoutine): void {
  saveAsRoutine = save;
}

/** Shows the run until it ends, or another conversation is opened. With isWatched, its tab is brought to the front once. */
async function follow(at: number, isWatched = false): Promise<void> {
  const [mine, view] = [shown, new RunView()];
  const [runId, isLive] = [mine.runs[at]?.runId, isGoing(mine.runs[at]) || isWatched];
  for (let after = 0, task = "", isShown = !isWatched, hasActed = false; ; ) {
    const news = await call<AgentEventsResult>("agent.events", { runId, after, wait: WAIT_MS }).catch(unlessUnlinked);
    if (mine !== shown) return;
    if (!news) continue;
    const { run, events } = news;
    mine.runs[at] = run;
    for (const event of events) view.add(event);
    after = events.at(-1)?.seq ?? after;
    task ||= events[0]?.task ?? "";
    const tabId = events.findLast((event) => event.tabId)?.tabId;
    if (tabId && isLive) await tie(run.conversation, tabId);
    if (tabId && !isShown) void chrome.tabs.update(tabId, { active: true }).catch(() => undefined);
    isShown ||= tabId !== undefined;
    hasActed ||= tabId !== undefined;
    showControls();
    if (!isGoing(run)) return end(view, run, task, hasActed);
  }
}

/** Without one, the next task begins a new conversation. A run that is left goes on. */
export async function openConversation(conversation: string | undefined): Promise<void> {
  const mine: typeof shown = { runs: [], isLoaded: false };
  shown = mine;
  element("transcript").replaceChildren();
  showControls();
  await chrome.storage.session.set({ conversation: conversation ?? "" });
  const { runs = [] } = conversation ? await call<AgentRunsResult>("agent.runs", { conversation, limit: 1000 }) : {};
  if (mine !== shown) return;
  await showLimitOf(runs.at(-1));
  Object.assign(mine, { runs, isLoaded: true });
  showModelOf(runs.at(-1));
  showControls();
  for (const at of runs.keys()) void reporting(follow(at));
}

/** Takes up what a panel last showed. */
export async function resume(): Promise<void> {
  await openConversation((await chrome.storage.session.get<{ conversation?: string }>("conversation")).conversation);
}

export async function send(task: string, earlier?: Pick<AgentRunParams, "tabId" | "ownTabs">): Promise<void> {
  const mine = shown;
  const where = earlier ?? (await startingPoint());
  const run = await call<Run>("agent.run", {
    ...chosenModel(),
    ...where,
    task,
    continue: mine.runs.at(-1)?.runId,
    detach: true,
  });
  if (where.tabId || (where.ownTabs && !mine.runs.at(-1)?.ownTabs)) await tie(run.conversation, where.tabId ?? 0);
  if (mine !== shown) return;
  document.getElementById("offer")?.remove();
  void reporting(follow(mine.runs.push(run) - 1, true));
  showModelOf(run);
  showControls();
  element("chat").scrollTop = element("chat").scrollHeight;
  await chrome.storage.session.set({ conversation: run.conversation });
}

export function stop(run = shown.runs.at(-1)): Promise<unknown> {
  return call("agent.stop", { runId: run?.runId });
}
