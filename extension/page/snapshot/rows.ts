// Lists reuse their elements for other rows, so "Delete" is the same button only while its row is.

import { isHarmless } from "../../base/intent";
import { childElements, eachChild, parentOf, squeeze } from "../dom/dom";
import { untilYield } from "../dom/memo";
import { isSecret } from "../dom/secrets";

/** What a row said when a ref in it was handed out. */
export interface RowMark {
  key: string | null;
  chunks: string[];
  /** A card's heading, where that is enough to tell it by. */
  heading?: string;
  /** How the rows before and after it began, for a control that may outlast a change of its own row. */
  neighbours?: (string | undefined)[];
}

const MAX_CHUNKS = 8;
const MAX_CLIMB = 8;
const MAX_SIBLINGS = 200;
const ROW_TAGS = new Set(["tr", "li", "article"]);
const ROW_ROLES = /^(row|listitem|article|treeitem)$/;
const NOT_ROW_TEXT = new Set(["button", "select", "textarea", "script", "style", "svg", "template"]);

/** Prices, times and amounts, which change while a row stays the same thing. */
const TICKING =
  /[$€£¥]\s?[\d.,]+|(?<![\d.])\d[\d,]*[.:]\d[\d:]*(?![\d.])|\b\d[\d,]*\s?(%|[$€£]|(ms|s|m|h|d|[kmg]i?b|secs?|mins?|(second|minute|hour|day|week)s?)\b)/gi;
const COUNT = /\b\d{1,3}\b/g;
const WHOLE_LISTS = "table,[role=table],[role$=grid],th,[role=columnheader],[role=columnheader] *";
const TEXT_FIELDS =
  "input:not([type=checkbox],[type=radio],[type=button],[type=submit]),textarea,select,[role=combobox],[role=slider],[role=spinbutton]";

/** Finds rows, remembering each for as long as the DOM stands still. */
export class Rows {
  private readonly marks = new Map<Element, RowMark>();

  /** The nearest row or card around the element that has text to tell it by. */
  around(element: Element): { row: Element; mark: RowMark } | undefined {
    let row: Element | null = element;
    let isInToolbar = false;
    for (let climbed = 0; row && row !== document.body && climbed < MAX_CLIMB; climbed++, row = parentOf(row)) {
      isInToolbar ||= row.getAttribute("role") === "toolbar";
      if (!isDeclaredRow(row) && (row === element || isInToolbar || !isCard(row))) continue;
      let mark = this.mark(row);
      if (mark.chunks.length === 0 && element.localName === "button") mark = { ...mark, chunks: valuesIn(row) };
      if (mark.chunks.length > 0 || mark.key) return { row, mark };
    }
    return undefined;
  }

  /** What tells the element from others of its name. */
  markFor(element: Element, name: string): RowMark | undefined {
    if (element.matches(WHOLE_LISTS)) return undefined;
    const found = this.around(element);
    // The boxes of a form look like rows, and their text changes as they are filled in.
    if (found)
      return name && !isDeclaredRow(found.row) && element.matches(TEXT_FIELDS)
        ? undefined
        : {
            ...found.mark,
            heading: isHarmless(name) ? uniqueHeadingOf(found.row) : undefined,
            neighbours:
              name && isHarmless(name) && !element.matches("input,[role=checkbox]")
                ? this.neighboursOf(found.row)
                : undefined,
          };
    return element.localName === "button" ? markInGrid(element) : undefined;
  }

  /** Whether the element is still in the row that the mark describes. */
  still(element: Element, before: RowMark): boolean {
    const found = this.around(element);
    const now = found?.mark ?? markInGrid(element);
    if (!now) return before.key === null && !element.closest("tr,li,article,[role=row],[role=listitem]");
    if (now.key !== before.key) return false;
    if (found && before.heading && before.heading === uniqueHeadingOf(found.row)) return true;
    const gone = before.chunks.filter((chunk) => !now.chunks.includes(chunk));
    const added = now.chunks.filter((chunk) => !before.chunks.includes(chunk));
    if (gone.length === 0 || added.length === 0) return true;
    if (found && this.isUpdatedInPlace(found.row, before, gone, added)) return true;
    const label = before.chunks.findIndex((chunk) => /^\D*\p{L}\D*$/u.test(chunk) && now.chunks.includes(chunk));
    const isSameBut = (numbers: RegExp, chunk: string): boolean =>
      added.some((other) => other.replace(numbers, "#") === chunk.replace(numbers, "#"));
    return gone.every((chunk) => {
      const column = before.chunks.indexOf(chunk);
      // A bare amount may be all that tells two rows apart.
      if (isSameBut(TICKING, chunk)) return gone.length < before.chunks.length || /\p{L}{3}/u.test(chunk);
      if (label < 0 || label > column) return false;
      return isSameBut(COUNT, chunk) || (found !== undefined && this.isStatus(found.row, column, label));
    });
  }

