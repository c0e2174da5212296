// Scrolls what a person's wheel would: an open dialog, else the page, else the largest pane.

import type { ScrollParams, ScrollPosition } from "../../base/wire.gen";
import { allElements, closest, contains, elementAt, isFrame } from "../dom/dom";
import { isShown } from "../dom/visibility";
import { mention } from "../snapshot/describe";
import { refOf } from "../snapshot/refs";
import { Rows } from "../snapshot/rows";

type Scrolled = { position: ScrollPosition; note?: string } | { frame: number };

const pageScroller = (): Element => document.scrollingElement ?? document.documentElement;

function roomIn(element: Element, sideways = false): number {
  return sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
}

function scrolls(element: Element, sideways = false): boolean {
  return (
    roomIn(element, sideways) > 1 && /auto|scroll/.test(getComputedStyle(element)[sideways ? "overflowX" : "overflowY"])
  );
}

function areaOf(element: Element): number {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return (
    Math.max(Math.min(right, innerWidth) - Math.max(left, 0), 0) *
    Math.max(Math.min(bottom, innerHeight) - Math.max(top, 0), 0)
  );
}

/** The largest pane in view that scrolls, or frame. */
function largestPane(root: Element, sideways = false): Element | undefined {
  const panes = [root, ...allElements(root)].filter(
    (at) => at !== pageScroller() && (isFrame(at) || scrolls(at, sideways)) && areaOf(at) > 0 && isShown(at),
  );
  return panes.sort((a, b) => areaOf(b) - areaOf(a))[0];
}

function scrollerFor(element: Element | undefined, sideways: boolean): Element {
  const page = pageScroller();
  const around = (inner: Element | null): Element | null =>
    closest(inner, (at) => scrolls(at, sideways) && (at !== document.body || roomIn(page, sideways) <= 1));
  if (element)
    return isFrame(element) || scrolls(element, sideways)
      ? element
      : ((roomIn(element, sideways) <= 1 && element.childElementCount > 0 && !element.matches("html,body")
          ? largestPane(element, sideways)
          : undefined) ??
          around(element) ??
          page);
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const modal =
    [...document.querySelectorAll("dialog:modal,[aria-modal=true]")].findLast(isShown) ??
    closest(middle, (at) => getComputedStyle(at).position === "fixed");
  const inModal = modal && (largestPane(modal, sideways) ?? around(modal));
  if (inModal) return inModal;
  const isLocked = [document.documentElement, document.body].some(
    (at) => at && /hidden|clip/.test(getComputedStyle(at)[sideways ? "overflowX" : "overflowY"]),
  );
  // Many apps keep the page still, or all but still, and scroll a pane.
  if (roomIn(page, sideways) > 40 && !isLocked) return page;
  return largestPane(document.documentElement, sideways) ?? page;
}

/** Scrolls within the element's scroller or the page's, or brings the element into view. */
export function scroll(element: Element | undefined, { x, y, dx, dy }: ScrollParams): Scrolled {
  const isToElement = x === undefined && y === undefined && dx === 0 && dy === 0;
  const sideways = (dx !== 0 && dy === 0) || (x !== undefined && y === undefined);
  const scroller = isToElement ? (closest(element ?? null, scrolls) ?? pageScroller()) : scrollerFor(element, sideways);
  if (isFrame(scroller)) return { frame: refOf(scroller, new Rows()) };
  const isPage = scroller === pageScroller();
  const to = { left: (x ?? scroller.scrollLeft) + dx, top: (y ?? scroller.scrollTop) + dy };
  const [left, top] = [scroller.scrollLeft, scroller.scrollTop];
  const isTaken = !isToElement && (dx !== 0 || dy !== 0) && !turnWheel(element ?? scroller, dx, dy);
  if (isToElement) element?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  else if (!isTaken) scroller.scrollTo({ ...to, behavior: "instant" });
  // A hidden page would hear of it only with its next frame.
  if (document.hidden) (isPage ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: isPage }));
  const position = {
    x: Math.round(scroller.scrollLeft),
    y: Math.round(scroller.scrollTop),
    maxX: roomIn(scroller, true),
    maxY: roomIn(scroller),
  };
  if (isTaken && left === scroller.scrollLeft && top === scroller.scrollTop)
    return { position, note: "The page took the wheel for itself, and keeps its own position." };
  return {
    position,
    note: isPage || scroller === element || isToElement ? undefined : `What scrolled is ${mention(scroller)}.`,
  };
}

/** Feeds load on the wheel, and editors and maps scroll by nothing else. False if the page has taken it. */
function turnWheel(over: Element, deltaX: number, deltaY: number): boolean {
  const { left, right, top, bottom } =
    over === pageScroller() ? new DOMRect(0, 0, innerWidth, innerHeight) : over.getBoundingClientRect();
  const [clientX, clientY] = [
    (Math.max(left, 0) + Math.min(right, innerWidth)) / 2,
    (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2,
  ];
  const hit = elementAt(clientX, clientY);
  // A map in the middle of a page that scrolls must not zoom.
  const isPassedOver = over === pageScroller() && roomIn(over) > 1;
  const target = isPassedOver ? (document.body ?? over) : hit && contains(over, hit) ? hit : over;
  return target.dispatchEvent(
    new WheelEvent("wheel", { deltaX, deltaY, clientX, clientY, bubbles: true, cancelable: true, composed: true }),
  );
}

/** What a picture of the whole page leaves out, if most of the page is in a pane. */
export function paneBeyondPage(): string | undefined {
  const pane = roomIn(pageScroller()) <= 40 ? largestPane(document.documentElement) : undefined;
  if (!pane || isFrame(pane)) return undefined;
  return `The page does not scroll, but ${mention(pane)} does, and this shows ${pane.clientHeight} of its ${pane.scrollHeight} px. Scroll it for the rest.`;
}
