// Typing and pressing keys, with the field read back afterwards.

import { Refusal, refusal } from "../base/failure";
import { coreOf, quote } from "../base/text";
import type { Key, PressParams, TypeParams } from "../base/wire.gen";
import type { Result } from "../tab/frame";
import type { Job } from "../tab/operation";
import type { Action } from "./action";
import { locate, locateFocus, type Spot, targetOf, whenFound } from "./locate";
import { click, LEFT_CLICK } from "./pointer";

const CONTROL = 2;
const FRAME_MS = 300;
const SHOWN_LINES = 5;

export function namedKey(key: string, keyCode: number, more: Partial<Key> = {}): Key {
  return { key, code: key, keyCode, ...more };
}

const ENTER = namedKey("Enter", 13, { text: "\r" });
const BACKSPACE = namedKey("Backspace", 8);

/** Text that goes in at once, as from an input method. */
export function insertion(text: string): Key[] {
  return text ? [{ key: "", code: "", keyCode: 0, text }] : [];
}

/** Throws KeysLost if the driver is lost midway, when some of the keys may have arrived. */
export async function sendKeys(job: Job, spot: Spot, keys: Key[]): Promise<void> {
  const hands = job.handsFor(spot.frame);
  const script = (some: Key[]): Promise<unknown> =>
    job.tryAsk(job.deadline.remaining + 100, spot.frame, "syntheticPress", some);
  if (!hands) {
    job.trusted = false;
    await script(keys);
    return;
  }
  for (const run of hands.isComplete ? [keys] : runsOf(keys)) {
    // The browser counts text that an extension inserts as real input.
    if (!hands.isComplete && !run[0]?.key) await script(run);
    else if (!(await job.useHands(spot.frame, () => hands.keys(run)))) {
      job.trusted = false;
      throw new KeysLost();
    }
  }
}

/** Keys and insertions, each in runs of their own. */
function runsOf(keys: Key[]): Key[][] {
  const runs: Key[][] = [];
  for (const key of keys) {
    const run = runs.at(-1);
    if (run && !run[0]?.key === !key.key) run.push(key);
    else runs.push([key]);
  }
  return runs;
}

class KeysLost extends Refusal {
  constructor() {
    super({
      code: "not_actionable",
      message: "The browser detached the debugger while keys were being sent.",
      hint: "Take a snapshot to see what arrived.",
    });
  }
}

export async function press(action: Action, { target, key }: PressParams): Promise<void> {
  const { job } = action;
  const spot = target ? await locate(job, target, "show") : await locateFocus(job);
  if (target && !(await job.ask(spot.frame, "focus", "keep")))
    throw refusal("not_actionable", `${spot.mention} does not take the focus.`);
  await action.consent.vet(spot, { key });
  await action.begin(spot.frame);
  action.mayScroll = true;
  if (key.key === "Enter" || key.key === " ") await job.drive((driver) => driver.catchFileChoosers());
  await sendKeys(job, spot, [key]);
}

export async function type(action: Action, { target, text, keys, clear, submit }: TypeParams): Promise<void> {
  const { job } = action;
  if (target?.x !== undefined) await click(action, { target, ...LEFT_CLICK });
  const named = target && target.x === undefined;
  const spot = named ? await locate(job, target, "edit") : await locateFocus(job);
  // Asking after the text is in would have the retry type it twice.
  if (submit) await action.consent.vet(spot, { key: ENTER, typed: text });
  if (spot.kind === "direct" || spot.kind === "select") action.report.value = await setWhole(action, spot, text);
  else
    action.report.value = await enterText(action, spot, { text, keys, caret: clear ? "all" : named ? "end" : "keep" });
  if (!submit) return;
  // The focus may have moved on to something that Enter operates.
  if (!action.consent.isSanctioned) await action.consent.vet(spot, { key: ENTER });
  await sendKeys(job, spot, [ENTER]);
  action.onceSettled(async () => {
    const now = await job.tryAsk(FRAME_MS, spot.frame, "read", spot.ref);
    if (now?.isConnected && now.shown !== action.report.value)
      action.note(`After Enter the field ${now.value ? `holds ${quote(now.shown)}` : "is empty"}.`);
  });
}

/** Sets a field that takes no keystrokes, and returns what it shows. */
export async function setWhole(action: Action, spot: Spot, value: string): Promise<string> {
  const { job } = action;
  await action.begin(spot.frame);
  const expected = await whenFound(job, spot.frame, () => job.ask(spot.frame, "setValue", value));
  job.tab.keep();
  job.trusted = false;
  const after = await readBack(job, spot);
  if (after?.isConnected && after.value !== expected) throw rejected(spot, after);
  return after?.shown ?? expected;
}

export interface Entry {
  text: string;
  keys: Key[];
  caret: "keep" | "end" | "all";
}

