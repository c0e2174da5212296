// Which table, grid or list a caller means.

import { refusal } from "../../base/failure";
import type { ChosenTable, TableParams } from "../../base/wire.gen";
import { allElements, childElements, closest, contains, parentOf } from "../dom/dom";
import { isShown } from "../dom/visibility";
import { mention } from "../snapshot/describe";
import { sectionOf } from "../snapshot/view";
import { kindSelector, selectorsOf } from "../target/lasting";
import { matchesOf } from "../target/target";

export const TABLES = "table,[role=table],[role=grid],[role=treegrid]";
const AROUND =
  "nav,header,footer,aside,select,svg,pre,p,[role=navigation],[role^=menu],[role=tablist],[role=toolbar],[role=banner],[role=contentinfo],[contenteditable]";
const FIELDS = "input:not([type=checkbox],[type=hidden],[type=number]),textarea,select,[role=combobox]";
const MENUS = "[role=combobox],[aria-haspopup],[class*=dropdown],fieldset";
/** Shorter links side by side are a menu. */
const MIN_LINK = 20;
const MIN_ITEMS = 3;
/** Beyond this, more text does not make a list the page's main one. */
const MAX_ITEM_TEXT = 120;
/** Any table comes before a list. */
const TABLE_BONUS = 1e6;

export function isTable(element: Element): boolean {
  return element.matches(TABLES) && !element.matches("[role=presentation],[role=none]");
}

/** A grid's rows may stand in tables of their own, such as one for its header. */
function ownerOf(row: Element): Element | null {
  const nearest = closest(row, isTable);
  const outer = nearest?.matches("table:not([role])")
    ? closest(parentOf(nearest), (at) => isTable(at) || at.matches("td,[role$=cell]"))
    : null;
  return outer?.matches("[role=table],[role$=grid]") ? outer : nearest;
}

function isDrawn(element: Element): boolean {
  return (
    element.checkVisibility({ visibilityProperty: true }) ||
    (getComputedStyle(element).display === "contents" && childElements(element).some(isDrawn))
  );
}

/** The items that a selector names. A list that is there without any is empty. */
export function itemsMatching(selector: string): { list: Element | undefined; items: Element[] } {
  const items = matchesOf(selector).filter(isDrawn);
  const outer = /^(.+)>[^>\])]+$/.exec(selector)?.[1];
  return { list: items[0]?.parentElement ?? (outer ? matchesOf(outer)[0] : undefined), items };
}

