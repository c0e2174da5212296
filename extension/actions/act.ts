// The steps of every action, and what becomes of one that fails midway.

import { isRefusal, Refusal } from "../base/failure";
import type { Report } from "../base/wire.gen";
import { noteOnHeld } from "../tab/held";
import type { PageOperation } from "../tab/page-operation";
import { Action, REPORT_MS } from "./action";
import { report, takeEffects } from "./report";
import { settle } from "./settle";

export async function act(op: PageOperation, giveInput: (action: Action) => Promise<unknown>): Promise<Report> {
  const action = new Action(op);
  try {
    await giveInput(action);
    await settle(action);
    while (await action.consent.releaseDownloads((frame) => action.begin(frame))) await settle(action);
    await action.verify();
    return await report(action);
  } catch (error) {
    return await afterFailure(action, error);
  } finally {
    action.consent.end();
  }
}

/** Input that opens a dialog or closes its tab has been done. Any other failure after input carries what happened. */
async function afterFailure(action: Action, error: unknown): Promise<Report> {
  const { op } = action;
  if (!op.hasGivenInput || op.isSuspended || !(error instanceof Refusal)) throw error;
  if (isRefusal(error, "dialog_open")) {
    action.consent.leaveToAnswer();
    return takeEffects(action);
  }
  if (isRefusal(error, "no_tab") && !op.tab.hasCrashed) {
    action.note("The tab closed.");
    return takeEffects(action);
  }
  action.consent.end();
  if (isRefusal(error, "timeout") && op.tab.guard.hasNews) error.failure.hint = noteOnHeld(op.tab)[0];
  if (isRefusal(error, "timeout"))
    error.failure.message = `The input was sent, but its outcome is unknown. ${error.message}`;
  else if (op.deadline.reopen(REPORT_MS)) {
    // What was done before the failure is still checked. A check records its own findings.
    await action.verify().catch(() => undefined);
    error.failure.report = await report(action);
  }
  throw error;
}
