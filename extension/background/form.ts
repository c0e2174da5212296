// Setting fields of any kind, each in the way that a person would.

import { failureOf, isRefusal, Refusal, refusal } from "../failure";
import { quote } from "../text";
import type { FieldOutcome, FillField, FillParams, Target } from "../wire.gen";
import type { Action } from "./action";
import { enterText, insertion, namedKey, readBack, rejected, sendKeys, setWhole } from "./keyboard";
import { locate, type Spot } from "./locate";
import { click, LEFT_CLICK } from "./pointer";

const ON = /^(true|on|yes|1|checked)$/i;
const OFF = /^(false|off|no|0|unchecked|)$/i;
const MAX_SLIDER_STEPS = 1000;

/** Stops at the first field that fails: the page may not be what the caller took it for. */
export async function fill(action: Action, { fields }: FillParams): Promise<void> {
  const outcomes: FieldOutcome[] = [];
  action.report.fields = outcomes;
  for (const field of fields) {
    action.job.deadline.extend(action.job.deadline.timeout);
    try {
      action.report.value = await fillOne(action, field);
      outcomes.push({ field: field.label, ok: true, value: action.report.value });
    } catch (error) {
      const { code, message } = failureOf(error);
      outcomes.push({ field: field.label, ok: false, value: "", code, error: message });
      if (error instanceof Refusal) error.failure.report = action.report;
      throw error;
    }
  }
}

async function fillOne(action: Action, field: FillField): Promise<string> {
  const { target, value, expect } = field;
  const spot = await locate(action.job, target, "edit");
  const isToggle = spot.kind === "toggle" || spot.kind === "radio";
  const isChoice = /select|choice|radio/.test(spot.kind) || spot.role === "combobox";
  if ((expect === "toggle" && !isToggle) || (expect === "choice" && !isChoice)) {
    throw refusal(
      "not_actionable",
      `${spot.mention} is not a ${expect === "toggle" ? "checkbox, radio button or switch" : "list of options"}.`,
    );
  }
  switch (spot.kind) {
    case "text":
    case "editor":
      return expect === "choice" ? chooseOption(action, spot, field) : fillText(action, spot, field);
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
      return chooseOption(action, spot, field);
    case "slider":
      return slide(action, spot, value);
    case "file":
      throw refusal("not_actionable", `${spot.mention} takes files.`, "Use file.set (upload_file).");
    default:
      throw refusal("not_actionable", `${spot.mention} is not a form field.`, "Name the field itself.");
  }
}

async function subjectOf({ job }: Action, spot: Spot): Promise<Target> {
  return { ref: await job.ask(spot.frame, "subjectRef") };
}

async function fillText(action: Action, spot: Spot, { value: text, keys }: FillField): Promise<string> {
  const shown = await enterText(action, spot, { text, keys: insertion(text), caret: "all" }).catch((error) => {
    // Masks and code boxes understand only single keys.
    if (!isRefusal(error, "not_actionable") || spot.kind !== "text") throw error;
    return enterText(action, spot, { text, keys, caret: "all" });
  });
  // Leaving the field commits it, but would close a list of suggestions.
  if (spot.role !== "combobox") await action.job.tryAsk(action.job.deadline.remaining, spot.frame, "blur");
  return shown;
}

async function toggle(action: Action, spot: Spot, on: boolean): Promise<string> {
  const { job } = action;
  const wanted = String(on);
  if ((await job.ask(spot.frame, "read")).value === wanted) return wanted;
  await click(action, { target: await subjectOf(action, spot), ...LEFT_CLICK });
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
    if ((await job.ask(spot.frame, "read")).value === "false") return "false";
    throw refusal("not_actionable", `${spot.mention} cannot be turned off.`, "Choose another button of its group.");
  }
  await toggle(action, await locate(job, { ref: await job.ask(spot.frame, "radioFor", value) }, "edit"), true);
  return value;
}

/** Opens a list that the page draws itself, and clicks the option. */
async function chooseOption(action: Action, spot: Spot, { value, keys }: FillField): Promise<string> {
  const { job } = action;
  if (spot.kind === "text") await enterText(action, spot, { text: value, keys, caret: "all" });
  else if (spot.role !== "listbox" && !(await job.ask(spot.frame, "read")).isExpanded) {
    await click(action, { target: await subjectOf(action, spot), ...LEFT_CLICK });
  }
  await click(action, { target: { role: "option", name: value }, ...LEFT_CLICK });
  return value;
}

async function slide(action: Action, spot: Spot, value: string): Promise<string> {
  const { job } = action;
  const wanted = Number(value);
  if (Number.isNaN(wanted)) throw refusal("bad_request", `${spot.mention} takes a number, not ${quote(value)}.`);
  await job.ask(spot.frame, "focus", "keep");
  action.begin(spot.frame);
  let now = await job.ask(spot.frame, "read");
  // One key shows the size of a step, and the rest are sent together.
  for (let step = 0, tries = 0; now.number !== wanted && tries < 3; tries++) {
    const distance = wanted - now.number;
    const count = step === 0 ? 1 : Math.min(Math.round(Math.abs(distance) / step), MAX_SLIDER_STEPS);
    await sendKeys(job, spot, Array(count).fill(distance > 0 ? namedKey("ArrowUp", 38) : namedKey("ArrowDown", 40)));
    const before = now.number;
    now = await job.ask(spot.frame, "readRendered");
    step ||= Math.abs(now.number - before);
  }
  if (now.number !== wanted) throw rejected(spot, now);
  return now.shown;
}
