// What changed since the agent last heard from this frame. A small page is compared whole. On a
// large one the cost follows the action: its surroundings, and the places that were mutated.

import { clip } from "../../base/text";
import type { Change, Line } from "../../base/wire.gen";
import { closest, contains, isSmall, parentOf, squeeze } from "../dom/dom";
import { takeRecords } from "../dom/mutations";
import { isShown } from "../dom/visibility";
import { flatten } from "./shape";
import { lastHidden, Walker } from "./walk";

const SMALL_PAGE = 2000;
const SURROUNDINGS = 300;
const MAX_PLACES = 20;
const REGION_LIMIT = 100_000;
const PLACE_LIMIT = 3000;
const FLOATING =
  "dialog,[popover],[role=dialog],[role=alertdialog],[role=alert],[role=status],[role=menu],[role=listbox]";

let regions: { root: Element; lines: Line[] }[] = [];

function linesOf(root: Element, limit: number): Line[] {
  if (!root.isConnected) return [];
  const walker = new Walker({ limit });
  return flatten(walker.walk([root]), walker.describer);
}

/** The agent has just read the page: all of these lines, or only a part of it. */
export function rememberPage(lines: Line[] | undefined): void {
  takeRecords();
  const root = document.documentElement;
  regions = lines && isSmall(root, SMALL_PAGE) ? [{ root, lines }] : [];
}

/** Notes how things stand around an element before it is acted on. */
export function rememberAround(element: Element | null): void {
  if (regions.some(({ root }) => root === document.documentElement || contains(root, element))) return;
  const root = isSmall(document.documentElement, SMALL_PAGE) ? document.documentElement : surroundingsOf(element);
  if (!root) return;
  regions = regions.filter((region) => !contains(root, region.root));
  regions.push({ root, lines: linesOf(root, REGION_LIMIT) });
}

function surroundingsOf(element: Element | null): Element | null {
  if (!element || !isSmall(element, SURROUNDINGS)) return null;
  return closest(element, (at) => !isSmall(parentOf(at) ?? document.documentElement, SURROUNDINGS));
}

/** Whether the page shows any text now that it did not before the action. */
export function hasNewWords(): boolean {
  return regions.some(({ root, lines }) => {
    const known = new Set(lines.map(({ name }) => name));
    return linesOf(root, REGION_LIMIT).some(({ name }) => name && !known.has(name));
  });
}

export function takeChanges(): Change[] {
  const elsewhere = takeRecords().filter(
    ({ target }) => !regions.some(({ root }) => contains(root, elementOf(target))),
  );
  const changes = regions.flatMap((region) => {
    const before = region.lines;
    region.lines = linesOf(region.root, REGION_LIMIT);
    return trimmed(before, region.lines);
  });
  const compared = regions.map(({ root }) => root);
  regions = regions.slice(-1).filter(({ root }) => root.isConnected && isSmall(root, SMALL_PAGE));
  return [...changes, ...mutatedPlaces(elsewhere, compared)];
}

/** Leaves out the equal lines at both ends, which on most pages is nearly all of them. */
function trimmed(before: Line[], after: Line[]): Change[] {
  const isSame = (a?: Line, b?: Line): boolean => JSON.stringify(a) === JSON.stringify(b);
  let [start, end] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && isSame(before[start], after[start])) start++;
  while (end < shorter - start && isSame(before.at(-1 - end), after.at(-1 - end))) end++;
  const change = { before: before.slice(start, before.length - end), after: after.slice(start, after.length - end) };
  return change.before.length + change.after.length > 0 ? [change] : [];
}

function mutatedPlaces(records: MutationRecord[], compared: Element[]): Change[] {
  const places = new Set<Element>();
  let removed = 0;
  for (const { type, target, addedNodes, removedNodes } of records) {
    const element = elementOf(target);
    if (!element?.isConnected) continue;
    if (type === "characterData") places.add(element);
    else if (type === "attributes" && wasRevealed(element)) places.add(element);
    for (const added of addedNodes) places.add(added instanceof Element ? added : element);
    for (const node of removedNodes) {
      if (node instanceof Element && !node.isConnected && !compared.includes(node) && squeeze(node.textContent))
        removed++;
    }
  }
  const outermost = [...places]
    .filter((place) => !closest(parentOf(place), (at) => places.has(at)))
    .slice(0, MAX_PLACES);
  const changes: Change[] = outermost.map((place) => ({ before: [], after: linesOf(place, PLACE_LIMIT) }));
  // What a removed element showed can no longer be judged, so it is only counted.
  if (removed > 0)
    changes.push({ before: [{ depth: 0, role: clip(`(${removed} elements elsewhere)`, 40) }], after: [] });
  return changes;
}

function wasRevealed(element: Element): boolean {
  const mayBeNews =
    lastHidden.has(element) || element.matches(FLOATING) || getComputedStyle(element).position === "fixed";
  if (!mayBeNews || !isShown(element)) return false;
  lastHidden.delete(element);
  return true;
}

function elementOf(node: Node): Element | null {
  if (node instanceof ShadowRoot) return node.host;
  return node instanceof Element ? node : parentOf(node);
}
