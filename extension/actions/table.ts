// Reading a table, in whichever frame it is.

import { pdfRefusal, refusal } from "../base/failure";
import { quote } from "../base/text";
import type { Table, TableParams } from "../base/wire.gen";
import type { Frame } from "../tab/frame";
import { CHILD_PATIENCE_MS } from "../tab/frames";
import type { PageOperation } from "../tab/page-operation";
import { isPDF } from "./browser-pages";
import { locate } from "./locate";

/** How long a table or its target may take to appear, as for an action. */
const PATIENCE_MS = 5000;
const RETRY_MS = 100;

export function readTable(op: PageOperation, params: TableParams): Promise<Table> {
  if (isPDF(op)) throw pdfRefusal();
  return op.acrossNavigations(async () => {
    const timeout = op.deadline.remaining;
    op.deadline.stop();
    op.deadline.extend(Math.min(timeout, PATIENCE_MS + 1000));
    const { frame, ref } = params.target ? await locate(op, params.target, "exist") : await mainFrame(op, params);
    op.deadline.extend(timeout);
    const { requests } = op.tab;
    let table: Table;
    // Scrolling to its end may call for more rows, which take longer than the page was watched for.
    for (let count = -1; ; count = table.rows.length) {
      const from = requests.lastId + 1;
      const isLoading = (): boolean => [...requests.awaited.values()].some((id) => id >= from);
      table = await op.ask(frame, "readTable", { ...params, patience: op.deadline.remaining * 0.6 }, ref);
      if (table.missing || table.rows.length === count || table.rows.length >= params.maxRows || !isLoading()) break;
      if (
        !(await op.until(() => !isLoading(), Math.min(PATIENCE_MS, op.deadline.remaining / 3))) ||
        op.deadline.remaining < timeout / 4
      )
        return { ...table, missing: "The page was still loading more when the time was up: raise timeout." };
      await op.ask(frame, "nextMutation", RETRY_MS);
    }
    return { ...table, isBusy: table.isBusy || op.tab.requests.awaited.size > 0 || Boolean(op.tab.leaving) };
  });
}

async function mainFrame(op: PageOperation, params: TableParams): Promise<{ frame: Frame; ref?: number }> {
  for (const giveUpAt = Date.now() + Math.min(PATIENCE_MS, op.deadline.remaining - 500); ; ) {
    let best: { frame?: Frame; size: number } = { size: 0 };
    for await (const frame of op.frames()) {
      const size = await op.tryAsk(
        frame.parent ? CHILD_PATIENCE_MS : op.deadline.remaining,
        frame,
        "measureTables",
        params,
      );
      if (size && size > best.size) best = { frame, size };
    }
    // A list may be all that there is while the page's table is loading.
    if (
      best.frame &&
      (params.again || params.rows || op.tab.requests.awaited.size === 0 || Date.now() > giveUpAt - PATIENCE_MS / 2)
    )
      return { frame: best.frame };
    if (Date.now() > giveUpAt)
      throw refusal(
        "not_found",
        params.rows ? `Nothing matches ${quote(params.rows)}.` : "The page has no table, grid or list.",
        "Give a selector for the items as rows, or read the page with page.text (get_page_text).",
      );
    await op.tryAsk(2 * RETRY_MS, await op.top(), "nextMutation", RETRY_MS);
  }
}
