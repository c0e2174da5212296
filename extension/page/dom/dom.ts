// The flat tree: the DOM as it is rendered, with shadow roots and slots in place.

import { quirks } from "#quirks";
import { untilYield } from "./memo";

let entersClosedRoots = true;

/** For reading on a page's behalf. A closed root may be another extension's. */
export function keepToOpenRoots(): void {
  entersClosedRoots = false;
}

/** The element's shadow root, open or closed. */
export function shadowOf(element: Element): ShadowRoot | null {
  if (element.shadowRoot || !entersClosedRoots) return element.shadowRoot;
  // Asking for a closed root is slow, and only these elements can have one.
  if (!SHADOW_HOSTS.has(element.localName) && !element.localName.includes("-")) return null;
  return element instanceof HTMLElement ? closedRootOf(element) : null;
}

const closedRootOf = untilYield((element: HTMLElement) => quirks.closedRootOf(element));

const SHADOW_HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

/** Calls visit for each rendered child, in order. */
export function eachChild(element: Element, visit: (child: Node) => void): void {
  if (element.localName === "slot") {
    const assigned = (element as HTMLSlotElement).assignedNodes();
    if (assigned.length > 0) {
      assigned.forEach(visit);
      return;
    }
  }
  const parent = shadowOf(element) ?? element;
  depth++;
  try {
    if (depth > MAX_DEPTH) eachUnwrapped(parent, visit);
    else for (let child = parent.firstChild; child; child = child.nextSibling) visit(child);
  } finally {
    depth--;
  }
}

/** More than a parser makes, and less than fills the stack. */
const MAX_DEPTH = 520;
let depth = 0;

/** Goes through plain wrappers without a call for each. A line break stands for their boxes. */
function eachUnwrapped(parent: Node, visit: (child: Node) => void): void {
  const left: Node[] = [...parent.childNodes].reverse();
  for (let node = left.pop(); node; node = left.pop()) {
    const isWrapper =
      node instanceof Element &&
      node.firstElementChild &&
      !node.matches("a,button,select,[role],[contenteditable]") &&
      node.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    if (isWrapper) left.push(new Text("\n"), ...[...node.childNodes].reverse(), new Text("\n"));
    else visit(node);
  }
}

/** The rendered parent. `assignedSlot` hides slots in closed roots, so those are searched. */
export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll("slot") ?? [];
  for (const slot of slots) if (slot.assignedNodes().includes(node)) return slot;
  return parent;
}

/** The nearest of the element and its rendered ancestors that passes the test. */
export function closest(element: Element | null, test: (candidate: Element) => boolean): Element | null {
  let at = element;
  while (at && !test(at)) at = parentOf(at);
  return at;
}

export function contains(outer: Element, inner: Element | null): boolean {
  return closest(inner, (at) => at === outer) !== null;
}

export function squeeze(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** The focused element of this document, inside shadow roots too. */
export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = shadowOf(inner)?.activeElement ?? null) focused = inner;
  return focused;
}

/** The topmost element at a point of the viewport, inside shadow roots too. */
export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (let root = hit && shadowOf(hit); root; root = hit && shadowOf(hit)) {
    // Slotted text belongs to the host, so what lies under it is asked for as well.
    const inner = root.elementsFromPoint(x, y).find((element) => element !== hit);
    if (!inner || inner.getRootNode() !== root) break;
    hit = inner;
  }
  return hit;
}

/** Every element of the document, inside shadow roots too. */
export function* allElements(root: ParentNode = document): Generator<Element> {
  for (const element of root.querySelectorAll("*")) {
    yield element;
    const shadow = shadowOf(element);
    if (shadow) yield* allElements(shadow);
  }
}

/** Whether it is the html or the body element. Asking the document is slow, so the tag comes first. */
export function isRoot(element: Element): boolean {
  return (
    /^(html|body|frameset|svg)$/.test(element.localName) &&
    (element === document.body || element === document.documentElement)
  );
}

export function isFrame(element: Element | null): element is HTMLIFrameElement {
  return element?.localName === "iframe" || element?.localName === "frame";
}

/** Whether the element has at most so many descendants. Costs no more than counting to the limit. */
export function isSmall(element: Element | null, limit: number): boolean {
  return element?.getElementsByTagName("*")[limit] === undefined;
}

/** Not `parent.children`: on a form, a field named "children" hides that. */
export function childElements(parent: ParentNode | null): Element[] {
  const found: Element[] = [];
  for (let child = parent?.firstElementChild; child; child = child.nextElementSibling) found.push(child);
  return found;
}

/** The element's rendered descendants, slotted ones too. */
export function renderedWithin(element: Element): Element[] {
  const found: Element[] = [];
  const visit = (node: Node): void => {
    if (!(node instanceof Element)) return;
    found.push(node);
    eachChild(node, visit);
  };
  eachChild(element, visit);
  return found;
}

/** Whether the element takes text through the EditContext API, as Monaco does. */
export function editContextOf(element: Element): { text: string } | undefined {
  return (element as { editContext?: { text: string } | null }).editContext ?? undefined;
}

export function embedsDocument(element: Element | null): boolean {
  return element?.matches("iframe,frame,object,embed") ?? false;
}
