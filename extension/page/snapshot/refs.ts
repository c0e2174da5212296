// A ref stands for one element for as long as that element keeps its identity.

import { isHarmless } from "../../base/intent";
import { authorNameOf, hiddenNameOf, nameOf } from "../aria/name";
import { isControl, roleOf } from "../aria/role";
import { isSmall, squeeze } from "../dom/dom";
import { readableText } from "../dom/visibility";
import { isPane, type RowMark, Rows } from "./rows";

export interface Identity {
  ref: number;
  element: WeakRef<Element>;
  role: string;
  name: string;
  href: string | null;
  row: RowMark | undefined;
}

const byElement = new WeakMap<Element, Identity>();
const byRef = new Map<number, Identity>();
let pruneAt = 10_000;

/** The next free number. Refs are unique in a tab, so the background carries it from frame to frame. */
export const counter = { next: 1 };

/** The element's ref: the one it had, if it is still the same thing. */
export function refOf(
  element: Element,
  rows: Rows,
  role = roleOf(element),
  name = identityName(element, role),
): number {
  const href = role === "link" ? destinationOf(element) : null;
  const known = byElement.get(element);
  const same =
    known?.role === role &&
    isNamedAsBefore(element, known, name) &&
    known.href === href &&
    (!known.row || rows.still(element, known.row));
  // A link that leads somewhere is told apart by that, in whichever row it stands.
  const row = href ? undefined : rows.markFor(element, name);
  if (same) {
    Object.assign(known, { row, name });
    return known.ref;
  }
  const identity = { ref: counter.next++, element: new WeakRef(element), role, name, href, row };
  byElement.set(element, identity);
  byRef.set(identity.ref, identity);
  if (byRef.size > pruneAt) prune();
  return identity.ref;
}

export function identityOf(ref: number): Identity | undefined {
  return byRef.get(ref);
}

/** Why the ref no longer stands for its element, or nothing if it does. */
export function whyStale(identity: Identity): string | undefined {
  const element = identity.element.deref();
  if (!element?.isConnected) return "it was removed from the page";
  if (byElement.get(element) !== identity) return "the page has reused it for something else";
  if (identity.row && !new Rows().still(element, identity.row)) return "its row now shows something else";
  // A hidden element has no name to compare. It is checked again when it shows.
  if (!element.checkVisibility({ visibilityProperty: true })) return undefined;
  const role = roleOf(element);
  if (role !== identity.role) return "its role has changed";
  if (!isNamedAsBefore(element, identity, identityName(element, role))) return "its name has changed";
  if (role === "link" && destinationOf(element) !== identity.href) return "it now leads elsewhere";
  return undefined;
}

const MAX_COMPARED = 1000;
const COUNT = /(?<![\d.,$€£¥]\s?)\d{1,3}(?=\W*$|\s+\p{L}+\W*$)/u;

function isNamedAsBefore(element: Element, { role, name, row }: Identity, now: string): boolean {
  if (now === name) return true;
  if (!isControl(role)) return false;
  // It was first seen as one that shows on hover.
  if (hiddenNameOf(element, role) === name) return true;
  // "Cart (2)" stays the cart, but the number in "Delete 2" or "Page 2" says what it does.
  const stem = withoutCount(name);
  if (!/\p{L}/u.test(stem) || stem !== withoutCount(now) || !isHarmless(name) || !(COUNT.test(name) || COUNT.test(now)))
    return false;
  // In a list, its row tells it from the others.
  const others = ((row && new Rows().around(element)?.row) ?? (element.getRootNode() as ParentNode)).querySelectorAll(
    element.localName,
  );
  const isLike = (other: Element): boolean => other !== element && withoutCount(nameOf(other, role)) === stem;
  return others.length < MAX_COMPARED && ![...others].some(isLike);
}

function withoutCount(name: string): string {
  return name.replace(COUNT, "").replace(/s\b|[^\p{L}\d]/gu, "");
}

function identityName(element: Element, role: string): string {
  if (isControl(role) || role === "img" || role === "heading") return nameOf(element, role);
  const given = authorNameOf(element);
  if (given || role !== "" || element.childElementCount >= 4 || isPane(element)) return given;
  // Hidden parts, such as a column's sort order, come and go.
  const text = element.firstElementChild && isSmall(element, 30) ? readableText(element, 100) : "";
  return (text || squeeze(element.textContent)).slice(0, 100);
}

// Sites add tracking parameters to a link when it is hovered, so those do not count.
function destinationOf(link: Element): string | null {
  const href = link.getAttribute("href");
  if (!href || href === "#" || href.startsWith("javascript:")) return null;
  return href.includes("?") ? null : href;
}

function prune(): void {
  for (const [ref, identity] of byRef) {
    const element = identity.element.deref();
    if (!element || byElement.get(element) !== identity) byRef.delete(ref);
  }
  pruneAt = Math.max(10_000, byRef.size * 2);
}
