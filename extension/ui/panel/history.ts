// The panel's earlier conversations.

import type { AgentRunsResult, Run } from "../../base/wire.gen";
import { call, element, make, reporting } from "../dom";
import { isGoing, resume } from "./conversation";

export async function showHistory(open: (conversation: string) => void): Promise<void> {
  const { runs } = await call<AgentRunsResult>("agent.runs", { limit: 1000 });
  const row = ({ conversation, task }: Run, latest: Run): HTMLElement => {
    const state = `${new Date(latest.started).toLocaleString()} · ${latest.status}`;
    const forget = (): void =>
      reporting(call("agent.forget", { runId: latest.runId }).then(() => Promise.all([showHistory(open), resume()])));
    return make(
      "li",
      {},
      make(
        "button",
        { type: "button", className: "plain", onclick: () => open(conversation) },
        task,
        make("small", {}, state),
      ),
      make(
        "button",
        {
          type: "button",
          className: "plain",
          ariaLabel: `Delete: ${task}`,
          disabled: isGoing(latest),
          onclick: forget,
        },
        "Delete",
      ),
    );
  };
  const conversations = Map.groupBy(
    runs.filter(({ parentTaskId }) => !parentTaskId),
    ({ conversation }) => conversation,
  );
  const rows = [...conversations.values()].flatMap(([first, ...rest]) =>
    first ? row(first, rest.at(-1) ?? first) : [],
  );
  element("conversations").replaceChildren(...rows.reverse());
  element("no-history").hidden = rows.length > 0;
}
