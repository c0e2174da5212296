// What a form is for, and what it would send.

import { kindMeantBy, meansSearch, type Risk } from "../../base/intent";
import { clip } from "../../base/text";
import { nameOf } from "../aria/name";
import { roleOf } from "../aria/role";
import { allElements, closest, isSmall } from "../dom/dom";
import { isSecret } from "../dom/secrets";
import { isShown, readableText } from "../dom/visibility";
import { hintsOf } from "../snapshot/describe";
import { Rows, textNodesOf } from "../snapshot/rows";
import { fieldValue, kindOf, shownValue } from "../snapshot/values";

export const MAX_LABEL = 80;
const MAX_FIELDS = 40;
const MAX_VALUE = 2000;
const MAX_CLIMB = 6;
const SMALL = 300;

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
    (at) => kindOf(at) !== "" && kindOf(at) !== "radios" && !at.parentElement?.isContentEditable,
  );
}

/** Nothing for a search. label is the submit button's. */
export function formRisk(
  form: HTMLFormElement,
  button: Element | null | undefined,
  label: string,
  action: string,
): Risk | undefined {
  const outside = form.getAttribute("id")
    ? [...allElements()].filter((at) => at.hasAttribute("form") && formOf(at) === form)
    : [];
  const fields = [...new Set([...fieldsIn(form), ...outside.filter(kindOf)])];
  const texts = fields.filter((field) => /text|editor/.test(kindOf(field)) && isShown(field));
  // A button without words of its own is called Submit.
  const meant = /^submit( query)?$/i.test(label) ? undefined : kindMeantBy(label);
  const isSearch = meansSearch(label) || (texts.length > 0 && texts.every(isSearchField)) || isSearchField(form);
  const isHarmless = isSearch || form.getAttribute("method") === "dialog";
  const onlySubmitsSearch = meant === "submit" && meansSearch(label) && /^submit/i.test(label);
  if (isHarmless && (!meant || onlySubmitsSearch) && !fields.some(isSecret)) return undefined;
  const takesCard = fields.some((field) =>
    /\bcc-|card.?n(um|o\b)|\bcv[cv]\b|\biban\b|卡[号號]/i.test(`${hintsOf(field)} ${nameFor(field)}`),
  );
  const to = URL.parse(button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "", form.baseURI);
  const where = to?.protocol.startsWith("http")
    ? ` to ${to.origin === origin ? "" : to.origin}${clip(to.pathname, 100)}`
    : "";
  return {
    kind: meant === "pay" || takesCard ? "pay" : "submit",
    action: `${action}, which submits a form${where}.`,
    ...contentsOf(fields),
  };
}

function contentsOf(fields: Element[]): Pick<Risk, "details" | "state"> {
  const filled = fields.filter((field) => !/^(|false)$/.test(fieldValue(field)));
  const details = filled.slice(0, MAX_FIELDS).map((field) => {
    const value = /toggle|radio/.test(kindOf(field)) ? "on" : shownValue(field);
    return `${clip(nameFor(field), 60)}: ${clip(value, MAX_VALUE)}`;
  });
  if (filled.length > MAX_FIELDS) details.push(`(and ${filled.length - MAX_FIELDS} more fields)`);
  return { details, state: JSON.stringify(fields.map(fieldValue)) };
}

/** What a control outside a form may act on: its row, and the nearest fields. */
export function contentsNear(control: Element): Pick<Risk, "details" | "state"> {
  const row = new Rows().around(control)?.row;
  const about =
    row &&
    textNodesOf(row)
      .map(({ data }) => data.trim())
      .filter(Boolean)
      .join(" ");
  let climbed = 0;
  const holdsText = (at: Element): boolean => fieldsIn(at).some((field) => /text|editor/.test(kindOf(field)));
  const group = closest(control, (at) => ++climbed > MAX_CLIMB || !isSmall(at, SMALL) || holdsText(at));
  const near = group && climbed <= MAX_CLIMB && isSmall(group, SMALL) ? fieldsIn(group) : [];
  const { details = [], state } = contentsOf(kindOf(control) && !near.includes(control) ? [control] : near);
  return { details: about ? [`In: ${clip(about, 200)}`, ...details] : details, state };
}
