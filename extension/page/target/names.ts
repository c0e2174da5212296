// The elements that a name may mean.

import { isHarmless } from "../../base/intent";
import { fold, hasWholeWords } from "../../base/text";
import type { Places } from "../../base/wire.gen";
import { authorNameOf, hiddenNameOf, nameOf } from "../aria/name";
import { isControl, roleOf } from "../aria/role";
import { allElements, closest, contains, isSmall, parentOf } from "../dom/dom";
import { isShown, isShownOnHover, readableText } from "../dom/visibility";
import { frontOf, skinOf } from "../snapshot/backing";
import { askForListeners, clickabilityOf } from "../snapshot/clickable";
import { fieldOf, isDropdown, kindOf } from "../snapshot/values";
import { captionedBy } from "./captions";
import { showingText } from "./text";

/** The role that stands for any form field, when one is named by its label. */
const ANY_FIELD = "field";
/** A shortcut, a count or a hint, as in "Edit [e]" and "Inbox (3)". */
const ASIDE = /\s*[([][^()[\]]*[)\]]$/;

const MAX_CAPTION = 120;

const plain = (text: string): string => fold(text).replace(/(?<=.)[\s:*.]+$/, "");

export interface Matching {
  /** Only the matches that no other frame could better. */
  isExact?: boolean;
  /** Only whole names and whole texts, for a caller who does not look at the page. */
  strict?: Places;
}

/** The name without a count beside it, as in "Clear (2)" and a link's "Issues 3". The number in "Order 12" is none. */
export function lastingNameOf(element: Element, name: string): string {
  const [, stem = name, count = ""] = /^(.*\p{L}.*?)\s*(\(\d[\d,.k+]*\)|\b\d[\d,.k+]*)$/u.exec(name) ?? [];
  if (count.startsWith("(")) return stem;
  const isBadge = (part: Element): boolean => part.textContent.trim() === count && !part.matches("b,strong,em,i,code");
  const mayHaveBadge = count && /^(link|tab|treeitem|menuitem)$/.test(roleOf(element)) && isHarmless(name);
  return mayHaveBadge && [...element.querySelectorAll("*")].some(isBadge) ? stem : name;
}

/** The matches of each quality, the best first. */
export function* tiersOf(role: string, name: string, { isExact, strict }: Matching): Generator<Element[]> {
  const wanted = plain(name);
  const named = namedElements(role, wanted);
  const having = (test: (text: string, element: Element) => boolean, isThere = isInReach): Element[] => {
    const found = named
      .filter(({ element, text }) => test(text, element) && isThere(element))
      .map(({ element }) => element);
    return role === ANY_FIELD ? mainFields(found) : withoutWrappers(found);
  };
  const isSame = (text: string): boolean => text === wanted || wanted === "";
  const same = having(isSame);
  // "Save…" only opens the dialog that has "Save".
  const toTheLetter = same.filter((element) => fold(nameOf(element, roleOf(element))) === fold(name));
  yield role !== ANY_FIELD && toTheLetter.length > 0 ? toTheLetter : same;
  yield having((text, element) => plain(strict ? lastingNameOf(element, text) : text.replace(ASIDE, "")) === wanted);
  const texts = role && role !== ANY_FIELD ? [] : showingText(name);
  const whole = texts.filter((element) => plain(readableText(element, 1000)) === wanted);
  if (role === ANY_FIELD) {
    yield fieldsCaptioned(whole);
    yield having(isSame, isShownOnHover);
    if (isExact) return;
    yield fieldsByHint(name);
    if (strict) return yield having(isSame, isInRow);
    yield having((text) => text.startsWith(`${wanted} `));
    yield having((text) => hasWholeWords(text, wanted));
    yield fieldsCaptioned(texts.filter((element) => element.textContent.length < MAX_CAPTION));
    yield having(isSame, isInRow);
    return;
  }
  yield whole.filter(looksOperable);
  yield having(isSame, isShownOnHover);
  if (isExact) return;
  if (!strict) yield having((text) => hasWholeWords(text, wanted));
  yield whole;
  if (!strict) yield texts.filter((element) => hasWholeWords(fold(readableText(element, 20_000)), wanted));
  // A script may show it under the pointer.
  yield having(isSame, (element) => isInRow(element));
}

