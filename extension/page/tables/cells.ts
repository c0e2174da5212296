// What a row holds, column by column.

import { hasWords } from "../../base/text";
import { authorNameOf } from "../aria/name";
import { roleOf } from "../aria/role";
import { Contrast } from "../dom/contrast";
import { allElements, childElements, closest, eachChild, parentOf, squeeze } from "../dom/dom";
import { isShown, readableText } from "../dom/visibility";
import { iconOf } from "../snapshot/classes";
import { columnsOf } from "../snapshot/table";
import { kindOf, shownValue } from "../snapshot/values";

const CELLS = "td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";
const MAX_CELL = 10_000;
const MAX_COLUMNS = 1000;
/** The glyphs of icon fonts. */
const PRIVATE = /\p{Co}/gu;

export interface Row {
  /** By column number or, in a list, by where in an item the text stands. */
  cells: Map<string, string>;
  isHeader: boolean;
  /** It has one cell across the table, as a message or a group's title does. */
  isBanner: boolean;
  /** The number that the page has given it, if any. */
  index: number | undefined;
  top: number;
  element: Element;
}

/** Reads rows, sharing what it learns of colours while the DOM stands still. */
export class RowReader {
  private readonly contrast = new Contrast();

  /** A cell's text, or else what its icons and fields say. */
  textOf(cell: Element): string {
    const parts = cell.firstElementChild || cell.shadowRoot ? [cell, ...allElements(cell)] : [cell];
    const fields = parts.filter(
      (part) =>
        kindOf(part) &&
        !/editor|radios/.test(kindOf(part)) &&
        (part.checkVisibility() || (kindOf(part) === "toggle" && isShown(parentOf(part) ?? part))),
    );
    const text = squeeze(
      readableText(cell, MAX_CELL, this.contrast, (part) => fields.includes(part)).replace(PRIVATE, ""),
    );
    const values = fields
      .filter((field) => !fields.some((outer) => outer !== field && outer.contains(field)))
      .map(shownValue);
    const typed = fields.some((field) => !/toggle|radio/.test(kindOf(field)));
    if (text || values.length > 0) return squeeze([...(typed || !text ? values : []), text].join(" "));
    const names = parts
      .filter((part) => part.checkVisibility())
      .map((part) => squeeze(authorNameOf(part) || (part.getAttribute("data-tooltip-content") ?? "")));
    const hidden = squeeze(
      parts
        .filter((part) => part.matches(".sr-only,.visually-hidden"))
        .map((part) => part.textContent)
        .join(" "),
    ).slice(0, 40);
    const icon = parts.find(
      (part) => part !== cell && part.checkVisibility() && part.matches("svg,img,i,[class*=icon]"),
    );
    return (
      [...new Set(names.filter(hasWords))].join(" ") ||
      hidden ||
      (icon ? (iconOf(icon)[0]?.replace("icon=", "") ?? "(icon)") : "")
    );
  }

  ofTable(row: Element): Row {
    const own =
      row instanceof HTMLTableRowElement
        ? [...row.cells]
        : [...allElements(row)].filter(
            (at) => at.matches(CELLS) && closest(at, (outer) => outer.matches("tr,[role=row]")) === row,
          );
    const shown = (own.length > 0 ? own : childElements(row)).filter((cell) => cell.checkVisibility());
    const isHead = (cell: Element): boolean => cell.matches("th:not([scope^=row])") || roleOf(cell) === "columnheader";
    const isHeader =
      row.parentElement?.localName === "thead" ||
      (shown.some(isHead) &&
        shown.every((cell) => isHead(cell) || !cell.textContent.trim()) &&
        (shown.length > 1 ? shown.filter(isHead).length > 1 || !isHead(shown[0] ?? row) || shown.every(isHead) : true));
    const cells = new Map<string, string>();
    const spanned = columnsOf(row);
    let column = 0;
    let before = "";
    for (const cell of spanned ?? shown) {
      if (!spanned && cell?.ariaColIndex) column = Number(cell.ariaColIndex) - 1;
      const width = spanned || !cell ? 1 : Math.min(Number(cell.ariaColSpan) || 1, MAX_COLUMNS);
      // A header stands over each of its columns. A value is in the first alone, so that a sum stays right.
      before = cell ? (isHeader ? this.headingOf(cell) : this.textOf(cell)) : isHeader ? before : "";
      for (let part = 0; part < width && column < MAX_COLUMNS; part++)
        cells.set(String(column++), part === 0 || isHeader ? before : "");
    }
    const isBanner = shown.length === 1 && cells.size > 1 && (spanned?.filter(Boolean).length ?? 1) === 1;
    return {
      cells,
      isHeader,
      isBanner,
      ...placeOf(shown[0] ?? row, row.ariaRowIndex ?? row.getAttribute("data-index")),
    };
  }

  /** The buttons that sort and filter a column are no part of its name. */
  private headingOf(cell: Element): string {
    const text = readableText(cell, 200, this.contrast, (part) => kindOf(part) !== "" || part.ariaHidden === "true")
      .replace(PRIVATE, "")
      .replace(/\s*[▲▼△▽↑↓↕⇅▴▾]+\s*/g, " ")
      .trim();
    return text || (cell.querySelector("input,select,[role=checkbox]") ? authorNameOf(cell) : this.textOf(cell));
  }

  /** An item's columns are its blocks of text, each known by the way down to it. */
  ofList(item: Element): Row {
    const cells = new Map<string, string>();
    const visit = (element: Element, path: string): void => {
      const children = childElements(element).filter(
        (child) => child.checkVisibility() || getComputedStyle(child).display === "contents",
      );
      let hasOwnText = false;
      eachChild(element, (node) => {
        hasOwnText ||= node instanceof Text && hasWords(node.data);
      });
      if (
        !hasOwnText &&
        children.length > 0 &&
        !kindOf(element) &&
        !element.matches("svg,button,p,h1,h2,h3,h4,[role=img]")
      ) {
        for (const child of children) visit(child, `${path}>${child.localName}.${child.classList[0] ?? ""}`);
        return;
      }
      const text = this.textOf(element);
      let key = path;
      for (let again = 2; cells.has(key); again++) key = `${path}#${again}`;
      if (text && text !== "(icon)" && cells.size < MAX_COLUMNS) cells.set(key, text);
    };
    visit(item, "");
    return {
      cells,
      isHeader: false,
      isBanner: false,
      ...placeOf(item, item.ariaPosInSet ?? item.ariaRowIndex ?? item.getAttribute("data-index")),
    };
  }
}

function placeOf(element: Element, index: string | null): Pick<Row, "index" | "top" | "element"> {
  return {
    index: index && /^\d+$/.test(index) ? Number(index) : undefined,
    element,
    top: (element.checkVisibility() ? element : (element.firstElementChild ?? element)).getBoundingClientRect().top,
  };
}

/** A list has no header, so the classes of its parts name its columns. */
export function nameOfKey(key: string): string {
  const classes = key.split(">").map((step) => /\.([a-z][a-z_-]{1,30})(#\d+)?$/i.exec(step)?.[1]);
  return (
    classes.findLast((name) => name && !/^(tw-|ui$|svg$|(flex|grid|inline|block|col|row|muted|text)$)/.test(name)) ??
    "text"
  );
}
