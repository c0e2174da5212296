// Which of some options a value names.

import { refusal } from "../../base/failure";
import { fold, hasWholeWords, listOf, quote } from "../../base/text";
import { nameOf } from "../aria/name";
import { roleOf } from "../aria/role";
import { closest, renderedWithin } from "../dom/dom";
import { mention, optionNames } from "../snapshot/describe";
import { kindOf } from "../snapshot/values";

const MAX_LISTED = 20;

export interface Choice<E extends Element = Element> {
  element: E;
  label: string;
  /** What tells it from a namesake, such as "South > Hall". */
  fullName: string;
  value: string | null;
  /** The texts that its label is made of, as a title and a description. */
  parts?: string[];
}

/** The option with that very label or value. With isLoose, also the only one that has those words. */
export function pick<E extends Element>(
  choices: Choice<E>[],
  value: string,
  field: Element,
  isLoose = true,
): Choice<E> | undefined {
  const wanted = fold(value);
  const tests: ((choice: Choice<E>) => boolean)[] = [
    ({ label }) => label === value,
    ({ label }) => fold(label) === wanted,
    ({ fullName }) => fold(fullName) === wanted.replace(/ [/›»:] |: /, " > ") || fold(fullName) === wanted,
    (choice) => choice.value !== null && fold(choice.value) === wanted,
    ({ parts = [] }) => parts[0] === wanted,
    ({ parts = [] }) => parts.includes(wanted),
    ({ label }) => isLoose && hasWholeWords(fold(label), wanted),
  ];
  for (const test of tests) {
    const found = choices.filter(test);
    const [first] = found;
    if (!first) continue;
    // A list may repeat its most used options at the top.
    if (found.every((other) => other === first || (first.value && other.value === first.value))) return first;
    const names = found.map(({ fullName }) => fullName);
    const hint =
      new Set(names).size > 1 ? `Name one of ${listed(names)}.` : "Open the list, and click the one that you mean.";
    throw refusal("ambiguous", `${mention(field)} has ${found.length} options that ${quote(value)} may mean.`, hint);
  }
  return undefined;
}

export function listed(names: string[]): string {
  return (
    names.slice(0, MAX_LISTED).map(quote).join(", ") +
    (names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : "")
  );
}

export function noOption(field: Element, value: string, names: string[]): Error {
  const hint = names.length > 0 ? `It has ${listed(names)}.` : "It shows no options.";
  return refusal("not_found", `${mention(field)} has no option ${quote(value)}.`, hint);
}

function mustPick<E extends Element>(choices: Choice<E>[], value: string, field: Element): E {
  const found = pick(choices, value, field);
  if (found) return found.element;
  throw noOption(
    field,
    value,
    choices.map(({ fullName }) => fullName),
  );
}

export function choicesIn(select: HTMLSelectElement): Choice<HTMLOptionElement>[] {
  return [...optionNames(select)].map(([element, fullName]) => ({
    element,
    fullName,
    label: element.label,
    value: element.value,
  }));
}

/** Selects options of a native list, and returns what it should now show. */
export function choose(select: HTMLSelectElement, value: string): string {
  const values = listOf(value);
  if (!select.multiple && values.length > 1) throw refusal("bad_request", `${mention(select)} takes one option only.`);
  const chosen = values.map((wanted) => mustPick(choicesIn(select), wanted, select));
  const disabled = chosen.find((option) => option.matches(":disabled"));
  if (disabled) throw refusal("not_actionable", `The option ${quote(disabled.label)} is disabled.`);
  for (const option of select.options) option.selected = chosen.includes(option);
  return [...select.options]
    .filter((option) => chosen.includes(option))
    .map((option) => option.label)
    .join(", ");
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
      : renderedWithin(group ?? field).filter((element) => kindOf(element) === "radio");
  const choices = radios.map((element) => {
    const label = nameOf(element, roleOf(element));
    return { element, label, fullName: label, value: element.getAttribute("value") };
  });
  return mustPick(choices, value, field);
}
