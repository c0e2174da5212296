// Typing and pressing keys, with the field read back afterwards.

import { Refusal, refusal } from "../base/failure";
import { coreOf, quote } from "../base/text";
import type { Key, PressParams, TypeParams } from "../base/wire.gen";
import type { Result } from "../tab/frame";
import type { PageOperation } from "../tab/page-operation";
import type { Action } from "./action";
import { type Located, locate, locateFocus, targetOf, whenFound } from "./locate";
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
export async function sendKeys(op: PageOperation, found: Located, keys: Key[]): Promise<void> {
  const input = op.inputFor(found.frame);
  const script = (some: Key[]): Promise<unknown> =>
    op.tryAsk(op.deadline.remaining + 100, found.frame, "syntheticPress", some);
  if (!input) {
    op.trusted = false;
    await script(keys);
    return;
  }
  for (const run of input.isComplete ? [keys] : runsOf(keys)) {
    // The browser counts text that an extension inserts as real input.
    if (!input.isComplete && !run[0]?.key) await script(run);
    else if (!(await op.useInput(found.frame, () => input.keys(run)))) {
      op.trusted = false;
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
  const { op } = action;
  const found = await op.consenting(async () => {
    const focused = target ? await locate(op, target, "show") : await locateFocus(op);
    if (target && !(await op.ask(focused.frame, "focus", focused.ref, "keep")))
      throw refusal("not_actionable", `${focused.mention} does not take the focus.`);
    await action.consent.vet(focused, { key });
    return focused;
  });
  await action.begin(found.frame);
  action.mayScroll = true;
  if (key.key === "Enter" || key.key === " ") await op.drive((driver) => driver.catchFileChoosers());
  await sendKeys(op, found, [key]);
}

export async function type(action: Action, { target, text, keys, clear, submit }: TypeParams): Promise<void> {
  const { op } = action;
  if (target?.x !== undefined) await click(action, { target, ...LEFT_CLICK });
  const named = target && target.x === undefined;
  const found = await op.consenting(async () => {
    const field = named ? await locate(op, target, "edit") : await locateFocus(op);
    noteIfSecret(op, field, text);
    // One question covers the text and the key, and a no leaves the field as it was.
    if (submit) await action.consent.vet(field, { key: ENTER, typed: text });
    return field;
  });
  if (found.kind === "direct" || found.kind === "select") action.report.value = await setWhole(action, found, text);
  else
    action.report.value = await enterText(action, found, { text, keys, caret: clear ? "all" : named ? "end" : "keep" });
  if (!submit) return;
  // The focus may have moved on to something that Enter operates.
  if (!action.consent.permit.isSanctioned) await op.consenting(() => action.consent.vet(found, { key: ENTER }));
  await action.begin(found.frame);
  await sendKeys(op, found, [ENTER]);
  action.onceSettled(async () => {
    const now = await op.tryAsk(FRAME_MS, found.frame, "read", found.ref);
    if (now?.isConnected && now.shown !== action.report.value)
      action.note(`After Enter the field ${now.value ? `holds ${quote(now.shown)}` : "is empty"}.`);
  });
}

/** Sets a field that takes no keystrokes, and returns what it shows. */
export async function setWhole(action: Action, found: Located, value: string): Promise<string> {
  const { op } = action;
  const { frame, ref } = found;
  const expected = await whenFound(op, frame, () =>
    action.giveInPage(frame, () => op.ask(frame, "setValue", ref, value)),
  );
  op.tab.keep();
  op.trusted = false;
  const after = await readBack(op, found);
  if (after?.isConnected && after.value !== expected) throw rejected(found, after);
  return after?.shown ?? expected;
}

export interface Entry {
  text: string;
  keys: Key[];
  caret: "keep" | "end" | "all";
}

/** Enters text into a field or an editor, and returns what it shows. */
export async function enterText(action: Action, aimed: Located, { text, keys, caret }: Entry): Promise<string> {
  const { op } = action;
  const { found, before } = await focusField(action, aimed, caret);
  noteIfSecret(op, found, text);
  if (!before.isMultiline && text.includes("\n")) {
    throw refusal(
      "bad_request",
      `${found.mention} holds one line, and the text has a line break.`,
      "To press Enter afterwards, set submit.",
    );
  }
  await action.begin(found.frame);
  op.tab.keep();
  const isEditor = found.kind === "editor";
  try {
    if (isEditor) await placeCaret(op, found, caret, before.value);
    const emptying = caret === "all" && text === "" && before.value !== "" ? [BACKSPACE] : [];
    if (isEditor && /[\n([{<"'`]/.test(text)) await insertInEditor(op, found, text);
    else await sendKeys(op, found, [...emptying, ...keys]);
  } catch (error) {
    if (!(error instanceof KeysLost)) throw error;
    await sendTheRest(op, found, caret === "all" ? text : before.value + text, before.value, error);
  }
  let after = await readBack(op, found);
  if (after && !after.isConnected) {
    // A page that draws the field anew moves the focus to the new one.
    const focused = await locateFocus(op);
    after = focused.kind === found.kind ? await readBack(op, focused) : undefined;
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
  else throw rejected(found, after);
  return after.shown;
}

/** The daemon keeps the text out of transcripts, and the exit out of replies. */
export function noteIfSecret(op: PageOperation, { isSecret, frame }: Located, text: string): void {
  if (!isSecret || text === "" || op.secrets.includes(text)) return;
  op.secrets.push(text);
  op.tab.sawSecrets(frame.site, [text]);
}

/** After some keys were lost, gives what the field shows to be missing. */
async function sendTheRest(
  op: PageOperation,
  found: Located,
  wanted: string,
  before: string,
  loss: KeysLost,
): Promise<void> {
  const { value } = await op.ask(found.frame, "read", found.ref);
  const isStart = wanted.startsWith(value);
  if (!isStart && value !== before) throw loss;
  await op.ask(found.frame, "focus", found.ref, isStart ? "end" : "all");
  await sendKeys(op, found, insertion(isStart ? wanted.slice(value.length) : wanted));
}

/** Editors answer keys with indentation and closing brackets, and Enter often sends a message. */
async function insertInEditor(op: PageOperation, found: Located, text: string): Promise<void> {
  if (await op.ask(found.frame, "pasteInMonaco", found.ref, text)) {
    op.trusted = false;
    return;
  }
  const before = await readBack(op, found);
  await sendKeys(op, found, insertion(text));
  const rest = text.replace(/^\n+/, "");
  // Some drop an insertion that begins with a line break, and then nothing has been given.
  if (rest !== text && (await readBack(op, found))?.value === before?.value)
    await sendKeys(op, found, [...text.slice(0, text.length - rest.length), rest].flatMap(insertion));
}

/** A code editor renders only the lines near its caret. */
function showsEndOf(text: string, value: string): boolean {
  const end = text.split("\n").slice(-SHOWN_LINES);
  return end.length === SHOWN_LINES && value.length < text.length && value.endsWith(end.join("\n"));
}

interface Focused {
  found: Located;
  before: Result<"read">;
}

/** Some widgets put the focus on a field of their own, and some open one only when clicked. */
async function focusField(action: Action, aimed: Located, caret: Entry["caret"]): Promise<Focused> {
  const { op } = action;
  const takesText = ({ kind }: Located): boolean => kind === "text" || kind === "editor";
  const focus = async (found: Located): Promise<Focused | undefined> => {
    const before = takesText(found) && (await op.ask(found.frame, "focus", found.ref, caret));
    return before ? { found, before } : undefined;
  };
  let focused = await focus(aimed);
  if (!focused && (takesText(aimed) || aimed.kind === "choice" || aimed.role === "textbox")) {
    await click(action, { target: targetOf(aimed.ref), ...LEFT_CLICK });
    await op.tryAsk(FRAME_MS, aimed.frame, "nextFrame");
    focused = await focus(await locateFocus(op));
  }
  if (focused) return focused;
  throw refusal(
    "not_actionable",
    `${aimed.mention} does not take text.`,
    "Name a text field or an editor; a cell may open one on a double click. For a single key, use press (press_key).",
  );
}

// An editor keeps a selection of its own, and shows only a part of a long text, so it is asked by key.
async function placeCaret(op: PageOperation, found: Located, caret: Entry["caret"], value: string): Promise<void> {
  if (caret === "keep") return;
  const isMac = navigator.platform.startsWith("Mac");
  const modifiers = isMac ? 4 : CONTROL;
  const toEnd = isMac ? namedKey("ArrowDown", 40, { modifiers }) : namedKey("End", 35, { modifiers });
  await op.tryAsk(FRAME_MS, found.frame, "nextFrame");
  if (value === "") return;
  await sendKeys(
    op,
    found,
    caret === "all" ? [{ key: "a", code: "KeyA", keyCode: 65, modifiers }, BACKSPACE] : [toEnd],
  );
  await op.tryAsk(FRAME_MS, found.frame, "nextFrame");
}

/** The field once the page has rendered again. Nothing if the input sent the page away. */
export function readBack(op: PageOperation, { frame, ref }: Located): Promise<Result<"read"> | undefined> {
  return op.tryAsk(op.deadline.remaining + 100, frame, "readRendered", ref);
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

export function rejected(found: Located, { shown, hasFocus }: Result<"read">): Error {
  const holds = shown.length > 80 ? `${shown.length} characters, ending in ${quote(shown.slice(-60))}` : quote(shown);
  return refusal(
    "not_actionable",
    `${found.mention} did not keep the value. It now holds ${holds}.`,
    hasFocus
      ? "The field may limit the length or the characters."
      : "The focus has left it, so some keys may have gone elsewhere.",
  );
}
