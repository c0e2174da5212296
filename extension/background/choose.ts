// Lists that a page draws itself: open, click the option, and see that the widget took it.

import { refusal } from "../failure";
import { listOf, quote } from "../text";
import type { FillField } from "../wire.gen";
import type { Action } from "./action";
import { enterText, insertion } from "./keyboard";
import { type Spot, targetOf, whenFound } from "./locate";
import { click, LEFT_CLICK } from "./pointer";

export async function chooseOptions(action: Action, spot: Spot, { value, keys }: FillField): Promise<string> {
  const { job } = action;
  const labels: string[] = [];
  for (const wanted of listOf(value)) {
    const before = await job.ask(spot.frame, "displayOf", spot.ref);
    if (spot.kind === "text") {
      await job.ask(spot.frame, "takeAgain", spot.ref);
      await enterText(action, spot, { text: wanted, keys: wanted === value ? keys : insertion(wanted), caret: "all" });
    } else if (spot.role !== "listbox" && !(await job.ask(spot.frame, "read", spot.ref)).isExpanded) {
      await click(action, { target: targetOf(spot.ref), ...LEFT_CLICK });
    }
    labels.push(await takeOption(action, spot, wanted, before));
  }
  return labels.join(", ");
}

/** A field with suggestions may take free text, or only what it suggests. */
export async function fillSuggesting(action: Action, spot: Spot, { value, keys }: FillField): Promise<string> {
  const { job } = action;
  const before = await job.ask(spot.frame, "displayOf", spot.ref);
  const shown = await enterText(action, spot, { text: value, keys, caret: "all" });
  await action.settle();
  if (await job.tryAsk(job.deadline.remaining, spot.frame, "suggests", spot.ref, value))
    return takeOption(action, spot, value, before);
  if (value) action.note(`${spot.mention} holds the text, but no suggestion was chosen. If it needs one, use select.`);
  return shown;
}

async function takeOption(
  action: Action,
  { frame, ref, mention }: Spot,
  value: string,
  before: string,
): Promise<string> {
  const { job } = action;
  const option = await whenFound(job, frame, () => job.ask(frame, "optionFor", ref, value));
  await click(action, { target: targetOf(option.ref), ...LEFT_CLICK });
  await action.settle();
  const isTaken = await job.tryAsk(job.deadline.remaining, frame, "hasTaken", ref, option.ref, option.label, before);
  if (isTaken === false)
    throw refusal("not_actionable", `The option ${quote(option.label)} was clicked, but ${mention} does not show it.`);
  return option.label;
}