function namedElements(role: string, wanted: string): { element: Element; text: string }[] {
  const named = [];
  askForListeners();
  for (const element of allElements()) {
    const own = roleOf(element);
    const fits =
      role === ANY_FIELD
        ? (kindOf(element) !== "" && own !== "") || (isControl(own) && isDropdown(element))
        : role === "clickable" || role === "text"
          ? !isControl(own) && element.textContent.length < 200 && (role === "text" || isClickable(element))
          : role
            ? own === role
            : isControl(own) || element.hasAttribute("aria-label") || (hasTooltip(element) && looksOperable(element));
    if (!fits) continue;
    const isHidden = isControl(own) && !element.checkVisibility({ visibilityProperty: true });
    const given = isHidden
      ? hiddenNameOf(element, own)
      : isControl(own) || own === "heading"
        ? nameOf(element, own)
        : authorNameOf(element);
    const text = plain(given || (role && role !== ANY_FIELD && !isControl(own) ? readableText(element, 1000) : ""));
    if (text.includes(wanted)) named.push({ element, text });
  }
  return named;
}

function hasTooltip(element: Element): boolean {
  return (
    element.hasAttribute("title") || element.hasAttribute("alt") || element.firstElementChild?.localName === "title"
  );
}

function isClickable(element: Element): boolean {
  const parent = parentOf(element);
  return (
    clickabilityOf(element, getComputedStyle(element).cursor, parent ? getComputedStyle(parent).cursor : "") !== ""
  );
}

/** A listener on something large serves its parts, and says nothing of this one. */
function looksOperable(element: Element): boolean {
  const length = element.textContent.length;
  const isOwn = (at: Element): boolean => isSmall(at, 12) && at.textContent.length < 2 * length + 40;
  const outer = closest(
    element,
    (at) => !isOwn(at) || at instanceof HTMLLabelElement || isControl(roleOf(at)) || isClickable(at),
  );
  return getComputedStyle(element).cursor === "pointer" || (outer !== null && isOwn(outer));
}

/** A link in a menu item, or an icon in a button, has the name of what holds it. */
function withoutWrappers(found: Element[]): Element[] {
  if (found.length > 50) return found;
  const controls = found.filter((element) => isControl(roleOf(element)));
  const best = controls.length > 0 ? controls : found;
  return best.filter((outer) => !best.some((inner) => inner !== outer && contains(outer, inner)));
}

/** A widget, its hidden field, its search box and its list often share one label. */
function mainFields(named: Element[]): Element[] {
  let fields = [...new Set(named.map(fieldOf))];
  const prefer = (isMain: (field: Element) => boolean): void => {
    if (fields.some(isMain)) fields = fields.filter(isMain);
  };
  prefer((field) => roleOf(field) !== "listbox");
  prefer((field) => kindOf(field) !== "");
  prefer((field) => getComputedStyle(field).pointerEvents !== "none");
  prefer((field) => !fields.some((other) => other !== field && kindOf(other) === "choice" && contains(other, field)));
  return fields;
}

/** Pages hide real fields under a drawing of their own. */
function isInReach(element: Element): boolean {
  if (isShown(element)) return true;
  if (element instanceof HTMLSelectElement) return (frontOf(element) ?? skinOf(element)) !== undefined;
  return (
    element instanceof HTMLInputElement &&
    /checkbox|radio|file/.test(element.type) &&
    [...(element.labels ?? [])].some(isShown)
  );
}

function isInRow(hidden: Element): boolean {
  const holder = closest(hidden, isShown);
  return (
    holder !== null &&
    isSmall(holder, 60) &&
    !holder.matches("body,html,form") &&
    !hidden.closest("dialog,[role$=dialog],[role=menu]")
  );
}

function fieldsInReach(): Element[] {
  return [...allElements()].filter(
    (element) => kindOf(element) && !element.parentElement?.isContentEditable && isInReach(element),
  );
}

function fieldsCaptioned(texts: Element[]): Element[] {
  const fields = texts.length > 0 ? fieldsInReach() : [];
  // A widget's own search box is no second field.
  const outermost = fields.filter(
    (field) => !fields.some((other) => other !== field && kindOf(other) === "choice" && contains(other, field)),
  );
  return mainFields(texts.flatMap((text) => captionedBy(text, outermost) ?? []));
}

function fieldsByHint(label: string): Element[] {
  const isHinted = (field: Element): boolean =>
    ["placeholder", "name"].some((name) => fold(field.getAttribute(name) ?? "") === fold(label));
  return mainFields(fieldsInReach().filter(isHinted));
}
