// A row of a table as one line, with each cell in its own column.

import { clip } from "../../base/text";
import { untilYield } from "../dom/memo";
import { holdsControls, type Item, isText } from "./item";

export const CELL = /^(cell|gridcell|columnheader|rowheader)$/;
const MAX_CELL_ITEMS = 8;
const MAX_COLUMNS = 100;
const MAX_REPEATED = 40;

/**
 * A row's columns. A cell that spans rows is in each of them, and one that spans columns is followed by gaps.
 * Nothing for a row of a table without spans.
 */
export function columnsOf(row: Element): (Element | undefined)[] | undefined {
  const table = row instanceof HTMLTableRowElement ? row.closest("table") : null;
  return table ? gridOf(table).get(row) : undefined;
}

const gridOf = untilYield((table: HTMLTableElement) => {
  const grid = new Map<Element, (Element | undefined)[]>();
  if (!table.querySelector(':scope > * > tr > :is([colspan]:not([colspan="1"]), [rowspan]:not([rowspan="1"]))'))
    return grid;
  let above: ({ cell?: Element; left: number } | undefined)[] = [];
  for (const row of table.rows) {
    if (!row.previousElementSibling) above = [];
    const slots = above.map((slot) => (slot && slot.left > 1 ? { ...slot, left: slot.left - 1 } : undefined));
    let at = 0;
    for (const cell of [...row.cells].filter((one) => one.checkVisibility())) {
      while (slots[at]) at++;
      const width = Math.max(Math.min(cell.colSpan, MAX_COLUMNS - at), 1);
      for (let part = 0; part < width; part++)
        slots[at++] = { cell: part === 0 ? cell : undefined, left: cell.rowSpan || Infinity };
    }
    grid.set(
      row,
      Array.from(slots, (slot) => slot?.cell),
    );
    above = slots;
  }
  return grid;
});

/** The text of the cells that reach into later rows. */
const spanning = new WeakMap<Element, string>();

/** A row of data is one line, with its controls under it. A row that only lays things out is none. */
export function arrangeRow(row: Item): Item[] {
  // Handles that resize the columns stand between the cells.
  const cells = row.children.filter(({ line }) => line.name || !line.states?.includes("icon=resize"));
  const partsOf = (cell: Item): Item[] => (CELL.test(cell.line.role ?? "") ? cell.children : [cell]);
  const isFlat = (part: Item): boolean =>
    part.children.every((child) => child.children.length === 0) && part.line.role !== "table";
  if (!cells.every((cell) => partsOf(cell).length <= MAX_CELL_ITEMS && partsOf(cell).every(isFlat)))
    return cells.flatMap(partsOf);
  const isHeader =
    cells.some((cell) => cell.line.role === "columnheader") &&
    cells.every((cell) => cell.line.role === "columnheader" || cell.children.length === 0);
  const texts = cells.map((cell) => textOf(cell, partsOf(cell), isHeader));
  row.children = cells.flatMap((cell, at) => {
    const parts = partsOf(cell).flatMap((part) => (isText(part) ? part.children : [part]));
    // A cell has a line of its own if it is operated, or has a state that its controls do not show.
    const isOwn =
      CELL.test(cell.line.role ?? "") &&
      (cell.line.states
        ? !parts.some((part) => part.line.states) && !row.line.states
        : cell.wantsRef && parts.length === 0);
    return isOwn
      ? [{ ...cell, line: { ...cell.line, name: texts[at] }, children: [], wantsRef: true }, ...parts]
      : parts;
  });
  const hasText = cells.some((cell) => partsOf(cell).some(isText));
  if (!row.wantsRef && !hasText && !(isHeader && texts.some(Boolean)) && !row.line.states) return row.children;
  const columns = inColumns(row.element, cells, texts);
  while (columns.at(-1) === "") columns.pop();
  row.line.name = columns.join(" | ");
  if (isHeader) row.line.states = ["header", ...(row.line.states ?? [])];
  row.wantsRef ||= holdsControls(row.children);
  return [row];
}

function textOf(cell: Item, parts: Item[], isHeader: boolean): string {
  const isWords = ({ line: { role = "" } }: Item): boolean =>
    /^(|link|clickable|heading|status)$/.test(role) || (isHeader && role === "button");
  const words = parts.filter(isWords);
  const shown = words.length > 0 ? words : parts.filter(({ line }) => line.role === "img");
  const order = /^(a|de)scending$/.exec(cell.element.ariaSort ?? "");
  const text = shown
    .map(({ line }) => line.name)
    .join(" ")
    .replaceAll("|", "¦");
  return text + (order ? ` (sorted ${order[0]})` : "");
}

function inColumns(row: Element, cells: Item[], texts: string[]): string[] {
  const own = new Map(cells.map(({ element }, at) => [element, texts[at] ?? ""]));
  const columns = columnsOf(row);
  if (!columns || !cells.every(({ element }) => columns.includes(element))) return texts;
  for (const [cell, text] of own) if (cell.hasAttribute("rowspan")) spanning.set(cell, clip(text, MAX_REPEATED));
  return columns.map((cell) => (cell ? (own.get(cell) ?? spanning.get(cell) ?? "") : ""));
}
