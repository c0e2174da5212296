// Lists that a page draws itself: open, find the option, click it, close, and see what the page has made of it.

import { isRefusal, NOT_DONE, Refusal, refusal } from "../../base/failure";
import { fold, listOf, quote } from "../../base/text";
import type { FillField, Key } from "../../base/wire.gen";
import type { Result } from "../../tab/frame";
import type { Action } from "../action";
import { FRAME_MS, insertion, namedKey, readBack, sendKeys } from "../keyboard";
import { type Located, locate, targetOf } from "../locate";
import { click, LEFT_CLICK } from "../pointer";
import { settle } from "../settle";
import { isReformatted } from "./reformat";
import { type Entry, enterText } from "./typing";

type Option = NonNullable<Result<"optionFor">>;

/** How long a list may take to bring its options, after the page has come to rest. */
const LATE_OPTIONS_MS = 1500;
const MAX_PAGES = 300;

export async function chooseOptions(action: Action, found: Located, { value, keys }: FillField): Promise<string> {
  const { op } = action;
  const { frame, ref } = found;
  const typed = found.kind === "text" ? (await op.ask(frame, "read", ref)).value : undefined;
  const labels = new Map<string, string>();
  const clicked: string[] = [];
  try {
    for (const asked of listOf(value)) {
      const { label, isChosen } = await op.ask(frame, "beginChoice", ref, asked);
      labels.set(asked, label);
      if (isChosen) continue;
      const option = await findOption(action, found, label, label === value ? keys : insertion(label));
      labels.set(asked, option.label);
      if (!option.isChosen) await takeOption(action, found, asked, option);
      if (!option.isChosen) clicked.push(asked);
    }
  } catch (error) {
    if (op.hasGivenInput && !frame.isGone && (isRefusal(error, "not_found") || isRefusal(error, "ambiguous")))
      await putBack(action, found, typed);
    if (error instanceof Refusal && clicked.length === 0 && /not_found|ambiguous/.test(error.failure.code))
      Object.assign(error.failure, NOT_DONE);
    throw error;
  }
  const chosen = [...labels.values()];
  const held = async (): Promise<string[]> =>
    (await op.tryAsk(FRAME_MS, frame, "heldWith", ref, chosen[0] ?? "")) ?? [];
  // Closing the list may load the page anew.
  const whileOpen = await held();
  if (op.hasGivenInput && !frame.isGone) await conclude(action, found, clicked, labels);
  const closed = await held();
  return allHeld(action, found, chosen, closed.length > 0 ? closed : whileOpen);
}

/** A widget for several values adds to those that it has. */
function allHeld(action: Action, { mention }: Located, chosen: string[], held: string[]): string {
  const earlier = held.filter((label) => !chosen.map(fold).includes(fold(label)));
  if (held.length <= chosen.length) return chosen.join(", ");
  action.note(
    `${mention} keeps what it had: ${earlier.map(quote).join(", ")}. To drop a value, click what removes it.`,
  );
  return held.join(", ");
}

/** A field with suggestions may take free text, or only what it suggests. */
export async function fillSuggesting(action: Action, found: Located, { value, keys }: FillField): Promise<string> {
  const { op } = action;
  const { frame, ref } = found;
  const before = await op.ask(frame, "read", ref);
  await op.ask(frame, "beginChoice", ref, value);
  const shown = await search(action, found, { text: value, keys });
  const option =
    value && !found.isSearch ? await op.tryAsk(op.deadline.remaining, frame, "optionFor", ref, false) : undefined;
  if (!option)
    return found.isSearch || frame.isGone
      ? unchosen(action, found, shown)
      : leaveAsText(action, found, value, before.value);
  if (!option.isChosen) await takeOption(action, found, value, option);
  if (!frame.isGone) await conclude(action, found, option.isChosen ? [] : [value], new Map([[value, option.label]]));
  return option.label;
}

function unchosen(action: Action, { mention }: Located, shown: string): string {
  if (shown)
    action.note(`${mention} holds the text, but nothing was chosen. It may need Enter, or a click on a suggestion.`);
  return shown;
}

/** A field that takes only its options drops any other text as it is left. */
async function leaveAsText(action: Action, found: Located, text: string, before: string): Promise<string> {
  const { op } = action;
  const { isOpen } = await op.ask(found.frame, "listState", found.ref);
  const offered = await op.ask(found.frame, "offered", found.ref);
  await op.ask(found.frame, "blur", found.ref);
  await settle(action);
  const now = await readBack(op, found);
  if (!now?.isInPage || isReformatted(text, now.value))
    return isOpen && offered ? unchosen(action, found, now?.shown ?? text) : (now?.shown ?? text);
  if ((await op.ask(found.frame, "whereTaken", found.ref, text)) === "shown") return text;
  if (now.value && now.value !== before) {
    action.unconfirmed(`${found.mention} has made ${quote(now.shown)} of the text.`);
    return now.shown;
  }
  throw refusal(
    "not_found",
    `${found.mention} takes only its options, and has none that is ${quote(text)}.`,
    offered || "Type a part of it, to see what it suggests.",
    now.value === before ? NOT_DONE : {},
  );
}

async function search(action: Action, box: Located, entry: Omit<Entry, "caret">): Promise<string> {
  await action.op.ask(box.frame, "aimAgain", box.ref);
  const shown = await enterText(action, box, { ...entry, caret: "all" });
  // Until the list has caught up, it shows the options for an earlier text.
  await settle(action);
  return shown;
}

