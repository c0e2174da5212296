// The page can change between aiming and pressing. The guard watches the press arrive, and keeps
// it from whatever else it would hit.

import { quirks } from "#quirks";
import type { Point } from "../../base/wire.gen";
import { contains, elementAt, embedsDocument, focusedElement, shadowOf } from "../dom/dom";
import { mutations } from "../dom/mutations";
import { coveredBy, type Miss, reaches } from "./aim";
import { announceFocus } from "./focus";

export interface Verdict {
  /** Whether the pointer came to the point. */
  arrived: boolean;
  /**
   * A press is "hidden" if the page got it and kept it from the guard, "absent" if the browser has
   * not given it to this frame, and "unknown" if nothing shows either.
   */
  press: "seen" | "hidden" | "absent" | "unknown";
  /** Why the input did not operate the element. Nothing else was operated either. */
  miss?: Miss;
}

const EVENTS = [
  "pointermove",
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
/** The person's own clicks must never be caught by a guard that was left behind. */
const LIFETIME_MS = 3000;

let verdict: Verdict = { arrived: false, press: "unknown" };
let armed: AbortController | undefined;
let unseenPress = (): Verdict["press"] => "unknown";

/** Without an element, any press in this frame is a miss: it was meant for a frame inside it. */
export function arm(element: Element | undefined, point: Point): void {
  armed?.abort();
  armed = new AbortController();
  verdict = { arrived: false, press: "unknown" };
  const expires = performance.now() + LIFETIME_MS;
  let changesAtPress = 0;
  // An icon that :hover swaps has no size until its picture has loaded. The page has done nothing about the press.
  const hasMovedByStyle = (pressed: Element, release: Event): boolean =>
    mutations.count === changesAtPress &&
    release.target instanceof Element &&
    contains(release.target, pressed) &&
    release.target !== pressed &&
    !release.target.hasPointerCapture((release as PointerEvent).pointerId) &&
    pressed.getRootNode() === document &&
    !reaches(pressed, release.target);
  const watch = (event: Event): void => {
    if (!(event instanceof MouseEvent) || !event.isTrusted || event.timeStamp > expires) return;
    if (Math.abs(event.clientX - point.x) > 3 || Math.abs(event.clientY - point.y) > 3) return;
    verdict.arrived = true;
    if (event.type === "pointermove") return;
    // The press has moved the focus, and a field must have committed before the click is handled.
    if (event.type === "pointerup") announceFocus();
    // A release without its press clicks nothing.
    if (verdict.press !== "seen" && event.type.endsWith("up")) return;
    if (verdict.press !== "seen") [verdict.miss, changesAtPress] = [missAt(element, point, event), mutations.count];
    else if (
      event.type === "pointerup" &&
      element &&
      (hasSlippedAway(element, point) || hasMovedByStyle(element, event))
    )
      verdict.miss ??= { miss: "movedWhilePressed" };
    verdict.press = "seen";
    if (!verdict.miss) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of EVENTS) addEventListener(type, watch, { capture: true, signal: armed.signal });
  // No listener can keep an event out of the browser's own count, or the pointer off an element.
  const presses = countPresses();
  unseenPress = () => {
    if (countPresses() > presses) return "hidden";
    if (quirks.countsEventsAtOnce) return "absent";
    return element?.matches(":hover") ? "hidden" : "unknown";
  };
}

function countPresses(): number {
  return performance.eventCounts.get("pointerdown") ?? 0;
}

let keysSeen = 0;

/** Whether the browser has surely given this page no key since this was last asked. */
export function hasMissedKeys(): boolean {
  const before = keysSeen;
  keysSeen = performance.eventCounts.get("keydown") ?? 0;
  return quirks.countsEventsAtOnce && keysSeen === before && window === top && !embedsDocument(focusedElement());
}

function missAt(element: Element | undefined, point: Point, { target }: Event): Miss | undefined {
  // The browser has chosen the target before :hover changed the layout again. It does not say what it chose in a shadow root.
  const hit = target instanceof Element && !shadowOf(target) ? target : elementAt(point.x, point.y);
  if (!element || !hit) return { miss: "movedBeforePress" };
  return reaches(element, hit) ? undefined : coveredBy(element, hit);
}

// Pressing a button blurs a field, whose error message then pushes the button from under the pointer.
function hasSlippedAway(element: Element, { x, y }: Point): boolean {
  if (!element.matches(":is(button,a[href],input):not([aria-haspopup],[aria-expanded])") || !element.checkVisibility())
    return false;
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return (x < left || x > right || y < top || y > bottom) && !reaches(element, elementAt(x, y));
}

export function hasArrived(): boolean {
  return verdict.arrived;
}

export function disarm(): Verdict {
  armed?.abort();
  return verdict.press === "seen" ? verdict : { ...verdict, press: unseenPress() };
}

let isDragHeldBack = false;

/** Some elements become draggable only once pressed. Stops such a drag, and the click that its release would be. */
export function holdBackDrag(): void {
  isDragHeldBack = false;
  const stop = (event: Event): void => {
    isDragHeldBack ||= event.isTrusted && event.type === "dragstart";
    if (!isDragHeldBack || !event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["dragstart", "click"]) addEventListener(type, stop, { capture: true, signal: armed?.signal });
}

export function wasDragHeldBack(): boolean {
  return isDragHeldBack;
}
