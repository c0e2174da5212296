// The selection in words.

import { quote } from "../../base/text";
import { focusedElement, parentOf, squeeze } from "./dom";
import { isSecret } from "./secrets";
import { showsText, visibilityOf } from "./visibility";

const BESIDE = 20;

/** Such as `"green" (bold, link)`. Empty if nothing is selected. */
export function describeSelection(): string {
  const field = focusedElement();
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const text = field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0);
    return text && !isSecret(field) && showsText(visibilityOf(field)) ? quote(text) : "";
  }
  const selection = getSelection();
  const text = selection?.rangeCount && !selection.isCollapsed ? squeeze(String(selection)) : "";
  return selection && text ? quote(text) + formatOf(selection.getRangeAt(0)) : "";
}

export function describeCaret(): string {
  const field = focusedElement();
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const { anchorNode, anchorOffset = 0 } = getSelection() ?? {};
  const [text, at] = isField ? [field.value, field.selectionStart ?? 0] : [anchorNode?.textContent ?? "", anchorOffset];
  return `the caret between ${quote(text.slice(Math.max(at - BESIDE, 0), at))} and ${quote(text.slice(at, at + BESIDE))}`;
}

function formatOf(range: Range): string {
  const walker = document.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  const formats: string[][] = [];
  for (let node: Node | null = walker.currentNode; node && formats.length < 50; node = walker.nextNode()) {
    if (!(node instanceof Text) || !range.intersectsNode(node)) continue;
    const part = node.data.slice(
      node === range.startContainer ? range.startOffset : 0,
      node === range.endContainer ? range.endOffset : undefined,
    );
    const parent = parentOf(node);
    if (parent && /\S/.test(part)) formats.push(formatsOf(parent));
  }
  const all = [...new Set(formats.flat())].map((name) =>
    formats.every((one) => one.includes(name)) ? name : `partly ${name}`,
  );
  return all.length > 0 ? ` (${all.join(", ")})` : "";
}

function formatsOf(element: Element): string[] {
  const { fontWeight, fontStyle, textDecorationLine } = getComputedStyle(element);
  const holds = {
    bold: Number(fontWeight) >= 600,
    italic: fontStyle !== "normal",
    underlined: !element.closest("a") && (textDecorationLine.includes("underline") || element.closest("u")),
    struck: textDecorationLine.includes("line-through") || element.closest("s,del,strike"),
    link: element.closest("a[href]"),
    code: element.closest("code"),
    heading: element.closest("h1,h2,h3,h4,h5,h6"),
    "in a list": element.closest("li")?.isContentEditable,
  };
  return Object.entries(holds).flatMap(([name, isHeld]) => (isHeld ? name : []));
}
