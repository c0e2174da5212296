// How an element can be found again on another day. Every action asks, so this looks only at the element's own kind.

import { fold, hasWords } from "../../base/text";
import type { Found, Target } from "../../base/wire.gen";
import { authorNameOf, hiddenNameOf, nameOf } from "../aria/name";
import { isControl, roleOf } from "../aria/role";
import { Contrast } from "../dom/contrast";
import { closest, contains, isSmall, parentOf, squeeze } from "../dom/dom";
import { isReadable, isShown, readableText } from "../dom/visibility";
import { isDeclaredRow, Rows, textNodesOf } from "../snapshot/rows";
import { isList, kindOf } from "../snapshot/values";
import { lastingNameOf } from "./names";
import { columnOf, heldBy, TITLES } from "./within";

export type Description = Omit<Found, "given">;

const MAX_NAME = 200;
const MAX_COMPARED = 300;
const MAX_TITLES = 3;
/** Ids and classes that a build or a framework makes up, and classes that tell a state. */
const FLEETING =
  /\d{2}|\d$|[:«]|^(css|sc|jsx|ng|svelte|ember|react|radix|mui)[-_]|(^|-)(active|selected|open|hover|focus(ed)?|checked|disabled|current|visible|show)$/i;
const TELLING = ["data-testid", "data-test", "data-cy", "data-action", "name", "for"];
/** These say less than classes do, or may be one record's. */
const WEAKER = ["type", "href"];

export function describe(subject: Element, given: Target): Description {
  // A point, or a part of a button, means the button.
  const control = closest(subject, (at) => isControl(roleOf(at)));
  const element =
    control && (given.x !== undefined || !subject.textContent.trim()) && isSmall(control, 10) ? control : subject;
  const role = isControl(roleOf(element)) || authorNameOf(element) ? roleOf(element) : "";
  const whole = nameFor(element, role);
  const name = whole.length > MAX_NAME ? "" : whole;
  if (given.x !== undefined && !name && !role) return { isLost: true };
  const rows = new Rows();
  const lasting = lastingNameOf(element, name);
  const byName = name ? namesakesOf(element, role, name, lasting) : undefined;
  const nameAt = kindOfPlace(element);
  const isOnlyOne = lasting !== name && !byName?.lasting.some((other) => other.matches(nameAt));
  const place = byName && placeAmong(element, byName.same, rows);
  if (place) return { role, name, lasting: isOnlyOne ? lasting : undefined, nameAt, ...place };
  for (const selector of [selectorsOf(element), given.selector ?? []].flat()) {
    const others = [...(element.getRootNode() as ParentNode).querySelectorAll(selector)].filter(
      (other) => other !== element,
    );
    const there = element.matches(selector) && placeAmong(element, others.slice(0, MAX_COMPARED), rows);
    if (there) return { role, name, selector, ...there };
  }
  return { role, name, isLost: true };
}

function nameFor(element: Element, role: string): string {
  if (!role) return isSmall(element, 20) && !kindOf(element) ? readableText(element, MAX_NAME + 1) : "";
  if (!isControl(role)) return authorNameOf(element);
  return element.checkVisibility({ visibilityProperty: true }) ? nameOf(element, role) : hiddenNameOf(element, role);
}

function namesakesOf(
  element: Element,
  role: string,
  name: string,
  lasting: string,
): Record<"same" | "lasting", Element[]> {
  const kin = element.matches("button,input[type=submit],input[type=button],[role=button]")
    ? "button,input[type=submit],input[type=button],[role=button]"
    : CSS.escape(element.localName);
  const stem = fold(lasting);
  const label = element.getAttribute("aria-label");
  const ownText = element.textContent;
  // Without a role, the name is the text.
  const needsText = !role && ownText.trim() !== "";
  const mayBeSame = (other: Element): boolean => {
    const text = other.textContent;
    if (text.length >= 4 * MAX_NAME) return false;
    const isAlike = text.trim()
      ? text === ownText || (label !== null && other.ariaLabel === label) || text.toLowerCase().includes(stem)
      : !needsText;
    return isAlike && !contains(other, element) && !contains(element, other);
  };
  const found = { same: [] as Element[], lasting: [] as Element[] };
  let compared = 0;
  for (const other of (element.getRootNode() as ParentNode).querySelectorAll(kin)) {
    if (!mayBeSame(other) || (role && roleOf(other) !== role)) continue;
    if (compared++ === MAX_COMPARED) break;
    const its = nameFor(other, role);
    if (fold(lastingNameOf(other, its)) !== stem || !isMet(other, element)) continue;
    found.lasting.push(other);
    if (fold(its) === fold(name)) found.same.push(other);
  }
  return found;
}

/** Whether a search for the element would come upon the other one too. */
function isMet(other: Element, element: Element): boolean {
  const dialog = closest(element, (at) => at.matches("dialog:modal,[aria-modal=true]"));
  // A row's buttons may show only under the pointer.
  return (
    (!dialog || contains(dialog, other)) &&
    (isShown(other) || closest(other, isDeclaredRow)?.checkVisibility() === true)
  );
}

