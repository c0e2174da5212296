// What a person can read on the page, as plain HTML for the daemon to turn into text or Markdown.

import { hasWords } from "../../base/text";
import { KEPT_SPACE, KEPT_TAB, type Markup } from "../../base/wire.gen";
import { codeEditorOf, drawnText, isDrawnText, isForCode, isPartlyDrawn } from "../dom/code-editors";
import { Contrast } from "../dom/contrast";
import { isFrame, parentOf } from "../dom/dom";
import { isSecret, withoutKey } from "../dom/secrets";
import { drawsOnlyPart, hasUndrawnRows, isVirtualSpacer } from "../dom/virtual";
import {
  eachShownChild,
  look,
  readableText,
  SILENT_TAGS,
  showsText,
  type Visibility,
  visibilityOf,
} from "../dom/visibility";
import { badgeOf, isExponent, keepsSpaces, marked, markerOf, markOf, mayHaveBadges } from "./marks";
import { refOf } from "./refs";
import { Rows } from "./rows";
import { columnsOf } from "./table";
import { fieldValue, kindOf } from "./values";
import { refuseIfPDF, whereabouts } from "./view";

const MEANINGFUL =
  /^(h[1-6]|p|a|ul|ol|li|dl|dt|dd|table|thead|tbody|tr|td|th|caption|pre|code|blockquote|em|i|strong|b|main|article|nav|aside|header|footer|section|figure|figcaption)$/;
const TABLE_TAGS: Record<string, string> = {
  table: "table",
  grid: "table",
  treegrid: "table",
  row: "tr",
  cell: "td",
  gridcell: "td",
  columnheader: "th",
  rowheader: "th",
};
const MAX_LENGTH = 16_000_000;
/** A parser of HTML takes only so many levels. */
const MAX_DEPTH = 200;
const PARTIAL = "<p>(Only a part of this is drawn. Scroll it to read the rest.)</p>";

interface Context {
  sight: Visibility;
  depth: number;
  mark: string;
  /** The table tag that it is nearest in. */
  inTable: string;
  isPartial: boolean;
  isCode: boolean;
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}

/** White space that must outlast the conversion. The daemon makes plain spaces of it again. */
function spaced(text: string): string {
  return escaped(text)
    .replace(/^ | $| {2,}/gm, (run) => KEPT_SPACE.repeat(run.length))
    .replaceAll("\t", KEPT_TAB)
    .replaceAll("\n", "<br>");
}

/** A frame appears as <iframe ref="12">, for the background to fill in. */
export function markup(root: Element | null): Markup {
  refuseIfPDF();
  const contrast = new Contrast();
  const spanning = new Map<Element, string>();
  let html = "";
  let unseen = 0;

  const visit = (element: Element, outer: Context): void => {
    if (SILENT_TAGS.has(element.localName) || html.length > MAX_LENGTH) return;
    const style = getComputedStyle(element);
    const display = style.display;
    const sight = look(element, style, display, outer.sight);
    if (sight.gone) return;
    const isShown = showsText(sight);
    const code = element.matches("textarea,.native-edit-context") && codeEditorOf(element);
    if (code) html += `<pre>${escaped(drawnText(code))}</pre>${isPartlyDrawn(element) ? PARTIAL : ""}`;
    else if (isShown) html += leafOf(element);
    if (code || element.localName === "br" || isDrawnText(element)) return;
    const tag = tagOf(element, style, outer);
    const isPartial = isShown && !outer.isPartial && isPartlyThere(element, style);
    const context = {
      sight,
      depth: outer.depth + (tag ? 1 : 0),
      mark: outer.mark || markOf(element, style),
      inTable: /^t(able|[rdh])$/.test(tag) ? tag : outer.inTable,
      isPartial: outer.isPartial || isPartial,
      isCode: outer.isCode || tag === "pre",
    };
    const gap = display.startsWith("inline-") ? " " : "";
    const isFlattened = outer.depth >= MAX_DEPTH && tag !== "";
    html += gap + (isFlattened ? "<div></div>" : tag && `<${tag}${attributesOf(element, style)}>`);
    const columns = tag === "tr" && columnsOf(element);
    if (columns) for (const cell of columns) addCell(cell, element, context);
    else addContent(element, style, context);
    html += (isFlattened ? "<div></div>" : tag && `</${tag}>`) + gap + (isPartial ? PARTIAL : "");
  };

  const addCell = (cell: Element | undefined, row: Element, context: Context): void => {
    if (cell?.parentElement === row) visit(cell, context);
    else if (!cell) html += "<td></td>";
    else
      html += `<td>${spanning.get(cell) ?? spanning.set(cell, escaped(readableText(cell, 200, contrast))).get(cell)}</td>`;
  };

  const addContent = (element: Element, style: CSSStyleDeclaration, context: Context): void => {
    const isLegible = (): boolean => showsText(context.sight) && contrast.isLegible(element, style);
    const write = (text: string): void => {
      const isKept = /\s/.test(text) && style.whiteSpaceCollapse !== "collapse" && !context.isCode;
      if (!/\S/.test(text) || isLegible()) html += (isKept ? spaced : escaped)(marked(text, context.mark));
      else if (hasWords(text)) unseen++;
    };
    const hasBadges = mayHaveBadges(element);
    if (isExponent(element)) write("^");
    if (hasBadges) write(badgeOf(element, "::before"));
    eachShownChild(element, (child) => {
      if (child instanceof Element) visit(child, context);
      else if (child instanceof Text) write(withoutKey(child.data, element));
    });
    if (hasBadges) write(badgeOf(element, "::after"));
  };

  if (root)
    visit(root, {
      sight: visibilityOf(parentOf(root)),
      depth: 0,
      mark: "",
      inTable: "",
      isPartial: false,
      isCode: false,
    });
  return { ...whereabouts(), html, unseen };
}

