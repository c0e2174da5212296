// What changed since the agent last heard from this frame. A small page is compared whole. On a
// large one the cost follows the action: its surroundings, and the places that were mutated.

import type { Change, Line } from "../../base/wire.gen";
import { isControl, roleOf } from "../aria/role";
import { closest, contains, isSmall, parentOf, squeeze } from "../dom/dom";
import { takeRecords } from "../dom/mutations";
import { isReadable, isShown, showsText, visibilityOf } from "../dom/visibility";
import { Describer } from "./describe";
import { flatten } from "./shape";
import { lastHidden, Walker } from "./walk";

const SMALL_PAGE = 2000;
const SURROUNDINGS = 300;
const SMALL_PLACE = 20;
const MAX_PLACES = 20;
const STATES = /^(disabled|checked|aria-(checked|selected|pressed|expanded|disabled|invalid|current|valuenow))$/;
const REGION_LIMIT = 100_000;
const PLACE_LIMIT = 3000;
const FLOATING =
  "dialog,[popover],[role=dialog],[role=alertdialog],[role=alert],[role=status],[role=menu],[role=listbox]";
const HIDING_STYLE = /display: *none|visibility: *hidden/;
const HIDING_CLASS = /hid(e|den)|d-none|invisible|filtered|collapsed/i;
const SHOWING_CLASS = /\b(show|shown|open|visible|expanded)\b/i;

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

/** The names and texts that the page shows now and did not before the action, and also the values. */
export function newWords(withValues = false): string[] {
  const wordsOf = (lines: Line[]): string[] =>
    lines.flatMap(({ name, value }) => (withValues ? [name ?? [], value ?? []].flat() : (name ?? [])));
  return regions.flatMap(({ root, lines }) => {
    const known = new Set(wordsOf(lines));
    return wordsOf(linesOf(root, REGION_LIMIT)).filter((words) => words && !known.has(words));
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
  const restated = new Set<Element>();
  const texts = new Set<Text>();
  let gone = 0;
  // Of a large element, only the text that is new is news.
  const addText = (node: Node, parent: Element): unknown =>
    isSmall(parent, SMALL_PLACE) ? places.add(parent) : node instanceof Text && texts.add(node);
  // Only an attribute's first record has its value from before the action.
  const changed = new Map<Element, string[]>();
  const isFirstChange = (element: Element, attribute: string): boolean => {
    const earlier = changed.get(element) ?? [];
    return !earlier.includes(attribute) && Boolean(changed.set(element, [...earlier, attribute]));
  };
  for (const { type, target, addedNodes, removedNodes, attributeName, oldValue } of records) {
    const element = elementOf(target);
    if (!element?.isConnected) continue;
    const select = element.closest("select");
    if (select && (!attributeName || element !== select)) {
      if (isShown(select) && !attributeName) restated.add(select);
      continue;
    }
    if (type === "characterData") addText(target, element);
    else if (
      attributeName &&
      isFirstChange(element, attributeName) &&
      element.getAttribute(attributeName) !== oldValue
    ) {
      const hiding = hidingBy(attributeName, element.getAttribute(attributeName)) - hidingBy(attributeName, oldValue);
      if (wasRevealed(element, hiding < 0)) places.add(element);
      else if (wasConcealed(element, hiding > 0)) gone++;
      else if (STATES.test(attributeName) && isControl(roleOf(element)) && isShown(element)) restated.add(element);
    }
    for (const added of addedNodes) {
      if (added instanceof Element) places.add(added);
      else if (/\S/.test(added.textContent ?? "")) addText(added, element);
    }
    for (const node of removedNodes) {
      if (node instanceof Element && !node.isConnected && !compared.includes(node) && squeeze(node.textContent)) gone++;
    }
  }
  const isOutermost = (node: Node): boolean => node.isConnected && !closest(parentOf(node), (at) => places.has(at));
  const outermost = [...places].filter(isOutermost);
  const describer = new Describer();
  const changes: Change[] = [
    ...outermost.slice(0, MAX_PLACES).map((place) => ({ before: [], after: linesOf(place, PLACE_LIMIT) })),
    ...[...texts]
      .filter((text) => isOutermost(text) && isReadable(text, describer.contrast))
      .slice(0, MAX_PLACES)
      .map((text) => ({ before: [], after: [{ depth: 0, name: squeeze(text.data) }] })),
    ...[...restated]
      .filter((control) => isOutermost(control) && !places.has(control))
      .slice(0, MAX_PLACES)
      .map((control) => {
        const line = describer.control(control, roleOf(control));
        return { before: [{ depth: 0, ref: line.ref }], after: [line] };
      }),
  ];
  if (outermost.length > MAX_PLACES)
    changes.push({ before: [], after: [{ depth: 0, role: `(${outermost.length - MAX_PLACES} more places)` }] });
  // What an element that has gone showed can no longer be judged, so it is only counted.
  if (gone > 0) changes.push({ before: [{ depth: 0, role: `(${gone} elements elsewhere)` }], after: [] });
  return changes;
}

/** How much an attribute's value looks as if it hid its element. How that looked before cannot be asked any more. */
function hidingBy(attribute: string, value: string | null): number {
  if (attribute === "hidden") return Number(value !== null);
  if (attribute === "style") return Number(HIDING_STYLE.test(value ?? ""));
  return attribute === "class" ? Number(HIDING_CLASS.test(value ?? "")) - Number(SHOWING_CLASS.test(value ?? "")) : 0;
}

function wasConcealed(element: Element, looksSo: boolean): boolean {
  const mayBeNews =
    element.matches(FLOATING) ||
    (looksSo && showsText(visibilityOf(parentOf(element))) && /\S/.test(element.textContent));
  if (lastHidden.has(element) || !mayBeNews || isShown(element)) return false;
  lastHidden.add(element);
  return true;
}

function wasRevealed(element: Element, looksSo: boolean): boolean {
  const mayBeNews =
    looksSo || lastHidden.has(element) || element.matches(FLOATING) || getComputedStyle(element).position === "fixed";
  if (!mayBeNews || !isShown(element)) return false;
  lastHidden.delete(element);
  return true;
}

function elementOf(node: Node): Element | null {
  if (node instanceof ShadowRoot) return node.host;
  return node instanceof Element ? node : parentOf(node);
}

/** The focus moves with nearly every action, and no reply lists that as a change of a line. */
export function isOnlyFocus({ before, after }: Change): boolean {
  const plain = (lines: Line[]): string =>
    JSON.stringify(
      lines.map(({ role, name, ref, value, error, options, states = [] }) => [
        role,
        name,
        ref,
        value,
        error,
        options,
        states.filter((state) => state !== "focused"),
      ]),
    );
  return plain(before) === plain(after);
}
