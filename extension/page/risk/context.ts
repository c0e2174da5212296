// What the person is shown of a control: its row, its fields and the amounts near it.

import { meansSearch } from "../../base/intent";
import { clip } from "../../base/text";
import { authorNameOf, nameOf } from "../aria/name";
import { roleOf } from "../aria/role";
import { allElements, closest, contains, isSmall, parentOf } from "../dom/dom";
import { isShown, readableText } from "../dom/visibility";
import { hintsOf } from "../snapshot/describe";
import { Rows } from "../snapshot/rows";
import { fieldValue, kindOf, shownValue } from "../snapshot/values";

export const MAX_LABEL = 80;
const MAX_FIELDS = 40;
const MAX_VALUE = 2000;
const MAX_CLIMB = 6;
const SMALL = 300;
const MAX_ABOUT = 200;
const MAX_AMOUNTS = 4;
const MAY_BE_FIELD = "input,textarea,select,[contenteditable],[role],[aria-pressed],[aria-haspopup]";
const MONEY = /[$€£¥₹₽₩]\s?\d|\d\s?([$€£円元₽원]|(USD|EUR|GBP|CHF|JPY|CNY|kr|zł)\b)|\b(USD|EUR|GBP|CHF|JPY|CNY)\s?\d/;

export function formOf(element: Element): HTMLFormElement | null {
  return "form" in element ? (element.form as HTMLFormElement | null) : element.closest("form");
}

export function submits(element: Element): boolean {
  const isButton = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return isButton && /^(submit|image)$/.test(element.type) && element.form !== null;
}

/** The button that Enter presses. */
export function submitterOf(form: HTMLFormElement): Element | undefined {
  const all = (form.getRootNode() as ParentNode).querySelectorAll("button,input");
  return [...all].find((at) => submits(at) && formOf(at) === form);
}

/** What a control says or, for an icon, what its attributes do. */
export function labelOf(control: Element): string {
  const label = nameOf(control, roleOf(control)) || readableText(control, MAX_LABEL);
  return /\p{L}{2}/u.test(label) ? label : `${label} ${hintsOf(control).replace(/([a-z])([A-Z])/g, "$1 $2")}`.trim();
}

function nameFor(field: Element): string {
  return nameOf(field, roleOf(field)) || field.getAttribute("name") || field.id || "(unnamed)";
}

export function isSearchField(field: Element): boolean {
  return (
    field.matches("[type=search],[role=searchbox],[name=s],[name=wd],[name^=keyword]") ||
    closest(field, (at) => at.matches("search,[role=search]")) !== null ||
    meansSearch(`${nameFor(field)} ${hintsOf(field).replace(/([a-z])([A-Z])/g, "$1 $2")}`)
  );
}

function fieldsIn(root: ParentNode): Element[] {
  return [...allElements(root)].filter(
    (at) =>
      at.matches(MAY_BE_FIELD) && kindOf(at) !== "" && kindOf(at) !== "radios" && !at.parentElement?.isContentEditable,
  );
}

export function fieldsOfForm(form: HTMLFormElement): Element[] {
  const outside = form.getAttribute("id")
    ? [...allElements()].filter((at) => at.hasAttribute("form") && formOf(at) === form)
    : [];
  return [...new Set([...fieldsIn(form), ...outside.filter(kindOf)])];
}

/** The fields that a control outside a form may act on. */
export function fieldsNear(control: Element): Element[] {
  let climbed = 0;
  const holdsText = (at: Element): boolean => fieldsIn(at).some((field) => /text|editor/.test(kindOf(field)));
  const group = closest(control, (at) => ++climbed > MAX_CLIMB || !isSmall(at, SMALL) || holdsText(at));
  const near = group && climbed <= MAX_CLIMB && isSmall(group, SMALL) ? fieldsIn(group) : [];
  return kindOf(control) && !near.includes(control) ? [control] : near;
}

export function takesCard(fields: Element[]): boolean {
  return fields.some((field) =>
    /\bcc-|card.?n(um|o\b)|\bcv[cv]\b|\biban\b|卡[号號]/i.test(`${hintsOf(field)} ${nameFor(field)}`),
  );
}

export function isFilled(field: Element): boolean {
  return !/^(|false)$/.test(fieldValue(field));
}

/** The control's row or dialog, the amounts near it, and what the fields hold. */
export function contextOf(control: Element, fields: Element[]): string[] {
  const dialog = closest(control, (at) => at.matches("dialog,[role$=dialog]"));
  const row = new Rows().around(control)?.row;
  const holder = row && (!dialog || contains(dialog, row)) ? row : dialog;
  const about =
    holder &&
    readableText(holder, MAX_ABOUT, undefined, (part) => part !== holder && part.matches("button,[role=button]"));
  const filled = fields.filter(
    (field) =>
      isFilled(field) && isShown(field) && (!/choice|toggle/.test(kindOf(field)) || nameOf(field, roleOf(field))),
  );
  const more = filled.length > MAX_FIELDS ? [`(and ${filled.length - MAX_FIELDS} more fields)`] : [];
  return [
    ...(about && /\p{L}/u.test(about) ? [`In: ${clip(about, MAX_ABOUT)}`] : []),
    ...amountsNear(control),
    ...filled.slice(0, MAX_FIELDS).map(lineFor),
    ...more,
  ];
}

function lineFor(field: Element): string {
  const name = clip(nameFor(field), 60);
  if (!/toggle|radio/.test(kindOf(field))) return `${name}: ${clip(shownValue(field), MAX_VALUE)}`;
  const group = field.closest("fieldset,[role=radiogroup],[role=group]");
  const question = group && (authorNameOf(group) || group.querySelector("legend")?.textContent.trim());
  return question ? `${clip(question, 100)}: ${name}` : `${name}: on`;
}

/** The lines with a sum of money in the smallest part of the page around the control that has any. */
function amountsNear(control: Element): string[] {
  const part = closest(control, (at) => !isSmall(parentOf(at) ?? at, SMALL) || MONEY.test(at.textContent));
  if (!part || !isSmall(part, SMALL) || !MONEY.test(part.textContent)) return [];
  const holders = [part, ...part.querySelectorAll("*")].filter(
    (at) => MONEY.test(at.textContent) && ![...at.children].some((child) => MONEY.test(child.textContent)),
  );
  const lineAround = (holder: Element): Element =>
    closest(holder, (at) => /\p{L}{4}/u.test(at.textContent) || at === part) ?? holder;
  const lines = holders
    .filter((at) => !contains(control, at))
    .map((at) => readableText(lineAround(at), MAX_LABEL))
    .filter((line) => MONEY.test(line));
  return [...new Set(lines)].slice(-MAX_AMOUNTS).map((line) => `Shown: ${clip(line, MAX_LABEL)}`);
}

/** What a form would send without showing it, for an approval that has no request to show. */
export function hiddenIn(form: HTMLFormElement): [name: string, value: string][] {
  return [...form.querySelectorAll<HTMLInputElement>("input[type=hidden]")].map(({ name, value }) => [name, value]);
}