/** Enters text into a field or an editor, and returns what it shows. */
export async function enterText(action: Action, aimed: Spot, { text, keys, caret }: Entry): Promise<string> {
  const { job } = action;
  const { spot, before } = await focusField(action, aimed, caret);
  if (!before.isMultiline && text.includes("\n")) {
    throw refusal(
      "bad_request",
      `${spot.mention} holds one line, and the text has a line break.`,
      "To press Enter afterwards, set submit.",
    );
  }
  await action.begin(spot.frame);
  job.tab.keep();
  const isEditor = spot.kind === "editor";
  try {
    if (isEditor) await placeCaret(job, spot, caret, before.value);
    const emptying = caret === "all" && text === "" && before.value !== "" ? [BACKSPACE] : [];
    if (isEditor && /[\n([{<"'`]/.test(text)) await insertInEditor(job, spot, text);
    else await sendKeys(job, spot, [...emptying, ...keys]);
  } catch (error) {
    if (!(error instanceof KeysLost)) throw error;
    await job.ask(spot.frame, "focus", "all");
    await sendKeys(job, spot, insertion(caret === "all" ? text : before.value + text));
  }
  let after = await readBack(job, spot);
  if (after && !after.isConnected) {
    // A page that draws the field anew moves the focus to the new one.
    const focused = await locateFocus(job);
    after = focused.kind === spot.kind ? await readBack(job, focused) : undefined;
  }
  if (!after) {
    action.note("The field left the page before it could be read back.");
    return "";
  }
  const hasChanged = after.value !== before.value;
  if (caret === "all" ? after.value === text : text === "" || (hasChanged && after.value.includes(text)))
    return after.shown;
  if (isEditor && hasChanged && showsEndOf(text, after.value))
    action.note("The editor shows only the end of the text.");
  else if (
    isReformatted(text, after.value) &&
    (hasChanged || (caret === "all" && coreOf(after.value) === coreOf(text)))
  )
    action.note("The field reformatted the text.");
  else throw rejected(spot, after);
  return after.shown;
}

/** Editors answer keys with indentation and closing brackets, and Enter often sends a message. */
async function insertInEditor(job: Job, spot: Spot, text: string): Promise<void> {
  if (await job.ask(spot.frame, "pasteInMonaco", text)) {
    job.trusted = false;
    return;
  }
  const rest = text.replace(/^\n+/, "");
  const before = rest === text ? undefined : await job.ask(spot.frame, "read", spot.ref);
  await sendKeys(job, spot, insertion(text));
  // Some drop an insertion that begins with a line break, and take the two apart.
  if (!before || (await readBack(job, spot))?.value !== before.value) return;
  await sendKeys(job, spot, [...text.slice(0, text.length - rest.length), rest].flatMap(insertion));
}

/** A code editor renders only the lines near its caret. */
function showsEndOf(text: string, value: string): boolean {
  const end = text.split("\n").slice(-SHOWN_LINES);
  return end.length === SHOWN_LINES && value.length < text.length && value.endsWith(end.join("\n"));
}

interface Focused {
  spot: Spot;
  before: Result<"read">;
}

/** Some widgets put the focus on a field of their own, and some open one only when clicked. */
async function focusField(action: Action, aimed: Spot, caret: Entry["caret"]): Promise<Focused> {
  const { job } = action;
  const takesText = ({ kind }: Spot): boolean => kind === "text" || kind === "editor";
  const focus = async (spot: Spot): Promise<Focused | undefined> => {
    const before = takesText(spot) && (await job.ask(spot.frame, "focus", caret));
    return before ? { spot, before } : undefined;
  };
  let focused = await focus(aimed);
  if (!focused && (takesText(aimed) || aimed.kind === "choice" || aimed.role === "textbox")) {
    await click(action, { target: targetOf(aimed.ref), ...LEFT_CLICK });
    await job.tryAsk(FRAME_MS, aimed.frame, "nextFrame");
    focused = await focus(await locateFocus(job));
  }
  if (focused) return focused;
  throw refusal(
    "not_actionable",
    `${aimed.mention} does not take text.`,
    "Name a text field or an editor; a cell may open one on a double click. For a single key, use press (press_key).",
  );
}

// An editor keeps a selection of its own, and shows only a part of a long text, so it is asked by key.
async function placeCaret(job: Job, spot: Spot, caret: Entry["caret"], value: string): Promise<void> {
  if (caret === "keep") return;
  const isMac = navigator.platform.startsWith("Mac");
  const modifiers = isMac ? 4 : CONTROL;
  const toEnd = isMac ? namedKey("ArrowDown", 40, { modifiers }) : namedKey("End", 35, { modifiers });
  await job.tryAsk(FRAME_MS, spot.frame, "nextFrame");
  if (value === "") return;
  await sendKeys(
    job,
    spot,
    caret === "all" ? [{ key: "a", code: "KeyA", keyCode: 65, modifiers }, BACKSPACE] : [toEnd],
  );
  await job.tryAsk(FRAME_MS, spot.frame, "nextFrame");
}

/** The field once the page has rendered again. Nothing if the input sent the page away. */
export function readBack(job: Job, { frame, ref }: Spot): Promise<Result<"read"> | undefined> {
  return job.tryAsk(job.deadline.remaining + 100, frame, "readRendered", ref);
}

/** A mask adds and drops punctuation and changes letter case, but keeps every letter and digit in order. */
export function isReformatted(text: string, value: string): boolean {
  if (coreOf(text) === "") return text === "" && coreOf(value) === "";
  // A number without its sign or its decimal point is another number.
  const [, sign, whole, fraction] = /^(-?)(\d*)(?:[.,](\d\d?))?$/.exec(text) ?? [];
  if (sign && !/[-−(]/.test(value)) return false;
  if (fraction && !new RegExp(`${whole?.slice(-1)}\\D+${fraction}`).test(value)) return false;
  return coreOf(value).includes(coreOf(text));
}

export function rejected(spot: Spot, { shown, hasFocus }: Result<"read">): Error {
  const holds = shown.length > 80 ? `${shown.length} characters, ending in ${quote(shown.slice(-60))}` : quote(shown);
  return refusal(
    "not_actionable",
    `${spot.mention} did not keep the value. It now holds ${holds}.`,
    hasFocus
      ? "The field may limit the length or the characters."
      : "The focus has left it, so some keys may have gone elsewhere.",
  );
}
