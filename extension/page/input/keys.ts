// Scripted keys, for when the browser gives no real input.

import type { Key } from "../../base/wire.gen";
import { allElements, focusedElement } from "../dom/dom";
import { isShown } from "../dom/visibility";
import { expectCaretScroll } from "./caret-scroll";
import { announceFocus, commitValue, focus } from "./focus";
import { pause } from "./pending";
import { nextTask } from "./settle";
import { modifiersOf } from "./synthetic";

const CARET_MOVES: Record<string, [direction: string, unit: string]> = {
  ArrowLeft: ["backward", "character"],
  ArrowRight: ["forward", "character"],
  ArrowUp: ["backward", "line"],
  ArrowDown: ["forward", "line"],
  Home: ["backward", "lineboundary"],
  End: ["forward", "lineboundary"],
};

export async function press(keys: Key[]): Promise<void> {
  for (const key of keys) {
    const element = focusedElement() ?? document.documentElement;
    const init = {
      ...key,
      ...modifiersOf(key.modifiers),
      which: key.keyCode,
      bubbles: true,
      cancelable: true,
      composed: true,
    };
    const send = (type: string): boolean => !key.key || element.dispatchEvent(new KeyboardEvent(type, init));
    if (send("keydown") && (!key.text || send("keypress"))) carryOut(key, element);
    expectCaretScroll();
    // Frameworks take in one key before the next.
    await (key.holdMs ? pause(key.holdMs) : nextTask());
    send("keyup");
    announceFocus();
  }
}

/** What the browser would have done for a real key. */
function carryOut({ key, text, modifiers = 0 }: Key, element: Element): void {
  const isEditing = element.matches(":read-write");
  const caretMove = CARET_MOVES[key];
  if (key === "Tab") tabFrom(element, modifiers & 8 ? -1 : 1);
  else if (modifiers & 6 && (caretMove || key === "Backspace" || key === "Delete")) editByWord(key, modifiers);
  else if (modifiers & 6) {
    const command = { a: "selectAll", z: "undo", y: "redo" }[key];
    if (command) document.execCommand(command);
  } else if (key === "Enter" && element instanceof HTMLInputElement && isEditing) submitFrom(element);
  else if ((key === "Enter" || key === " ") && !isEditing && element instanceof HTMLElement) element.click();
  else if (key === "Enter")
    document.execCommand(
      element instanceof HTMLTextAreaElement || modifiers & 8 ? "insertLineBreak" : "insertParagraph",
    );
  else if (key === "Backspace" || key === "Delete") document.execCommand(key === "Delete" ? "forwardDelete" : "delete");
  else if (caretMove) getSelection()?.modify(modifiers & 8 ? "extend" : "move", ...caretMove);
  else if (text) document.execCommand("insertText", false, text);
}

function editByWord(key: string, modifiers: number): void {
  const erases = key === "Backspace" || key === "Delete";
  const direction = /Backspace|Left|Up|Home/.test(key) ? "backward" : "forward";
  const field = focusedElement();
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) || field.selectionStart === null) {
    getSelection()?.modify(
      erases || modifiers & 8 ? "extend" : "move",
      direction,
      /Home|End/.test(key) ? "lineboundary" : "word",
    );
    if (/Home|End/.test(key) && field && !(modifiers & 8))
      getSelection()?.collapse(field, key === "End" ? field.childNodes.length : 0);
  } else {
    const [caret, { value }] = [field.selectionStart, field];
    const edge = /Home|End/.test(key) ? /.*/s : undefined;
    const to =
      direction === "backward"
        ? value.slice(0, caret).search(edge ?? /\S*\s*$/)
        : caret + ((edge ?? /^\s*\S*/).exec(value.slice(caret))?.[0].length ?? 0);
    const from = erases || modifiers & 8 ? caret : to;
    field.setSelectionRange(Math.min(from, to), Math.max(from, to));
  }
  if (erases) document.execCommand("delete");
}

function submitFrom({ form }: HTMLInputElement): void {
  commitValue();
  const button = form?.querySelector<HTMLElement>("[type=submit],button:not([type])");
  if (button) button.click();
  else form?.requestSubmit();
}

function tabFrom(element: Element, step: number): void {
  const stops = [...allElements()].filter(
    (at) =>
      at === element || (at instanceof HTMLElement && at.tabIndex >= 0 && !at.matches(":disabled") && isShown(at)),
  );
  const next = stops.at((stops.indexOf(element) + step) % stops.length);
  if (next) focus(next, "all");
}

let activation: { element: Element | null; events: Event[]; end: AbortController } | undefined;

/** In a background tab Firefox gives a button its keys, and does not press it. To be called before Enter or Space. */
export function watchActivation(): void {
  activation?.end.abort();
  const watched = { element: focusedElement(), events: [] as Event[], end: new AbortController() };
  for (const type of ["keydown", "keypress", "keyup", "click"])
    addEventListener(type, (event) => watched.events.push(event), { capture: true, signal: watched.end.signal });
  activation = watched;
}

/** Presses what the key has not. True if it had to. */
export function completeActivation(key: string): boolean {
  const { element, events = [], end } = activation ?? {};
  end?.abort();
  const boxes = key === " " ? ",[type=checkbox],[type=radio]" : "";
  const isPressable =
    element instanceof HTMLElement &&
    element.matches(`button,summary,[type=submit],[type=button],[type=reset],[type=image]${boxes}`);
  if (!isPressable || events.length === 0 || events.some((event) => event.type === "click" || event.defaultPrevented))
    return false;
  element.click();
  return true;
}