  /** A list that reuses its rows moves them all along. One row that changes alone, and keeps what names it, is the same row. */
  private isUpdatedInPlace(
    row: Element,
    { chunks: [first = ""], neighbours }: RowMark,
    gone: string[],
    added: string[],
  ): boolean {
    const now = this.neighboursOf(row);
    if (!neighbours || now.every((text) => text === undefined) || now.some((text, at) => text !== neighbours[at]))
      return false;
    if (!gone.includes(first)) return /^\D*\p{L}\D*$/u.test(first) && !now.includes(first);
    return !isDeclaredRow(row) && [...gone, ...added].every((chunk) => /^-?\d{1,3}$/.test(chunk));
  }

  private neighboursOf(row: Element): (string | undefined)[] {
    return [row.previousElementSibling, row.nextElementSibling].map((other) =>
      other?.localName === row.localName ? this.mark(other).chunks[0] : undefined,
    );
  }

  /** Whether a column repeats a few values, in rows that another column tells apart. */
  private isStatus(row: Element, column: number, label: number): boolean {
    const siblings = childElements(row.parentNode).filter((other) => other.localName === row.localName);
    const from = Math.max(0, siblings.indexOf(row) - MAX_SIBLINGS / 2);
    const table = siblings.slice(from, from + MAX_SIBLINGS).map((sibling) => this.mark(sibling).chunks);
    const variety = (at: number): number => new Set(table.map((cells) => cells[at])).size;
    return variety(label) === table.length && variety(column) < table.length;
  }

  private mark(row: Element): RowMark {
    const mark = this.marks.get(row) ?? markOf(row);
    this.marks.set(row, mark);
    return mark;
  }
}

const isCard = untilYield((element: Element): boolean => hasTwin(element) && !isPane(element));

const uniqueHeadingOf = untilYield((card: Element): string | undefined => {
  const own = headingOf(card);
  return own && !childElements(card.parentNode).some((other) => other !== card && headingOf(other) === own)
    ? own
    : undefined;
});

const headingOf = untilYield((card: Element): string =>
  squeeze(card.querySelector("h1,h2,h3,h4,[role=heading]")?.textContent ?? ""),
);

export function isDeclaredRow(element: Element): boolean {
  return ROW_TAGS.has(element.localName) || ROW_ROLES.test(element.getAttribute("role") ?? "");
}

/** A part of an app, which stays what it is whatever it shows. */
export function isPane(element: Element): boolean {
  if (element.matches("main,dialog,[role=tabpanel],[role=main],[role=dialog],[role=log]")) return true;
  return /auto|scroll/.test(getComputedStyle(element).overflowY) && element.clientHeight > 40;
}

export function hasTwin(element: Element): boolean {
  if (element.localName === "td") return false;
  return isTwin(element, element.previousElementSibling) || isTwin(element, element.nextElementSibling);
}

function isTwin(element: Element, other: Element | null): boolean {
  if (other?.localName !== element.localName) return false;
  const classes = [...element.classList];
  if (classes.length > 0 && other.classList[0] === classes[0]) return true;
  return (
    (classes.length === 0 ||
      (classes.some((name) => other.classList.contains(name)) && element.childElementCount > 1)) &&
    other.firstElementChild?.localName === element.firstElementChild?.localName &&
    other.lastElementChild?.localName === element.lastElementChild?.localName
  );
}

/** In a CSS grid the cells of all rows are siblings, so a button's row is what lies between it and its like. */
function markInGrid(button: Element): RowMark | undefined {
  const cellsUpToLike = (step: "previousElementSibling" | "nextElementSibling"): [cells: Element[], met: boolean] => {
    const cells: Element[] = [];
    for (let at = button[step]; at && cells.length < MAX_CHUNKS; at = at[step]) {
      if (at.localName === "button" && at.textContent === button.textContent) return [cells, true];
      cells.push(at);
    }
    return [cells, false];
  };
  const [cells, met] = cellsUpToLike("previousElementSibling");
  if (!met && !cellsUpToLike("nextElementSibling")[1]) return undefined;
  const texts = cells.filter((cell) => !NOT_ROW_TEXT.has(cell.localName)).flatMap((cell) => markOf(cell).chunks);
  const chunks = texts.filter((text) => /\p{L}/u.test(text));
  return chunks.length > 0 ? { key: null, chunks } : undefined;
}

function valuesIn(row: Element): string[] {
  const fields = [...row.querySelectorAll<HTMLInputElement>("input:read-write")].slice(0, MAX_CHUNKS);
  return fields.filter((field) => field.value && !isSecret(field)).map((field) => field.value);
}

function markOf(row: Element): RowMark {
  return {
    key: row.getAttribute("data-id") ?? row.getAttribute("data-key") ?? row.getAttribute("data-row-key"),
    chunks: textNodesOf(row).map((node) => squeeze(node.data)),
  };
}

/** The row's first pieces of text, apart from its controls' own. */
export function textNodesOf(row: Element): Text[] {
  const found: Text[] = [];
  const visit = (node: Node): void => {
    if (found.length >= MAX_CHUNKS) return;
    if (node instanceof Text) {
      if (/\S/.test(node.data)) found.push(node);
    } else if (
      node instanceof Element &&
      !NOT_ROW_TEXT.has(node.localName) &&
      !/^(button|combobox|listbox|menu)$/.test(node.getAttribute("role") ?? "")
    ) {
      if (!node.hasAttribute("contenteditable") && !node.hasAttribute("aria-live")) eachChild(node, visit);
    }
  };
  eachChild(row, visit);
  return found;
}
