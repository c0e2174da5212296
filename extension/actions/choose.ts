// Lists that a page draws itself: open, click the option, and see that the widget took it.

import { refusal } from "../base/failure";
import { listOf, quote } from "../base/text";
import type { FillField, Key } from "../base/wire.gen";
import type { Result } from "../tab/frame";
import type { Action } from "./action";
import { enterText, insertion } from "./keyboard";
import { type Located, targetOf, whenFound } from "./locate";
import { click, LEFT_CLICK } from "./pointer";
import { settle } from "./settle";

export async function chooseOptions(action: Action, found: Located, { value, keys }: FillField): Promise<string> {
  const { op } = action;
  const labels: string[] = [];
  const choiceOf = (wanted: string): Promise<Result<"choiceOf"> | undefined> =>
    op.tryAsk(op.deadline.remaining, found.frame, "choiceOf", found.ref, wanted);
  for (const asked of listOf(value)) {
    const known = await choiceOf(asked);
    const wanted = known?.label ?? asked;
    if (known?.chosen.includes(wanted)) continue;
    const before = await op.ask(found.frame, "displayOf", found.ref);
    if (found.kind === "text") await search(action, found, wanted, wanted === value ? keys : insertion(wanted));
    else if (found.role !== "listbox" && !(await op.ask(found.frame, "read", found.ref)).isExpanded)
      await click(action, { target: targetOf(found.ref), ...LEFT_CLICK });
    labels.push(await takeOption(action, found, wanted, before));
  }
  return ((await choiceOf(value))?.chosen ?? labels).join(", ");
}

async function search(action: Action, found: Located, text: string, keys: Key[]): Promise<void> {
  await action.op.ask(found.frame, "aimAgain", found.ref);
  await enterText(action, found, { text, keys, caret: "all" });
  // Until the list has caught up, it shows the options for an earlier text.
  await settle(action);
}

/** A field with suggestions may take free text, or only what it suggests. */
export async function fillSuggesting(action: Action, found: Located, { value, keys }: FillField): Promise<string> {
  const { op } = action;
  const before = await op.ask(found.frame, "displayOf", found.ref);
  const shown = await enterText(action, found, { text: value, keys, caret: "all" });
  await settle(action);
  if (await op.tryAsk(op.deadline.remaining, found.frame, "suggests", found.ref, value))
    return takeOption(action, found, value, before);
  if (value)
    action.note(
      `${found.mention} holds the text, but nothing was chosen. It may need Enter, or a click on a suggestion.`,
    );
  return shown;
}

async function takeOption(action: Action, found: Located, value: string, before: string): Promise<string> {
  const { frame, ref, mention } = found;
  const { op } = action;
  const option = await whenFound(op, frame, () => op.ask(frame, "optionFor", ref, value));
  if (!option) {
    if (found.kind === "text") await search(action, found, "", []);
    return value;
  }
  await click(action, { target: targetOf(option.ref), ...LEFT_CLICK });
  await settle(action);
  const isTaken = await op.tryAsk(op.deadline.remaining, frame, "hasTaken", ref, option.ref, option.label, before);
  if (isTaken === false)
    throw refusal("not_actionable", `The option ${quote(option.label)} was clicked, but ${mention} does not show it.`);
  return option.label;
}
