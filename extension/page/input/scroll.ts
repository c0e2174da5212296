import type { ScrollParams, ScrollPosition } from "../../base/wire.gen";
import { closest, elementAt } from "../dom/dom";

/** Scrolls within the element's scroller or the page's, or brings the element into view. */
export function scroll(element: Element | undefined, { x, y, dx = 0, dy = 0 }: ScrollParams): ScrollPosition {
  const sideways = dx !== 0 || (x !== undefined && y === undefined);
  const page = document.scrollingElement ?? document.documentElement;
  const room = (at: Element): number =>
    sideways ? at.scrollWidth - at.clientWidth : at.scrollHeight - at.clientHeight;
  const scrolls = (at: Element): boolean =>
    room(at) > 1 && /auto|scroll/.test(getComputedStyle(at)[sideways ? "overflowX" : "overflowY"]);
  // Many apps keep the page still and scroll a panel in its middle.
  const start = element ?? (room(page) > 1 ? null : elementAt(innerWidth / 2, innerHeight / 2));
  const found = closest(start, scrolls);
  const scroller = !found || (found === document.body && room(page) > 1) ? page : found;
  if (x === undefined && y === undefined && dx === 0 && dy === 0) {
    element?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  } else {
    scroller.scrollTo({
      left: (x ?? scroller.scrollLeft) + dx,
      top: (y ?? scroller.scrollTop) + dy,
      behavior: "instant",
    });
  }
  // A hidden page would hear of it only with its next frame.
  if (document.hidden)
    (scroller === page ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: scroller === page }));
  return {
    x: Math.round(scroller.scrollLeft),
    y: Math.round(scroller.scrollTop),
    maxX: scroller.scrollWidth - scroller.clientWidth,
    maxY: scroller.scrollHeight - scroller.clientHeight,
  };
}
