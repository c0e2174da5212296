// Operations that use the driver and give no input.

import { isRefusal, refusal } from "../base/failure";
import { kindMeantBy } from "../base/intent";
import { within } from "../base/time";
import type {
  ConsoleReadParams,
  ConsoleReadResult,
  DialogHandleParams,
  EvaluateParams,
  EvaluateResult,
  Media,
  NetworkReadParams,
  NetworkReadResult,
  PagePDFParams,
  Target,
  Viewport,
  ViewportSetParams,
} from "../base/wire.gen";
import type { ScriptFrame } from "../platform/platform";
import { offLimits } from "../policy/rights";
import type { Cover } from "../tab/cover";
import type { PageOperation } from "../tab/page-operation";
import type { Action } from "./action";
import { locate } from "./locate";

/** A script is stopped this long before the deadline, so that the reply can say so. */
const STOP_EARLY_MS = 100;
const OBJECTS_MS = 500;

export async function evaluate(op: PageOperation, { target, expression }: EvaluateParams): Promise<EvaluateResult> {
  const frame = target && (await frameFor(op, target));
  let cover: Cover | undefined;
  // A page without an origin of its own, such as a sandboxed one, is judged by its address.
  const check = async (origin: string): Promise<void> => {
    const url = /^(file)?:\/\/$|^null$|^$/.test(origin) ? (frame?.url ?? op.tab.url) : origin;
    op.check(url);
    await op.rights.need(url, {
      kind: "evaluate",
      action: "Run this script, which can do anything that you can do on the site.",
      details: [expression],
    });
    cover = op.tab.guard.vouch("evaluate", op.deadline.remaining);
  };
  try {
    return {
      value: await op.mustDrive("evaluate", (driver) =>
        driver.evaluate(expression, check, Math.max(op.deadline.remaining - STOP_EARLY_MS, 1), frame),
      ),
    };
  } catch (error) {
    if (!isRefusal(error, "timeout") || !op.deadline.reason) throw error;
    const message = `The script gave no value within ${op.deadline.timeout} ms, and may still be running.`;
    throw refusal("timeout", message, "Raise timeout if it needs longer.");
  } finally {
    cover?.windDown();
  }
}

/** The frame that the element is, or else is in, unless that is the top one. */
async function frameFor(op: PageOperation, target: Target): Promise<ScriptFrame | undefined> {
  const found = await locate(op, target, "exist");
  found.frame.tell("forgetPendingWork");
  const frame = found.isFrame ? await op.childAt(found.frame, found.ref) : found.frame;
  if (!frame) throw refusal("not_actionable", `${found.mention} cannot be reached.`);
  if (!frame.parent) return undefined;
  const badge = crypto.randomUUID();
  await op.ask(frame, "answerTo", badge);
  return { id: frame.id, url: frame.site, badge };
}

export async function answerDialog(action: Action, { accept, text }: DialogHandleParams): Promise<void> {
  const { op } = action;
  const { tab } = op;
  const dialog = tab.openDialog;
  if (!dialog)
    throw refusal(
      "not_found",
      "No dialog is open in this tab.",
      "A dialog that the page draws itself is in the snapshot: click its button.",
    );
  if (accept) op.rights.checkSite(tab.dialogSite, "The frame that shows the dialog");
  const { consent } = action;
  if (tab.interrupted?.dialog === dialog) consent.resume(tab.interrupted.permit);
  if (accept && (dialog.type === "confirm" || dialog.type === "prompt")) {
    const pays = kindMeantBy(dialog.message) === "pay";
    const details = [dialog.message, ...(dialog.type === "prompt" ? [`Answer: ${text ?? dialog.default ?? ""}`] : [])];
    const said = "Say OK to the page's question";
    // The browser begins to hold nothing while a dialog is open.
    const canHold = tab.guard.isArmed && (await consent.canHold(tab.dialogSite));
    if (!canHold && !consent.permit.isSanctioned)
      await consent.need(tab.dialogSite, { kind: pays ? "pay" : "submit", action: `${said}.`, details });
    consent.putDownTo({ intent: pays ? "pays" : "commits", action: said, details });
  }
  await action.begin(tab.frames.connected().find(({ id }) => id === 0));
  if (dialog.type === "beforeunload") tab.leaving = accept ? "expected" : "";
  await op.mustDrive("Answering a dialog", (driver) => driver.answerDialog(accept, text ?? dialog.default));
  await op.until(() => tab.openDialog !== dialog);
}

export async function setViewport(op: PageOperation, params: ViewportSetParams): Promise<Viewport> {
  await op.mustDrive("viewport.set", (driver) => driver.setViewport(params));
  op.tab.lease.keepViewport(params);
  if (op.tab.url === "about:blank") return { width: params.width, height: params.height, scale: params.scale ?? 1 };
  const top = await op.top();
  await op.ask(top, "nextFrame");
  const { width, height, scale } = await op.ask(top, "viewport");
  return { width, height, scale };
}

export async function readConsole(
  { tab, rights }: PageOperation,
  params: ConsoleReadParams,
): Promise<ConsoleReadResult> {
  // A page that hangs lets nothing be read.
  await within(OBJECTS_MS, Promise.resolve(tab.driver?.consoleRead()));
  return tab.messages.read(params, rights);
}

export async function readNetwork(op: PageOperation, params: NetworkReadParams): Promise<NetworkReadResult> {
  const { requests } = op.tab;
  if (!params.id) return requests.list(params, op.rights);
  const entry = requests.byId(params.id, op.rights);
  if (!entry)
    throw refusal(
      "not_found",
      `The log has no request ${params.id}.`,
      "List the requests, and use an id from the list.",
    );
  const { request, key } = entry;
  let body = {};
  if (request.responseBody === undefined && !request.bodyNote && !op.tab.openDialog) {
    await op.drive(async (driver) => (body = await driver.responseBody(key)));
  }
  return { since: requests.list({ limit: 1 }, op.rights).since, requests: [{ ...request, ...body }] };
}

export async function pdf(op: PageOperation, params: PagePDFParams): Promise<Media> {
  const data = await op.mustDrive("page.pdf", (driver) => driver.pdf(params));
  if (await op.embedsClosedSite()) throw offLimits("A frame in this page");
  return { data, mimeType: "application/pdf" };
}