async function findOption(action: Action, found: Located, label: string, keys: Key[]): Promise<Option> {
  const { op } = action;
  const { frame, ref } = found;
  const look = (isLastLook = false): Promise<Option | null> => op.ask(frame, "optionFor", ref, isLastLook);
  const open = async (): Promise<void> => {
    if (found.role === "listbox" && found.kind === "choice" && !found.isSkinned) return;
    if ((await op.ask(frame, "listState", ref)).isOpen) return;
    await click(action, { target: targetOf(ref), ...LEFT_CLICK });
    await settle(action);
  };
  if (found.kind === "text") await search(action, found, { text: label, keys, isSearch: true });
  // A field may take no search while it holds a choice.
  if (found.kind !== "text" || (await op.ask(frame, "read", ref)).value === "") await open();
  let option = await look();
  const box = found.kind === "text" ? undefined : (await op.ask(frame, "listState", ref)).search;
  if (!option && box) {
    await search(action, await locate(op, targetOf(box), "edit"), { text: label, keys, isSearch: true });
    option = await look();
  }
  for (let pages = 0, until = performance.now() + LATE_OPTIONS_MS; !option; pages++) {
    op.deadline.extend(LATE_OPTIONS_MS + 2 * FRAME_MS);
    if (pages < MAX_PAGES && (await op.ask(frame, "scrollList", ref))) await op.tryAsk(FRAME_MS, frame, "nextFrame");
    else if (performance.now() < until) await op.ask(frame, "nextMutation", 100);
    else break;
    option = await look();
  }
  return option ?? (look(true) as Promise<Option>);
}

async function takeOption(action: Action, { frame, ref }: Located, asked: string, option: Option): Promise<void> {
  const { op } = action;
  const press = async (): Promise<Result<"judgeChoice"> | undefined> => {
    await click(action, { target: targetOf(option.ref), ...LEFT_CLICK });
    await settle(action);
    return op.tryAsk(op.deadline.remaining, frame, "judgeChoice", ref, asked);
  };
  // It was chosen already, which only its looks had said.
  if ((await press())?.verdict === "unmarked" && (await op.ask(frame, "optionFor", ref, false))) await press();
}

/** Many lists save only as they close. */
async function close(action: Action, found: Located): Promise<Result<"listState"> | undefined> {
  const { op } = action;
  const { frame, ref } = found;
  const ways = [
    () => action.giveInPage(frame, () => op.ask(frame, "blur", 0)),
    async () => {
      await op.ask(frame, "focus", ref, "keep");
      await sendKeys(op, found, [namedKey("Escape", 27)]);
    },
  ];
  let state = await op.tryAsk(FRAME_MS, frame, "listState", ref);
  if (found.role === "listbox" && !found.isSkinned) return undefined;
  for (const way of ways) {
    // A list that has run out of options is open too.
    const isDue = state?.isOpen || (state?.hasFocus && found.kind === "text" && way === ways[0]);
    if (!isDue || state?.confirm) break;
    await way();
    await settle(action);
    state = await op.tryAsk(FRAME_MS, frame, "listState", ref);
  }
  return state;
}

async function conclude(action: Action, found: Located, clicked: string[], labels: Map<string, string>): Promise<void> {
  const { op } = action;
  const { frame, ref, mention } = found;
  const judge = (asked: string): Promise<Result<"judgeChoice"> | undefined> =>
    op.tryAsk(op.deadline.remaining, frame, "judgeChoice", ref, asked);
  const whileOpen = await Promise.all(clicked.map(judge));
  const state = await close(action, found);
  if (state?.isOpen && state.confirm)
    return action.unconfirmed(`The list of ${mention} is still open, and waits for ${state.confirm}.`);
  if (state?.isOpen) action.note(`The list of ${mention} is still open.`);
  for (const [at, asked] of clicked.entries()) {
    const taken = await judge(asked);
    const option = `The option ${quote(labels.get(asked) ?? asked)} was clicked`;
    if (!taken || taken.verdict === "taken") continue;
    if (taken.verdict === "other") throw refusal("not_actionable", `${option}, but ${mention} shows ${taken.shows}.`);
    if (taken.verdict === "unclear") action.unconfirmed(`${option}, and ${mention} now shows ${taken.shows}.`);
    else if (taken.verdict === "marked" || whileOpen[at]?.verdict === "marked")
      action.unconfirmed(`${option} and marked, but only the list shows that.`);
    else if (found.isDropdown || !(await op.ask(frame, "read", ref)).isInPage)
      action.unconfirmed(`${option}, and ${mention} does not say what it holds.`);
    else throw refusal("not_actionable", `${option}, but ${mention} does not show it.`);
  }
}

/** A search that found nothing is no value to leave behind. */
async function putBack(action: Action, found: Located, typed: string | undefined): Promise<void> {
  const { op } = action;
  await op.tryAsk(FRAME_MS, found.frame, "blur", 0);
  await close(action, found);
  const now = await op.tryAsk(FRAME_MS, found.frame, "readRendered", found.ref);
  if (typed === undefined || !now?.isInPage || now.value === typed) return;
  await search(action, found, { text: typed, keys: insertion(typed) });
  await close(action, found);
}