/** How a routine can name it again, if anything lasting does. */
export function nameFor(table: Element): ChosenTable | undefined {
  const selector = selectorsOf(table).find(
    (one) =>
      /[#.[]/.test(one) &&
      !one.includes(":has(") &&
      [...document.querySelectorAll(one)].every((other) => other === table),
  );
  if (isTable(table)) return selector ? { selector } : undefined;
  const items = itemsOf(table);
  const [first = table] = items;
  const kind = items.every((item) => item.matches(kindSelector(first))) ? kindSelector(first) : first.localName;
  const rows = `${selector ?? kindSelector(table)} > ${kind}`;
  return selector || (table.classList.length > 0 && itemsMatching(rows).items.every((item) => items.includes(item)))
    ? { rows }
    : undefined;
}

export function rowsOf(table: Element): Element[] {
  const all =
    table instanceof HTMLTableElement
      ? [...table.rows]
      : [...allElements(table)].filter((at) => at.matches("tr,[role=row]") && ownerOf(at) === table);
  return all.filter(isDrawn);
}

/** The children that are built alike, if most are. */
export function itemsOf(list: Element): Element[] {
  const children = childElements(list).filter(
    (child) => !child.matches("script,style,template,hr,br") && isDrawn(child),
  );
  const kindOf = (child: Element): string =>
    `${child.localName} ${child.localName === "li" || child.role ? child.role : (child.classList[0] ?? "")}`;
  const groups = [...Map.groupBy(children, kindOf).values()].sort((a, b) => b.length - a.length);
  // Rows may be told apart by their first class, as "odd" and "even" are.
  const items =
    (groups[0]?.length ?? 0) * 3 >= children.length * 2
      ? groups[0]
      : children.filter(
          (child) =>
            child.localName === groups[0]?.[0]?.localName &&
            child.childElementCount === groups[0]?.[0]?.childElementCount,
        );
  return (
    items?.filter(
      (item) => item.textContent.trim() || item.shadowRoot || item.querySelector("img[alt]") || item.ariaBusy,
    ) ?? []
  );
}

function sizeOf(element: Element): number {
  if (isTable(element)) {
    const rows = element.querySelectorAll("tr,[role=row]");
    const isLayout =
      element.querySelector("td table tr + tr") !== null && element.querySelector(":scope > * > tr > th") === null;
    if (isLayout || ownerOf(element) !== element || !isShown(element)) return 0;
    const cells = Math.min(Math.max(...[...rows].slice(0, 3).map((row) => row.childElementCount), 1), 8);
    const count = Math.max(rows.length, Math.min(Number(element.ariaRowCount), 1000));
    return count > 1 || element.querySelector("th,[role=columnheader]") || element.shadowRoot
      ? TABLE_BONUS + count * cells
      : 0;
  }
  if (
    element.childElementCount < MIN_ITEMS ||
    element.closest(`${AROUND},${TABLES}`) ||
    element.matches("html,head,body,form,:is(form,fieldset) :not(ul,ol,[role=list])") ||
    getComputedStyle(element).display === "contents" ||
    !isShown(element)
  )
    return 0;
  const items = itemsOf(element).filter(
    (item) =>
      !item.matches("p,section,h1,h2,h3,h4,span,button") &&
      !(item.matches("a") && item.textContent.trim().length < MIN_LINK),
  );
  // The fields of a form, and the menus of a bar, are alike too.
  if (
    items.filter((item) => item.matches(MENUS) || [...item.querySelectorAll(FIELDS)].some(isShown)).length * 2 >=
    items.length
  )
    return 0;
  const lengths = items.map((item) => item.textContent.replace(/\s+/g, "").length).sort((a, b) => a - b);
  // A page's sections are alike too, but one of them has most of the text.
  return items.length < MIN_ITEMS
    ? 0
    : Math.min(items.length * Math.min(lengths[lengths.length >> 1] ?? 0, MAX_ITEM_TEXT), TABLE_BONUS - 1);
}

function ranked(roots: ParentNode[]): { element: Element; size: number }[] {
  const all = roots.flatMap((root) => [...(root instanceof Element ? [root] : []), ...allElements(root)]);
  const sized = (elements: Element[]): { element: Element; size: number }[] =>
    elements
      .map((element) => ({ element, size: sizeOf(element) }))
      .filter(({ size }) => size > 0)
      .sort((a, b) => b.size - a.size);
  const tables = sized(all.filter(isTable));
  return tables.length > 0 ? tables : sized(all);
}

function mainRoot(): ParentNode {
  return (
    [...document.querySelectorAll("dialog:modal,[aria-modal=true]")].findLast(
      (dialog) => isShown(dialog) && dialog.querySelector(TABLES),
    ) ?? document
  );
}

/** What outlasts a new page, and a table that is drawn anew: its kind, and which of that kind it is. */
export function placeOf(table: Element): string {
  const selector = isTable(table)
    ? TABLES
    : CSS.escape(table.localName) + (table.classList[0] ? `.${CSS.escape(table.classList[0])}` : ":not([class])");
  return JSON.stringify([selector, shownOf(selector).indexOf(table), location.origin]);
}

function shownOf(selector: string): Element[] {
  return [...allElements()].filter((at) => at.matches(selector) && at.checkVisibility());
}

function atPlace(place: string): Element | undefined {
  const [selector, index, origin] = JSON.parse(place) as [string, number, string];
  return origin === location.origin ? shownOf(selector)[index] : undefined;
}

/** How much this frame's main table holds, or 0. */
export function measureTables({ again, rows }: TableParams): number {
  if (rows) return Number(itemsMatching(rows).list !== undefined);
  const table = again ? atPlace(again) : undefined;
  return again ? (table ? Math.max(sizeOf(table), 1) : 0) : (ranked([mainRoot()])[0]?.size ?? 0);
}

export function findTable(subject: Element | undefined, again: string | undefined): { table: Element; others: number } {
  const table = again ? atPlace(again) : subject && meantBy(subject);
  if (table) return { table, others: 0 };
  const [main, ...others] = subject || again ? [] : ranked([mainRoot()]);
  if (main)
    return {
      table: main.element,
      others: others.filter(
        ({ element, size }) =>
          size > TABLE_BONUS && rowsOf(element).some((row) => row.querySelector("td,[role$=cell]")),
      ).length,
    };
  throw refusal(
    "not_found",
    `${subject ? mention(subject) : "The page"} has no table, grid or list.`,
    "Name the table, or what holds the rows.",
  );
}

function meantBy(subject: Element): Element | undefined {
  if (isTable(subject) || subject.matches("ul,ol,[role=list],[role=listbox],[role=feed],[role=tree]")) return subject;
  const [inner] = ranked([subject]);
  const outer = closest(subject, (at) => isTable(at) && sizeOf(at) > 0);
  if (inner && (!outer || inner.size > TABLE_BONUS)) return inner.element;
  const heading = subject.closest("h1,h2,h3,h4,h5,h6,[role=heading]");
  const below = heading && !outer ? ranked(sectionOf(heading))[0]?.element : undefined;
  // What is named may be a list of only a few rows, or a text in one of its rows.
  const short =
    itemsOf(subject).length > 0 && itemsOf(subject).every((item) => item.childElementCount > 0) && !heading
      ? subject
      : undefined;
  return (
    outer ??
    below ??
    short ??
    closest(subject, (at) => sizeOf(at) > 0 && itemsOf(at).some((item) => contains(item, subject))) ??
    undefined
  );
}
