// The conversations that the panel does not show: the earlier ones, and those that are still running.

import type { AgentRunsResult, Run } from "../../base/wire.gen";
import { call, undoable } from "../shared/daemon";
import { button, element, make, timeOf } from "../shared/dom";
import { List } from "../shared/list";
import { isGoing, openConversation, shownConversation, stop, tokensOf } from "./conversation";

const MAX_RUNS = 1000;
/** More than can run or wait at once. */
const RECENT_RUNS = 100;
const STATES: Record<string, string> = { queued: "Waiting", running: "Running", failed: "Failed", stopped: "Stopped" };

type Conversation = [first: Run, ...more: Run[]];

function latestOf(runs: Conversation): Run {
  return runs.at(-1) ?? runs[0];
}

/** The one that was used last comes first. */
async function conversations(limit: number): Promise<Conversation[]> {
  const { runs } = await call<AgentRunsResult>("agent.runs", { limit });
  const grouped = Map.groupBy(
    runs.filter(({ parentTaskId }) => !parentTaskId),
    ({ conversation }) => conversation,
  );
  const usedAt = (one: Conversation): number => Date.parse(latestOf(one).started);
  return ([...grouped.values()] as Conversation[]).sort((a, b) => usedAt(b) - usedAt(a));
}

function opener(
  { conversation, task }: Run,
  about: string,
  open: (conversation: string) => unknown,
  id: string,
): HTMLElement {
  const control = button("", () => open(conversation), { id: `${id} ${conversation}`, className: "opens" });
  control.append(make("span", {}, task), make("small", {}, about));
  return control;
}

export function historyList(open: (conversation: string) => unknown): List<Conversation> {
  const list: List<Conversation> = new List("conversations", {
    empty: () => (element("search").value.trim() ? "No task or answer has those words." : "There are no tasks yet."),
    keyOf: ([{ conversation }]) => conversation,
    async fetch() {
      const words = element("search").value.toLowerCase().split(/\s+/);
      const textOf = (runs: Run[]): string =>
        runs
          .map(({ task, output }) => `${task} ${output}`)
          .join(" ")
          .toLowerCase();
      return (await conversations(MAX_RUNS)).filter((runs) => words.every((word) => textOf(runs).includes(word)));
    },
    row(runs) {
      const [first, latest] = [runs[0], latestOf(runs)];
      const about = [timeOf(latest.started), STATES[latest.status], latest.model, tokensOf(...runs)]
        .filter(Boolean)
        .join(" · ");
      const forget = list.remover(runs, {
        verb: "Delete",
        done: "Deleted",
        what: first.task,
        remove: () => undoable("agent.forget", { runId: latest.runId }),
        changed: () => shownConversation() === first.conversation && openConversation(undefined),
      });
      return make("li", {}, opener(first, about, open, "open"), ...(isGoing(latest) ? [] : [forget]));
    },
  });
  element("search").oninput = () => list.load();
  return list;
}

/** A run that the person has left goes on acting, so it stays in sight, with Stop. */
export function runningList(open: (conversation: string) => unknown): List<Run> {
  const list: List<Run> = new List("others", {
    isAside: true,
    keyOf: ({ runId }) => runId,
    fetch: async () =>
      (await conversations(RECENT_RUNS))
        .map(latestOf)
        .filter((run) => isGoing(run) && run.conversation !== shownConversation()),
    row(run) {
      const halt = button("Stop", () => stop(run).then(() => list.load()), {
        id: `stop ${run.runId}`,
        ariaLabel: `Stop: ${run.task}`,
      });
      return make("li", {}, opener(run, "Still running", open, "show"), halt);
    },
  });
  return list;
}
