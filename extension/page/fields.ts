// Focusing fields, and setting those that take no keystrokes.

import { refusal } from "../failure";
import { quote } from "../text";
import { nameOf } from "./aria/name";
import { roleOf } from "./aria/role";
import { mention } from "./describe";
import { allElements, closest, contains, focusedElement, squeeze } from "./dom";
import { kindOf } from "./values";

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
  const hadFocus = contains(field, focusedElement());
  if (!hadFocus && (field instanceof HTMLElement || field instanceof SVGElement)) field.focus({ preventScroll: true });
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
  else getSelection()?.modify("move", "forward", "documentboundary");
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

function choose(select: HTMLSelectElement, value: string): string {
  const options = [...select.options];
  const chosen = (select.multiple ? listOf(value) : listOf(value).slice(0, 1)).map((wanted) => {
    const option = pick(options, wanted, (candidate) => [candidate.label, candidate.value], select);
    if (option.matches(":disabled")) throw refusal("not_actionable", `The option ${quote(option.label)} is disabled.`);
    return option;
  });
  if (!select.multiple && listOf(value).length > 1)
    throw refusal("bad_request", `${mention(select)} takes one option only.`);
  for (const option of options) option.selected = chosen.includes(option);
  return options
    .filter((option) => chosen.includes(option))
    .map((option) => option.label)
    .join(", ");
}

function listOf(value: string): string[] {
  try {
    const list: unknown = JSON.parse(value);
    return Array.isArray(list) ? list.map(String) : [value];
  } catch {
    return [value];
  }
}

/** The radio button of a group, or of another button's group, that the value names. */
export function radioFor(field: Element, value: string): Element {
  const group = kindOf(field) === "radios" ? field : closest(field, (at) => kindOf(at) === "radios");
  const radios =
    field instanceof HTMLInputElement && field.name
      ? [
          ...(field.form ?? (field.getRootNode() as ParentNode)).querySelectorAll(
            `[type=radio][name="${CSS.escape(field.name)}"]`,
          ),
        ]
      : [...allElements(group ?? field)].filter((element) => kindOf(element) === "radio");
  return pick(radios, value, (radio) => [nameOf(radio, roleOf(radio)), radio.getAttribute("value") ?? ""], field);
}

function pick<T>(
  options: T[],
  wanted: string,
  namesOf: (option: T) => [label: string, value: string],
  field: Element,
): T {
  const plain = (text: string): string => squeeze(text).toLowerCase();
  const partly = options.filter((option) => wanted !== "" && plain(namesOf(option)[0]).startsWith(plain(wanted)));
  const found =
    options.find((option) => namesOf(option)[0] === wanted) ??
    options.find((option) => namesOf(option).some((name) => plain(name) === plain(wanted))) ??
    (partly.length === 1 ? partly[0] : undefined);
  if (found) return found;
  const labels = (partly.length > 1 ? partly : options).map((option) => quote(namesOf(option)[0]));
  const more = labels.length > 20 ? ` and ${labels.length - 20} more` : "";
  throw refusal(
    "not_found",
    `${mention(field)} has no option ${quote(wanted)}.`,
    `It has ${labels.slice(0, 20).join(", ")}${more}.`,
  );
}
