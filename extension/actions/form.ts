// Setting fields of any kind, each in the way that a person would.

import { failureOf, isRefusal, Refusal, refusal } from "../base/failure";
import { clip, listOf, quote } from "../base/text";
import type { FieldOutcome, FillField, FillParams } from "../base/wire.gen";
import type { Action } from "./action";
import { chooseOptions, fillSuggesting } from "./choose";
import { enterText, insertion, isReformatted, namedKey, readBack, rejected, sendKeys, setWhole } from "./keyboard";
import { locate, type Spot, targetOf } from "./locate";
import { click, LEFT_CLICK } from "./pointer";

const ON = /^(true|on|yes|1|checked)$/i;
const OFF = /^(false|off|no|0|unchecked|)$/i;
const MAX_SLIDER_STEPS = 1000;

/** Stops at the first field that fails: the page may not be what the caller took it for. */
export async function fill(action: Action, { fields }: FillParams): Promise<void> {
  const outcomes: FieldOutcome[] = [];
  action.report.fields = outcomes;
  const typed = new Map<number, { spot: Spot; outcome: FieldOutcome }>();
  // Leaving a field, or setting a later one, can undo it.
  action.onceSettled(async () => {
    const checks = [...typed.values()].map(({ spot, outcome }) =>
      recording(action, outcome, () => recheck(action, spot, outcome)),
    );
    for (const check of await Promise.allSettled(checks)) if (check.status === "rejected") throw check.reason;
  });
  for (const [at, field] of fields.entries()) {
    action.job.deadline.extend(action.job.deadline.timeout);
    const outcome: FieldOutcome = { field: field.label, ok: true, value: "" };
    outcomes.push(outcome);
    await recording(action, outcome, async () => {
      const spot = await locate(action.job, field.target, "edit");
      action.report.value = outcome.value = await fillOne(action, spot, field);
      if (/text|select|direct/.test(spot.kind) && !spot.offers) typed.set(spot.ref, { spot, outcome });
    }).catch((error) => {
      const skipped = fields.slice(at + 1).map(({ label }) => label);
      if (skipped.length > 0) action.note(`Not tried: ${clip(skipped.join(", "), 300)}`);
      throw error;
    });
  }
}

async function recording(action: Action, outcome: FieldOutcome, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const { code, message } = failureOf(error);
    Object.assign(outcome, { ok: false, value: "", code, error: message });
    if (error instanceof Refusal) error.failure.report = action.report;
    throw error;
  }
}

async function recheck({ job }: Action, spot: Spot, outcome: FieldOutcome): Promise<void> {
  const now = await job.tryAsk(job.deadline.remaining, spot.frame, "read", spot.ref);
  if (!now?.isConnected || now.shown === outcome.value) return;
  if (!isReformatted(outcome.value, now.shown)) {
    const message = `${spot.mention} took the value, and the page then changed it to ${quote(now.shown)}.`;
    throw refusal("not_actionable", message, "If a later field resets it, set that one first.");
  }
  outcome.value = now.shown;
}

async function fillOne(action: Action, spot: Spot, field: FillField): Promise<string> {
  const { value, expect } = field;
  const isToggle = spot.kind === "toggle" || spot.kind === "radio";
  const isChoice = /select|choice|radio/.test(spot.kind) || spot.offers !== "";
  if ((expect === "toggle" && !isToggle) || (expect === "choice" && !isChoice)) {
    throw refusal(
      "not_actionable",
      `${spot.mention} is not a ${expect === "toggle" ? "checkbox, radio button or switch" : "list of options"}.`,
      spot.kind === "text"
        ? "Type in it, and click a suggestion if the reply shows any."
        : "Take a snapshot to see what it is.",
    );
  }
  switch (spot.kind) {
    case "text":
    case "editor":
      if (expect === "choice" || (spot.offers === "only" && value) || (spot.offers && listOf(value)[0] !== value))
        return chooseOptions(action, spot, field);
      return spot.offers ? fillSuggesting(action, spot, field) : fillText(action, spot, field);
    case "select":
    case "direct":
      return setWhole(action, spot, value);
    case "toggle":
      if (!ON.test(value) && !OFF.test(value))
        throw refusal("bad_request", `${spot.mention} takes true or false, not ${quote(value)}.`);
      return toggle(action, spot, ON.test(value));
    case "radio":
    case "radios":
      return chooseRadio(action, spot, value);
    case "choice":
      return chooseOptions(action, spot, field);
    case "slider":
      return slide(action, spot, value);
    case "file":
      throw refusal("not_actionable", `${spot.mention} takes files.`, "Use file.set (upload_file).");
    default:
      throw refusal("not_actionable", `${spot.mention} is not a form field.`, "Name the field itself.");
  }
}

async function fillText(action: Action, spot: Spot, { value: text, keys }: FillField): Promise<string> {
  const shown = await enterText(action, spot, { text, keys: insertion(text), caret: "all" }).catch((error) => {
    // Masks and code boxes understand only single keys.
    if (!isRefusal(error, "not_actionable") || spot.kind !== "text") throw error;
    return enterText(action, spot, { text, keys, caret: "all" });
  });
  // Leaving the field commits it.
  spot.frame.tell("blur");
  return shown;
}

async function toggle(action: Action, spot: Spot, on: boolean): Promise<string> {
  const { job } = action;
  const wanted = String(on);
  if ((await job.ask(spot.frame, "read", spot.ref)).value === wanted) return wanted;
  await click(action, { target: targetOf(spot.ref), ...LEFT_CLICK });
  let after = await readBack(job, spot);
  if (after?.isConnected && after.value !== wanted) {
    // A controlled box may turn only when its server has agreed.
    await action.settle();
    after = await readBack(job, spot);
  }
  if (after?.isConnected && after.value !== wanted)
    throw refusal("not_actionable", `${spot.mention} is still ${on ? "off" : "on"} after a click.`);
  return wanted;
}

async function chooseRadio(action: Action, spot: Spot, value: string): Promise<string> {
  const { job } = action;
  if (spot.kind === "radio" && /^true$/i.test(value)) return toggle(action, spot, true);
  if (spot.kind === "radio" && /^false$/i.test(value)) {
    if ((await job.ask(spot.frame, "read", spot.ref)).value === "false") return "false";
    throw refusal("not_actionable", `${spot.mention} cannot be turned off.`, "Choose another button of its group.");
  }
  await toggle(action, await locate(job, targetOf(await job.ask(spot.frame, "radioFor", value)), "edit"), true);
  return value;
}

async function slide(action: Action, spot: Spot, value: string): Promise<string> {
  const { job } = action;
  const wanted = Number(value);
  if (Number.isNaN(wanted)) throw refusal("bad_request", `${spot.mention} takes a number, not ${quote(value)}.`);
  await job.ask(spot.frame, "focus", "keep");
  await action.begin(spot.frame);
  let now = await job.ask(spot.frame, "read", spot.ref);
  // One key shows the size of a step, and the rest are sent together.
  for (let step = 0, tries = 0; now.number !== wanted && tries < 3; tries++) {
    const distance = wanted - now.number;
    const count = step === 0 ? 1 : Math.min(Math.round(Math.abs(distance) / step), MAX_SLIDER_STEPS);
    await sendKeys(job, spot, Array(count).fill(distance > 0 ? namedKey("ArrowUp", 38) : namedKey("ArrowDown", 40)));
    const before = now.number;
    now = await job.ask(spot.frame, "readRendered", spot.ref);
    step ||= Math.abs(now.number - before);
  }
  if (now.number !== wanted) throw rejected(spot, now);
  return now.shown;
}
