// Where the page shows a text.

import { fold, occurrences } from "../../base/text";
import { allElements, childElements, eachChild, parentOf } from "../dom/dom";
import { readableText, SILENT_TAGS, showsText, visibilityOf } from "../dom/visibility";

const MAX_FOUND = 200;

/** The innermost elements that show the text. Letter case and the shapes of quotes are ignored. */
export function showingText(text: string, shownOnly = true, root: Element | null = document.body): Element[] {
  const wanted = fold(text);
  // Markup has no spaces between blocks, and may have any number elsewhere.
  const tight = wanted.replaceAll(" ", "");
  const holds = (content: string): boolean => fold(content).replaceAll(" ", "").includes(tight);
  const found: Element[] = [];
  const descend = (parent: Element | ShadowRoot): void => {
    const before = found.length;
    for (const child of childElements(parent))
      if (!SILENT_TAGS.has(child.localName) && holds(child.textContent)) descend(child);
    const element = parent instanceof ShadowRoot ? parent.host : parent;
    if (
      found.length === before &&
      found.length < MAX_FOUND &&
      (!shownOnly || fold(readableText(element, 20_000)).includes(wanted))
    )
      found.push(element);
  };
  if (!root || !wanted) return found;
  if (holds(root.textContent)) descend(root);
  if (found.length > 0) return found;
  const roots = new Set([...allElements(root)].map((element) => element.getRootNode()));
  for (const inner of roots) if (inner instanceof ShadowRoot && holds(inner.textContent)) descend(inner);
  return found;
}

/** Each place where a piece of text stands in an element. */
export function rangesOf(root: Element, piece: string): Range[] {
  const runs: { node: Text; start: number }[] = [];
  let text = "";
  const visit = (node: Node): void => {
    if (node instanceof Text) {
      runs.push({ node, start: text.length });
      text += node.data;
    } else if (node instanceof Element && !SILENT_TAGS.has(node.localName) && !visibilityOf(node).gone) {
      const isBlock = node.localName === "br" || !getComputedStyle(node).display.startsWith("inline");
      if (isBlock && !text.endsWith("\n")) text += "\n";
      if (!node.matches("textarea,select")) eachChild(node, visit);
      if (isBlock && !text.endsWith("\n")) text += "\n";
    }
  };
  visit(root);
  return occurrences(text, piece).flatMap(([start, end]) => {
    const first = runs.find((run) => run.start + run.node.length > start);
    const last = runs.findLast((run) => run.start < end);
    if (!first || !last || !showsText(visibilityOf(parentOf(first.node)))) return [];
    const range = document.createRange();
    range.setStart(first.node, Math.max(start - first.start, 0));
    range.setEnd(last.node, Math.min(end - last.start, last.node.length));
    return [range];
  });
}
