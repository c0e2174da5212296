// Lists that a page draws itself: open, click the option, and see that the widget took it.

import { refusal } from "../base/failure";
import { listOf, quote } from "../base/text";
import type { FillField, Key } from "../base/wire.gen";
import type { Result } from "../tab/frame";
import type { Action } from "./action";
import { enterText, insertion } from "./keyboard";
import { type Spot, targetOf, whenFound } from "./locate";
import { click, LEFT_CLICK } from "./pointer";

export async function chooseOptions(action: Action, spot: Spot, { value, keys }: FillField): Promise<string> {
  const { job } = action;
  const labels: string[] = [];
  const choiceOf = (wanted: string): Promise<Result<"choiceOf"> | undefined> =>
    job.tryAsk(job.deadline.remaining, spot.frame, "choiceOf", spot.ref, wanted);
  for (const asked of listOf(value)) {
    const known = await choiceOf(asked);
    const wanted = known?.label ?? asked;
    if (known?.chosen.includes(wanted)) continue;
    const before = await job.ask(spot.frame, "displayOf", spot.ref);
    if (spot.kind === "text") await search(action, spot, wanted, wanted === value ? keys : insertion(wanted));
    else if (spot.role !== "listbox" && !(await job.ask(spot.frame, "read", spot.ref)).isExpanded)
      await click(action, { target: targetOf(spot.ref), ...LEFT_CLICK });
    labels.push(await takeOption(action, spot, wanted, before));
  }
  return ((await choiceOf(value))?.chosen ?? labels).join(", ");
}

async function search(action: Action, spot: Spot, text: string, keys: Key[]): Promise<void> {
  await action.job.ask(spot.frame, "takeAgain", spot.ref);
  await enterText(action, spot, { text, keys, caret: "all" });
  // Until the list has caught up, it shows the options for an earlier text.
  await action.settle();
}

/** A field with suggestions may take free text, or only what it suggests. */
export async function fillSuggesting(action: Action, spot: Spot, { value, keys }: FillField): Promise<string> {
  const { job } = action;
  const before = await job.ask(spot.frame, "displayOf", spot.ref);
  const shown = await enterText(action, spot, { text: value, keys, caret: "all" });
  await action.settle();
  if (await job.tryAsk(job.deadline.remaining, spot.frame, "suggests", spot.ref, value))
    return takeOption(action, spot, value, before);
  if (value)
    action.note(
      `${spot.mention} holds the text, but nothing was chosen. It may need Enter, or a click on a suggestion.`,
    );
  return shown;
}

async function takeOption(action: Action, spot: Spot, value: string, before: string): Promise<string> {
  const { frame, ref, mention } = spot;
  const { job } = action;
  const option = await whenFound(job, frame, () => job.ask(frame, "optionFor", ref, value));
  if (!option) {
    if (spot.kind === "text") await search(action, spot, "", []);
    return value;
  }
  await click(action, { target: targetOf(option.ref), ...LEFT_CLICK });
  await action.settle();
  const isTaken = await job.tryAsk(job.deadline.remaining, frame, "hasTaken", ref, option.ref, option.label, before);
  if (isTaken === false)
    throw refusal("not_actionable", `The option ${quote(option.label)} was clicked, but ${mention} does not show it.`);
  return option.label;
}