/** What must be said of the element's row or section. Nothing if that does not tell it from the others. */
function placeAmong(element: Element, all: Element[], rows: Rows): Pick<Found, "within" | "row" | "rowAt"> | undefined {
  const others = all.filter((other) => isMet(other, element));
  const around = rows.around(element)?.row;
  const contrast = new Contrast();
  const nodes = around && around !== element ? textNodesOf(around).filter((node) => isReadable(node, contrast)) : [];
  const label = nodes.find((node) => /\p{L}/u.test(node.data));
  const pieces = nodes.filter(
    (node) => !element.contains(node) && squeeze(node.data).length <= MAX_NAME && hasWords(node.data),
  );
  const row = pieces.map((node) => squeeze(node.data));
  // The only row of today may have company tomorrow. A link that is its row's title needs no more.
  const isOfRecord =
    around &&
    isDeclaredRow(around) &&
    !around.closest("nav,header,footer,[role^=menu],[role=tablist],[role=navigation]") &&
    !(label && element.contains(label));
  if (others.length === 0 && (!isOfRecord || row.length === 0)) return {};
  const theirs = others.map((other) => rows.around(other)?.mark.chunks.map(fold) ?? []);
  const tells = (texts: string[]): boolean =>
    texts.length > 0 && !theirs.some((chunks) => texts.every((text) => chunks.includes(fold(text))));
  const ranked = row.toSorted((a, b) => Number(isFleeting(a)) - Number(isFleeting(b)));
  const within = [...ranked.map((text) => [text]), ...ranked.map((_, at) => ranked.slice(0, at + 1))]
    .find(tells)
    ?.join(" | ");
  if (within && (isOfRecord || !kindOf(element).match(/text|select|direct|editor/)))
    return { within, row, rowAt: pieces.map(placeInRow) };
  // A picker without a name shows a text of its own.
  const own = kindOf(element) === "choice" ? [readableText(element, MAX_NAME, contrast, isList)].filter(Boolean) : [];
  const title = [...own, ...titlesOver(element)].find((text) => {
    const held = heldBy(text, [element, ...others], {});
    return held.length === 1 && held[0] === element;
  });
  return title || within ? { within: title ?? within, row: title ? [title] : row } : undefined;
}

/** A selector for the element's tag and first class. */
export function kindSelector(element: Element): string {
  const name = [...element.classList].find((one) => !FLEETING.test(one));
  return CSS.escape(element.localName) + (name ? `.${CSS.escape(name)}` : "");
}

function kindOfPlace(element: Element): string {
  const parent = element.parentElement;
  return `${parent && parent !== document.body ? `${kindSelector(parent)} > ` : ""}${kindSelector(element)}`;
}

function placeInRow({ parentElement: holder }: Text): string {
  const [cell, column] = [holder?.closest("td,th"), holder && columnOf(holder)];
  if (column) return `column ${column}`;
  if (!cell) return holder && !isDeclaredRow(holder) ? kindOfPlace(holder) : "";
  const cells = [...(cell.parentElement?.children ?? [])];
  return `tr > :nth-child(${cells.indexOf(cell) + 1}):nth-last-child(${cells.length - cells.indexOf(cell)})`;
}

/** Times, amounts and positions in a list say little about which record it is. */
function isFleeting(text: string): boolean {
  return !/\p{L}{2}/u.test(text) || /\b(ago|now|today|yesterday)\b|\d:\d\d/i.test(text);
}

/** The labels and headings of what holds the element, the nearest first. */
function titlesOver(element: Element): string[] {
  const titles: string[] = [];
  for (let at = parentOf(element); at && titles.length < MAX_TITLES; at = parentOf(at)) {
    const before = [...at.querySelectorAll(TITLES)].findLast(
      (title) => isShown(title) && title.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING,
    );
    for (const text of [at.ariaLabel, before && readableText(before, MAX_NAME)])
      if (text && text.length < MAX_NAME && !titles.includes(text)) titles.push(text);
  }
  return titles;
}

export function selectorsOf(element: Element): string[] {
  const own = (at: Element): string[] => {
    const tag = CSS.escape(at.localName);
    const classes = [...at.classList].filter((name) => !FLEETING.test(name)).map((name) => `.${CSS.escape(name)}`);
    const having = (name: string): string[] => {
      const value = at.getAttribute(name);
      return value && value.length < MAX_NAME && !(name === "href" && value.includes("?"))
        ? [`${tag}[${name}=${JSON.stringify(value)}]`]
        : [];
    };
    const id = at.id && !FLEETING.test(at.id) ? [`#${CSS.escape(at.id)}`] : [];
    const byClass = classes.length > 0 ? [tag + classes.slice(0, 4).join("")] : [];
    return [...id, ...TELLING.flatMap(having), ...byClass, ...WEAKER.flatMap(having)];
  };
  const [best = CSS.escape(element.localName)] = own(element);
  const icon = element.firstElementChild && own(element.firstElementChild)[0];
  const outer: string[] = [];
  for (let at = element.parentElement; at && at !== document.body && outer.length < 4; at = at.parentElement)
    outer.push(...own(at).slice(0, 1));
  return [
    ...own(element),
    ...(icon ? [`${best}:has(> ${icon})`] : []),
    ...outer.map((holder) => `${holder} ${best}`),
    best,
  ];
}
