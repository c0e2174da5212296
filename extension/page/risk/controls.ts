// What a control is for, by its words, its role and what holds it.

import { type Intent, kindMeantBy, meansReading, meansSearch } from "../../base/intent";
import { authorNameOf } from "../aria/name";
import { roleOf } from "../aria/role";
import { closest } from "../dom/dom";
import { readableText } from "../dom/visibility";
import { hintsOf } from "../snapshot/describe";
import { kindOf } from "../snapshot/values";
import { isFilled, isSearchField, labelOf } from "./context";

/** Longer text that is not a button's is prose. */
const MAX_LOOSE_WORDS = 4;
export const ONLY_CHOOSES =
  /^(option|combobox|listbox|textbox|searchbox|slider|spinbutton|(menuitem)?(checkbox|radio)|switch)$/;
const ONLY_SHOWS =
  "summary,[role=tab],[role=treeitem],[aria-expanded],[aria-haspopup]:not([aria-haspopup=false]),[rel~=next],[rel~=prev]";
const AGREES = /^\P{L}*(ok(ay)?|yes|continue|proceed|ja|oui|sí|да|[确確]\s?定|是|はい|확인)\P{L}*$/iu;
const WRITES = ["data-method", "data-turbo-method", "hx-put", "hx-patch", "hx-delete"];

/** Whether a field searches, filters or sorts, by its own words or those of what holds it. */
export function narrowsAList(control: Element, label: string): boolean {
  const isToggle = kindOf(control) === "toggle";
  if (kindOf(control) && !isToggle && (isSearchField(control) || meansReading(label, true))) return true;
  let climbed = 0;
  const isFilter = (at: Element): boolean =>
    at.matches("search,[role=search]") ||
    /(^|[\s_-])(filters?|facets?|sort)($|[\s_-])/i.test(`${at.getAttribute("class")} ${at.getAttribute("id")}`) ||
    meansSearch(at.matches("fieldset,[aria-label]") && at !== control ? authorNameOf(at) : "");
  return closest(control, (at) => ++climbed > 7 || isFilter(at)) !== null && climbed <= 7;
}

export function hasWriteAttribute(control: Element): boolean {
  return WRITES.some((name) => !/^get$/i.test(control.getAttribute(name) ?? "get"));
}

export function intentOfPress(control: Element, label: string, fields: Element[]): Intent {
  const role = roleOf(control);
  const isProse =
    !/^(button|menuitem)$/.test(role) && label.split(/\s+/).length > MAX_LOOSE_WORDS && readableText(control, 1) !== "";
  const meant = isProse ? undefined : kindMeantBy(label);
  const committing = meant === "pay" ? "pays" : "commits";
  if (hasWriteAttribute(control)) return committing;
  if (ONLY_CHOOSES.test(role) || control.matches(":read-write,[type=file]"))
    return narrowsAList(control, label) ? "reads" : "unknown";
  const isHeader =
    control.closest("thead,[role=columnheader],[aria-sort],th:not([scope=row])") !== null &&
    !control.closest("tr")?.querySelector("td");
  const hasInput = fields.some((field) => isFilled(field) && !isSearchField(field) && kindOf(field) !== "select");
  const isPageNumber =
    /^\d{1,4}$/.test(readableText(control, 9)) &&
    (control.localName === "a" || control.closest("nav,[class*=pagina i],[class*=pager i]") !== null);
  if (isHeader || isPageNumber || control.matches("summary,[role=tab]") || meansReading(label, hasInput))
    return "reads";
  if (control.matches(ONLY_SHOWS)) return meant ? "unknown" : "reads";
  // "Save…" only opens what saves.
  if (meant === "pay" || meant === "submit") return /(…|\.\.\.)$/.test(label) ? "unknown" : committing;
  if (AGREES.test(label) && control.closest("dialog,[role$=dialog]")) return "commits";
  return narrowsAList(control, label) ? "reads" : "unknown";
}

/** In a chat, Enter sends. In a document it begins a line. */
export function isMessageBox(field: Element): boolean {
  const words = `${labelOf(field)} ${hintsOf(field)} ${field.ariaPlaceholder} ${field.getAttribute("enterkeyhint")}`;
  if (/message|chat|reply|comment|prompt|\bask\b|\bsend\b|消息|訊息|[评評][论論]|回[复覆]|聊天/i.test(words))
    return true;
  let climbed = 0;
  const hasSendButton = (at: Element): boolean =>
    [...at.querySelectorAll("button,[role=button]")]
      .slice(0, 30)
      .some((button) => /\bsend\b|[发發傳]送|送[信出]/i.test(labelOf(button)));
  return closest(field, (at) => ++climbed > 6 || hasSendButton(at)) !== null && climbed <= 6;
}
