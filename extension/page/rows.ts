// Lists reuse their elements for other rows, so "Delete" is the same button only while its row is.

import { eachChild, parentOf, squeeze } from "./dom";

/** What a row said when a ref in it was handed out. */
export interface RowMark {
  key: string | null;
  chunks: string[];
}

const MAX_CHUNKS = 8;
const MAX_CLIMB = 8;
const MAX_SIBLINGS = 200;
const ROW_TAGS = new Set(["tr", "li", "article"]);
const ROW_ROLES = /^(row|listitem|article|treeitem)$/;
const NOT_ROW_TEXT = new Set(["button", "select", "textarea", "script", "style", "svg", "template"]);

/** Finds rows, remembering each for as long as the DOM stands still. */
export class Rows {
  private readonly marks = new Map<Element, RowMark>();

  /** The nearest row or card around the element that has text to tell it by. */
  around(element: Element): { row: Element; mark: RowMark } | undefined {
    let row: Element | null = element;
    for (let climbed = 0; row && row !== document.body && climbed < MAX_CLIMB; climbed++, row = parentOf(row)) {
      if (!isRow(row, row === element)) continue;
      const mark = this.marks.get(row) ?? markOf(row);
      this.marks.set(row, mark);
      if (mark.chunks.length > 0 || mark.key) return { row, mark };
    }
    return undefined;
  }

  /** Whether the element is still in the row that the mark describes. Prices and times may tick. */
  still(element: Element, before: RowMark): boolean {
    const now = this.around(element);
    if (!now || now.mark.key !== before.key) return false;
    const { chunks } = now.mark;
    if (before.chunks.every((chunk, at) => chunk === chunks[at])) return true;
    const column = identifyingColumn(now.row, chunks);
    const name = before.chunks[column];
    return name !== undefined && chunks[column] === name;
  }
}

function isRow(element: Element, isSubject: boolean): boolean {
  if (ROW_TAGS.has(element.localName) || ROW_ROLES.test(element.getAttribute("role") ?? "")) return true;
  if (isSubject || element.localName === "td") return false;
  return isTwin(element, element.previousElementSibling) || isTwin(element, element.nextElementSibling);
}

function isTwin(element: Element, other: Element | null): boolean {
  if (other?.localName !== element.localName) return false;
  if (element.classList.length > 0) return other.classList[0] === element.classList[0];
  return (
    other.firstElementChild?.localName === element.firstElementChild?.localName &&
    other.lastElementChild?.localName === element.lastElementChild?.localName
  );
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
    } else if (node instanceof Element && !NOT_ROW_TEXT.has(node.localName) && node.role !== "button") {
      if (node.getAttribute("contenteditable") === null) eachChild(node, visit);
    }
  };
  eachChild(row, visit);
  return found;
}

/** The first column whose text differs in every sibling row, preferring words to numbers. -1 if none. */
function identifyingColumn(row: Element, chunks: string[]): number {
  const siblings = [...(row.parentNode?.children ?? [])].filter((other) => other.localName === row.localName);
  const from = Math.max(0, siblings.indexOf(row) - MAX_SIBLINGS / 2);
  const table = siblings.slice(from, from + MAX_SIBLINGS).map((sibling) => markOf(sibling).chunks);
  const distinct = chunks.map((_, column) => new Set(table.map((cells) => cells[column])).size === table.length);
  const worded = chunks.findIndex((chunk, column) => distinct[column] && /\p{L}/u.test(chunk));
  return worded >= 0 ? worded : distinct.indexOf(true);
}
