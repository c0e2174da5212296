// Choosing among options: of a select, of a radio group, or of a list that the page draws itself.

import { refusal } from "../../base/failure";
import { listOf, quote } from "../../base/text";
import { nameOf } from "../aria/name";
import { roleOf } from "../aria/role";
import { allElements, closest, contains, focusedElement, isSmall, parentOf, renderedWithin, squeeze } from "../dom/dom";
import { isShown, readableText } from "../dom/visibility";
import { backingOf, chosenIn } from "../snapshot/backing";
import { mention } from "../snapshot/describe";
import { fieldValue, kindOf } from "../snapshot/values";

const plain = (text: string): string => squeeze(text).toLowerCase();

/** The options on offer: those of the list that the field says it controls, else all that are shown. */
function optionsOf(field: Element): Element[] {
  const root = field.getRootNode() as Partial<Document>;
  const ids = `${field.getAttribute("aria-controls")} ${field.getAttribute("aria-owns")}`.split(/\s+/);
  const lists = roleOf(field) === "listbox" ? [field] : ids.flatMap((id) => root.getElementById?.(id) ?? []);
  const candidates = lists.length > 0 ? lists.flatMap(renderedWithin) : [...allElements()];
  return candidates.filter((at) => /^(option|treeitem|menuitem.*)$/.test(at.getAttribute("role") ?? "") && isShown(at));
}

/** The option to click. None if it is chosen already: a click would undo that, or take a namesake. */
export function optionFor(field: Element, value: string): Element | undefined {
  const namesOf = (option: Element): [string, string] => [nameOf(option, "option"), option.getAttribute("value") ?? ""];
  const options = optionsOf(field);
  const exact = options.find((option) => plain(namesOf(option)[0]) === plain(value));
  const isChip = textsOf(widgetOf(field)).includes(plain(value));
  if (isChip && (exact ? exact.ariaSelected === "true" && exact.closest("[aria-multiselectable=true]") : true))
    return undefined;
  return pick(options, value, namesOf, field);
}

/** What a widget that stands for a hidden select holds, and the label of the option that the value names. */
export function choiceOf(field: Element, value: string): { chosen: string[]; label: string } | null {
  const select = backingOf(field);
  const named = [...(select?.options ?? [])].find((option) =>
    [option.label, option.value].map(plain).includes(plain(value)),
  );
  return select ? { chosen: chosenIn(select), label: named?.label ?? value } : null;
}

/** Whether typing in the field brings up a list to choose from. */
export function offersChoices(field: Element): boolean {
  return roleOf(field) === "combobox" || /list|both/.test(field.ariaAutoComplete ?? "");
}

function textsOf(widget: Element): string[] {
  const leaves = renderedWithin(widget).filter((at) => !at.closest("[role=option],label,[aria-live]") && isShown(at));
  return leaves.flatMap((leaf) =>
    [...leaf.childNodes].flatMap((node) => (node instanceof Text ? plain(node.data) : [])),
  );
}

/** Whether the field suggests just this text. A search box does not count: its suggestions start a search. */
export function suggests(field: Element, value: string): boolean {
  if (field.matches("[type=search],[name=q],search *,[role=search] *")) return false;
  return optionsOf(field).some((option) => plain(nameOf(option, "option")) === plain(value));
}

function widgetOf(field: Element): Element {
  let widget = field;
  for (let climbed = 0; field instanceof HTMLInputElement && climbed < 3; climbed++) {
    const outer = parentOf(widget);
    if (!outer || !isSmall(outer, 100) || outer.querySelector("[role=option]")) break;
    if (outer.querySelectorAll("input:not([type=hidden],[aria-hidden])").length > 1) break;
    widget = outer;
  }
  return widget;
}

/** What a closed widget shows: its field's value, and the chips or text that it draws beside it. */
export function displayOf(field: Element): string {
  const widget = widgetOf(field);
  return plain(`${fieldValue(field)} ${widget.querySelector("[role=option]") ? "" : readableText(widget, 1000)}`);
}

/** Whether the widget has taken the option. One that was redrawn cannot be asked, and is believed. */
export function hasTaken(field: Element, option: Element, label: string, displayBefore: string): boolean {
  if (!field.isConnected) return true;
  const select = backingOf(field);
  if (select && [...select.options].some((known) => plain(known.label) === plain(label)))
    return chosenIn(select).map(plain).includes(plain(label));
  const isMarked = option.ariaSelected === "true" || option.ariaChecked === "true";
  // In a text field's list, the mark only follows the pointer.
  if (isMarked && option.isConnected && (kindOf(field) !== "text" || !contains(field, focusedElement()))) return true;
  const display = displayOf(field);
  const inWords = (text: string): string => ` ${text.replace(/[^\p{L}\p{N}]+/gu, " ")} `;
  // A widget may show a short form, such as a country's code.
  return inWords(display).includes(inWords(plain(label))) || (display !== "" && display !== displayBefore);
}

/** Selects options of a native list, and returns what it should now show. */
export function choose(select: HTMLSelectElement, value: string): string {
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
  return pick(radios, value, (radio) => [nameOf(radio, roleOf(radio)), radio.getAttribute("value") ?? ""], field);
}

function pick<T>(
  options: T[],
  wanted: string,
  namesOf: (option: T) => [label: string, value: string],
  field: Element,
): T {
  const partly = options.filter(
    (option) => wanted !== "" && ` ${plain(namesOf(option)[0])}`.includes(` ${plain(wanted)}`),
  );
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
    labels.length > 0 ? `It has ${labels.slice(0, 20).join(", ")}${more}.` : "It shows no options.",
  );
}
