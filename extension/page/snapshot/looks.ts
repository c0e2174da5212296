// What an action has changed that no line of a snapshot shows: styles, the focus, the selection and scrolling.

import { quote } from "../../base/text";
import { closest, contains, focusedElement, isFrame, isSmall } from "../dom/dom";
import { pendingRecords } from "../dom/mutations";
import { describeSelection } from "../dom/selection";
import { isShown } from "../dom/visibility";
import { mention } from "./describe";

const LOOKS = /^(class|style|src|data-(state|theme|[\w-]*-theme)|d|fill|transform|points)$/;
/** These come with any pointer or focus. */
const PASSING = /hover|focus|ripple|wave|animat|transition|touched|dirty|pristine|mouse|keyboard/i;
const MAX_NAMED = 3;

interface Before {
  target: Element;
  focused: Element | null;
  selection: string;
  scrolled: [Element, number][];
  /** These were changing by themselves. */
  restless: Set<Node>;
}

let before: Before | undefined;

/** To be called once the action's first target is in view. */
export function rememberLooks(target: Element): void {
  const scrollers = [
    document.scrollingElement,
    closest(
      target,
      (at) => at.scrollHeight > at.clientHeight + 8 && /auto|scroll/.test(getComputedStyle(at).overflowY),
    ),
  ];
  before = {
    focused: focusedElement(),
    selection: describeSelection(),
    restless: new Set(pendingRecords().map((record) => record.target)),
    ...before,
    target,
    scrolled: scrollers.filter((at) => at !== null).map((at) => [at, at.scrollTop]),
  };
}

export function forgetLooks(): void {
  before = undefined;
}

/** To be called before the records are taken. The lesser changes are told only if no line has changed. */
export function changedLooks(): (isAllElseSame: boolean) => string[] {
  const [was, records] = [before, pendingRecords()];
  return (isAllElseSame) => {
    if (!was) return [];
    const { target } = was;
    const selection = describeSelection();
    const notes = selection && selection !== was.selection ? [`The selection is ${selection}.`] : [];
    if (!isAllElseSame) return notes;
    const focused = focusedElement();
    const isOnTarget =
      focused && (contains(focused, target) || (!target.matches("body,html") && contains(target, focused)));
    // In a grid the focus is the cursor.
    if (focused && focused !== was.focused && focused !== document.body && (!isOnTarget || focused.role === "gridcell"))
      notes.push(`The focus is on ${mention(focused)}.`);
    const [scroller] = was.scrolled.find(([at, top]) => Math.abs(at.scrollTop - top) > 1) ?? [];
    if (scroller) notes.push(`It has scrolled to y=${Math.round(scroller.scrollTop)}.`);
    const restyled = restyledBy(records, was);
    if (restyled.length > 0)
      notes.push(`Only looks have changed, as a screenshot would show: ${restyled.slice(0, MAX_NAMED).join(", ")}.`);
    else if (
      closest(
        target,
        (at) => !isSmall(at, 12) || at.localName === "canvas" || at.querySelector("canvas") !== null,
      )?.matches("canvas,:has(> canvas):not(body),:has(> * > canvas):not(body)")
    )
      notes.push("What a canvas shows is not compared. Take a screenshot.");
    return notes;
  };
}

function restyledBy(records: readonly MutationRecord[], { restless, target: aimed }: Before): string[] {
  const seen = new Map<Element, Set<string>>();
  const found = new Map<Element, string>();
  for (const { target, attributeName, oldValue, addedNodes } of records) {
    if (!(target instanceof Element) || !target.isConnected || (restless.has(target) && !contains(target, aimed)))
      continue;
    const isDrawing = (node: Node): boolean =>
      node instanceof Element &&
      node.isConnected &&
      !PASSING.test(node.getAttribute("class") ?? "") &&
      node.getBoundingClientRect().height > 1 &&
      isShown(node);
    if (!attributeName && [...addedNodes].some(isDrawing)) found.set(target, found.get(target) ?? "");
    const names = seen.get(target) ?? new Set();
    if (!attributeName || !LOOKS.test(attributeName) || isFrame(target) || names.has(attributeName)) continue;
    seen.set(target, names.add(attributeName));
    const now = target.getAttribute(attributeName) ?? "";
    const detail =
      attributeName === "class"
        ? classChange(oldValue ?? "", now)
        : now === (oldValue ?? "") || PASSING.test(target.getAttribute("class") ?? "")
          ? undefined
          : "";
    if (detail !== undefined && (isShown(target) || attributeName !== "class"))
      found.set(target, detail || (found.get(target) ?? ""));
  }
  const nearFirst = [...found].sort(([a], [b]) => Number(contains(aimed, b)) - Number(contains(aimed, a)));
  return nearFirst
    .slice(0, MAX_NAMED)
    .map(([element, detail]) => (element.matches("html,body") ? "the page" : mention(element)) + detail);
}

function classChange(old: string, now: string): string | undefined {
  const [had, has] = [new Set(old.split(/\s+/)), new Set(now.split(/\s+/))];
  const signed = (sign: string, names: Set<string>, others: Set<string>): string[] =>
    [...names]
      .filter((name) => name && !others.has(name) && !PASSING.test(name))
      .map((name) => sign + name.slice(0, 24));
  const change = [...signed("+", has, had), ...signed("-", had, has)];
  return change.length > 0 ? ` (class ${quote(change.slice(0, 3).join(" "))})` : undefined;
}