function tagOf(element: Element, style: CSSStyleDeclaration, { inTable, isCode }: Context): string {
  const { display } = style;
  const name = element.localName;
  const byRole = TABLE_TAGS[element.getAttribute("role") ?? ""];
  const fits = byRole === "table" || inTable === (byRole === "tr" ? "table" : "tr");
  if (byRole && fits) return byRole;
  if (name === "pre" && isCode) return "div";
  if (MEANINGFUL.test(name)) return name;
  if (display === "block" && !isCode && !inTable && keepsSpaces(style) && isForCode(element)) return "pre";
  // Nothing else can stand between a table and its cells.
  return display.startsWith("inline") || display === "contents" || inTable === "table" || inTable === "tr" ? "" : "div";
}

function isPartlyThere(element: Element, style: CSSStyleDeclaration): boolean {
  if (element.hasAttribute("contenteditable")) return isPartlyDrawn(element);
  const scrolls = /auto|scroll/.test(style.overflowY) && !element.matches("html,body");
  return scrolls ? drawsOnlyPart(element) : isVirtualSpacer(element) || hasUndrawnRows(element);
}

function leafOf(element: Element): string {
  if (element.localName === "br" || element.localName === "hr") return `<${element.localName}>`;
  if (isFrame(element) && element.clientWidth * element.clientHeight > 4)
    return `<iframe ref="${refOf(element, new Rows())}">`;
  if (element instanceof HTMLImageElement && element.alt) {
    return `<img alt="${escaped(element.alt)}" src="${element.src.startsWith("http") ? escaped(element.src) : ""}">`;
  }
  if (!element.matches("input,select,textarea") || isSecret(element)) return "";
  if (/toggle|radio/.test(kindOf(element))) return fieldValue(element) === "true" ? " ☑ " : " ☐ ";
  return /text|select|direct/.test(kindOf(element)) ? ` ${spaced(fieldValue(element))} ` : "";
}

// Class and id are what tells an article from the furniture around it.
function attributesOf(element: Element, style: CSSStyleDeclaration): string {
  if (element instanceof HTMLAnchorElement)
    return /^(https?|mailto|file):/.test(element.href) ? ` href="${escaped(element.href)}"` : "";
  const marker = element.localName === "li" && markerOf(element, style);
  return ["class", "id", "role", "start"]
    .filter((name) => element.hasAttribute(name))
    .map((name) => ` ${name}="${escaped(element.getAttribute(name) ?? "")}"`)
    .concat(marker ? ` marker="${escaped(marker)}"` : [])
    .join("");
}
