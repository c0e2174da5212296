// Small operations on parsed HTML.

import type { HtmlElement, HtmlNode } from "../tabwire";

const VOID = ["br", "hr", "img", "col", "wbr"];

export function element(tag: string, ...children: HtmlNode[]): HtmlElement {
  return { tag, attrs: {}, children };
}

/** Replaces each element, innermost first, by what the function returns. */
export function rewrite(nodes: HtmlNode[], change: (node: HtmlElement) => HtmlNode | HtmlNode[]): HtmlNode[] {
  return nodes.flatMap((node) =>
    typeof node === "string" ? node : change({ ...node, children: rewrite(node.children, change) }),
  );
}

export function textsIn(nodes: HtmlNode[]): string[] {
  return nodes.flatMap((node) => (typeof node === "string" ? node : textsIn(node.children)));
}

export function textOf(node: HtmlNode): string {
  return textsIn([node]).join("").trim();
}

export function first(nodes: HtmlNode[], tag: string): HtmlElement | undefined {
  for (const node of nodes) {
    const found = typeof node === "string" ? undefined : node.tag === tag ? node : first(node.children, tag);
    if (found) return found;
  }
  return undefined;
}

/** Leaves out the first element of that kind. */
export function without(nodes: HtmlNode[], tag: string): HtmlNode[] {
  let count = 0;
  return rewrite(nodes, (node) => (node.tag === tag && count++ === 0 ? [] : node));
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function markupOf(nodes: HtmlNode[]): string {
  const one = (node: HtmlNode): string => {
    if (typeof node === "string") return escaped(node);
    const attrs = Object.entries(node.attrs).map(([name, value]) => ` ${name}="${escaped(value)}"`);
    return `<${node.tag}${attrs.join("")}>${VOID.includes(node.tag) ? "" : `${markupOf(node.children)}</${node.tag}>`}`;
  };
  return nodes.map(one).join("");
}
