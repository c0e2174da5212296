// What a person can read on the page, as plain HTML for the daemon to turn into text or Markdown.

import { hasWords } from "../../base/text";
import type { Markup } from "../../base/wire.gen";
import { Contrast } from "../dom/contrast";
import { isFrame, parentOf } from "../dom/dom";
import { isSecret } from "../dom/secrets";
import { eachShownChild, look, SILENT_TAGS, showsText, type Visibility, visibilityOf } from "../dom/visibility";
import { refOf } from "./refs";
import { Rows } from "./rows";
import { fieldValue, kindOf } from "./values";
import { whereabouts } from "./view";

const MEANINGFUL =
  /^(h[1-6]|p|a|ul|ol|li|dl|dt|dd|table|thead|tbody|tr|td|th|caption|pre|code|blockquote|em|i|strong|b|del|s|main|article|nav|aside|header|footer|section|figure|figcaption)$/;
const MAX_LENGTH = 16_000_000;

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}

/** A frame appears as <iframe ref="12">, for the background to fill in. */
export function markup(root: Element): Markup {
  const contrast = new Contrast();
  let html = "";
  let unseen = 0;
  const visit = (element: Element, outer: Visibility): void => {
    const name = element.localName;
    if (SILENT_TAGS.has(name) || html.length > MAX_LENGTH) return;
    const style = getComputedStyle(element);
    const display = style.display;
    const sight = look(element, style, display, outer);
    if (sight.gone) return;
    if (showsText(sight)) html += leafOf(element);
    const tag = MEANINGFUL.test(name) ? name : display.startsWith("inline") || display === "contents" ? "" : "div";
    const gap = display.startsWith("inline-") ? " " : "";
    html += gap + (tag ? `<${tag}${attributesOf(element)}>` : "");
    eachShownChild(element, (child) => {
      if (child instanceof Element) visit(child, sight);
      if (!(child instanceof Text)) return;
      if (!/\S/.test(child.data) || (showsText(sight) && contrast.isLegible(element, style)))
        html += escaped(child.data);
      else if (hasWords(child.data)) unseen++;
    });
    html += (tag ? `</${tag}>` : "") + gap;
  };
  visit(root, visibilityOf(parentOf(root)));
  return { ...whereabouts(), html, unseen };
}

function leafOf(element: Element): string {
  if (element.localName === "br" || element.localName === "hr") return `<${element.localName}>`;
  if (isFrame(element) && element.clientWidth * element.clientHeight > 4)
    return `<iframe ref="${refOf(element, new Rows())}">`;
  if (element instanceof HTMLImageElement && element.alt) {
    return `<img alt="${escaped(element.alt)}" src="${element.src.startsWith("http") ? escaped(element.src) : ""}">`;
  }
  const showsValue =
    element.matches("input,select,textarea") && /text|select|direct/.test(kindOf(element)) && !isSecret(element);
  return showsValue ? ` ${escaped(fieldValue(element))} ` : "";
}

// Class and id are what tells an article from the furniture around it.
function attributesOf(element: Element): string {
  if (element instanceof HTMLAnchorElement)
    return /^(https?|mailto|file):/.test(element.href) ? ` href="${escaped(element.href)}"` : "";
  return ["class", "id", "role", "colspan", "rowspan", "start"]
    .filter((name) => element.hasAttribute(name))
    .map((name) => ` ${name}="${escaped(element.getAttribute(name) ?? "")}"`)
    .join("");
}
