// Operations that use the driver and give no input.

import { isRefusal, refusal } from "../base/failure";
import { kindMeantBy } from "../base/intent";
import type {
  DialogHandleParams,
  EvaluateParams,
  EvaluateResult,
  Media,
  NetworkReadParams,
  NetworkReadResult,
  PagePDFParams,
  Viewport,
  ViewportSetParams,
} from "../base/wire.gen";
import { remember } from "../policy/memory";
import { offLimits } from "../policy/rights";
import type { Job } from "../tab/operation";
import type { Action } from "./action";

/** A script is stopped this long before the deadline, so that the reply can say so. */
const STOP_EARLY_MS = 100;

export async function evaluate(job: Job, { expression }: EvaluateParams): Promise<EvaluateResult> {
  // A page without an origin of its own, such as a sandboxed one, is judged by its address.
  const check = (origin: string): Promise<void> => {
    const url = /^(file)?:\/\/$|^null$|^$/.test(origin) ? job.tab.url : origin;
    job.check(url);
    return job.rights.need(url, {
      kind: "evaluate",
      action: "Run this script, which can do anything that you can do on the site.",
      details: [expression],
    });
  };
  try {
    return {
      value: await job.mustDrive("evaluate", (driver) =>
        driver.evaluate(expression, check, Math.max(job.deadline.remaining - STOP_EARLY_MS, 1)),
      ),
    };
  } catch (error) {
    if (!isRefusal(error, "timeout") || !job.deadline.reason) throw error;
    const message = `The script gave no value within ${job.deadline.timeout} ms, and may still be running.`;
    throw refusal("timeout", message, "Raise timeout if it needs longer.");
  }
}

export async function answerDialog(action: Action, { accept, text }: DialogHandleParams): Promise<void> {
  const { job } = action;
  const { tab } = job;
  const dialog = tab.openDialog;
  if (!dialog)
    throw refusal(
      "not_found",
      "No dialog is open in this tab.",
      "A dialog that the page draws itself is in the snapshot: click its button.",
    );
  if (accept) job.rights.checkSite(tab.dialogSite, "The frame that shows the dialog");
  if (tab.sanctioned && dialog === tab.sanctioned.dialog)
    [action.consent.isSanctioned, action.consent.mayPay] = [true, tab.sanctioned.mayPay];
  else if (accept && (dialog.type === "confirm" || dialog.type === "prompt")) {
    const kind = kindMeantBy(dialog.message) === "pay" ? "pay" : "submit";
    const details = [dialog.message, ...(dialog.type === "prompt" ? [`Answer: ${text ?? dialog.default ?? ""}`] : [])];
    await action.consent.need(tab.dialogSite, { kind, action: "Say OK to the page's question.", details });
  }
  await action.begin(tab.frames.connected().find(({ id }) => id === 0));
  if (dialog.type === "beforeunload") tab.leaving = accept ? "expected" : "";
  await job.mustDrive("Answering a dialog", (driver) => driver.answerDialog(accept, text ?? dialog.default));
  await job.until(() => tab.openDialog !== dialog);
}

export async function setViewport(job: Job, params: ViewportSetParams): Promise<Viewport> {
  await job.mustDrive("viewport.set", (driver) => driver.setViewport(params));
  job.tab.memory.viewport = params.width > 0 ? params : undefined;
  remember();
  if (job.tab.url === "about:blank") return { width: params.width, height: params.height, scale: params.scale ?? 1 };
  const top = await job.top();
  await job.ask(top, "nextFrame");
  const { width, height, scale } = await job.ask(top, "viewport");
  return { width, height, scale };
}

export async function readNetwork(job: Job, params: NetworkReadParams): Promise<NetworkReadResult> {
  const { requests } = job.tab;
  if (!params.id) return requests.list(params, job.rights);
  const entry = requests.byId(params.id, job.rights);
  if (!entry)
    throw refusal(
      "not_found",
      `The log has no request ${params.id}.`,
      "List the requests, and use an id from the list.",
    );
  const { request, key } = entry;
  let body = {};
  if (request.responseBody === undefined && !request.bodyNote && !job.tab.openDialog) {
    await job.drive(async (driver) => (body = await driver.responseBody(key)));
  }
  return { since: requests.list({ limit: 1 }, job.rights).since, requests: [{ ...request, ...body }] };
}

export async function pdf(job: Job, params: PagePDFParams): Promise<Media> {
  const data = await job.mustDrive("page.pdf", (driver) => driver.pdf(params));
  if (await job.embedsClosedSite()) throw offLimits("A frame in this page");
  return { data, mimeType: "application/pdf" };
}
