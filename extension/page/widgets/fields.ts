// Focusing fields, and setting those that take no keystrokes.

import { refusal } from "../../base/failure";
import { quote } from "../../base/text";
import { contains, focusedElement } from "../dom/dom";
import { announceFocus } from "../input/focus";
import { mention } from "../snapshot/describe";
import { choose } from "./choices";

const FORMATS: Record<string, string> = {
  date: "2031-12-25",
  time: "13:45",
  "datetime-local": "2031-12-25T13:45",
  month: "2031-12",
  week: "2031-W52",
  color: "#ff8800",
};

export type Caret = "keep" | "end" | "all";

/** Focuses the field. False if the page put the focus somewhere else. */
export function focus(field: Element, caret: Caret): boolean {
  // A frame's body counts as focused even while the keys go elsewhere.
  const isInFront = window === top || document.hasFocus();
  if (!isInFront) window.focus();
  const hadFocus = isInFront && contains(field, focusedElement());
  if (!hadFocus && (field instanceof HTMLElement || field instanceof SVGElement)) field.focus({ preventScroll: true });
  announceFocus();
  if (!contains(field, focusedElement())) return false;
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const hasSelection = hadFocus && field.selectionStart !== field.selectionEnd;
    // An input mask puts the caret at its first gap by itself.
    const isMask = /_{2}|_\W_/.test(field.value);
    if (caret === "all") field.select();
    else if (caret === "end" && !hasSelection && !isMask) moveToEnd(field);
  } else if (field instanceof HTMLElement && field.isContentEditable && caret !== "keep") {
    getSelection()?.selectAllChildren(field);
    if (caret === "end") getSelection()?.collapseToEnd();
  }
  return true;
}

function moveToEnd(field: HTMLInputElement | HTMLTextAreaElement): void {
  if (field.selectionStart !== null) field.setSelectionRange(field.value.length, field.value.length);
  else {
    // Fields such as email have no selection to set, but a new value puts the caret at its end.
    const { value } = field;
    field.value = "";
    field.value = value;
  }
}

export function announce(field: Element): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Sets a select, date, colour or range. Returns the value that the field should now show. */
export function setValue(field: Element, value: string): string {
  focus(field, "keep");
  const shown = field instanceof HTMLSelectElement ? choose(field, value) : setWhole(field as HTMLInputElement, value);
  announce(field);
  return shown;
}

function setWhole(input: HTMLInputElement, value: string): string {
  // A copy shows what the browser would make of the value, without touching the field.
  const trial = input.cloneNode() as HTMLInputElement;
  const wanted = value.trim().replace(" ", "T");
  trial.value = wanted;
  const fits =
    input.type === "range"
      ? Number(trial.value) === Number(wanted)
      : trial.value.toLowerCase() === wanted.toLowerCase();
  if (!fits) {
    const form = FORMATS[input.type] ?? `${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`;
    throw refusal(
      "bad_request",
      `${mention(input)} does not take ${quote(value)}.`,
      `It takes values such as ${form}.`,
    );
  }
  input.value = trial.value;
  return trial.value;
}
