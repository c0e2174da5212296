// Long lists and editors draw only what is near their viewport, and keep the rest as empty room.

import { isSmall } from "./dom";

const MAX_ELEMENTS = 5000;
const MIN_ROOM = 100;
const CONTENT_TAGS = /^(img|canvas|video|iframe|svg|input|textarea|br)$/;
const SIZED = /(height|padding[\w-]*):[^;]*\d{4}/;

/** Whether a box that scrolls, or an editor, has a screenful of room at either end with nothing in it. */
export function drawsOnlyPart(box: Element): boolean {
  if (!isSmall(box, MAX_ELEMENTS)) return false;
  const room = Math.max(Math.min(box.clientHeight, innerHeight), MIN_ROOM);
  if (box.scrollHeight < 2 * room) return false;
  const start = box.getBoundingClientRect().top - box.scrollTop;
  const spans: [top: number, bottom: number][] = [];
  for (const element of box.querySelectorAll("*")) {
    if (!CONTENT_TAGS.test(element.localName) && !hasOwnText(element)) continue;
    const { top, bottom } = element.getBoundingClientRect();
    if (bottom > top) spans.push([top, bottom]);
  }
  if (spans.length < 3) return false;
  // The row with the focus, or a header, may be kept apart from the others.
  let reached = start;
  for (const [top, bottom] of spans.sort(([a], [b]) => a - b)) {
    if (top - reached > room) return true;
    reached = Math.max(reached, bottom);
  }
  return start + box.scrollHeight - reached > room;
}

function hasOwnText(element: Element): boolean {
  for (let node = element.firstChild; node; node = node.nextSibling)
    if (node instanceof Text && /\S/.test(node.data)) return true;
  return false;
}

/** Whether an element that the page itself scrolls is sized by script for more than it holds. */
export function isVirtualSpacer(element: Element): boolean {
  return SIZED.test(element.getAttribute("style") ?? "") && element.childElementCount > 2 && drawsOnlyPart(element);
}

/** Whether a table or a list says that it has more rows than are there. */
export function hasUndrawnRows(element: Element): boolean {
  const rows = element.getAttribute("aria-rowcount");
  if (rows) return Number(rows) < 0 || Number(rows) > element.querySelectorAll("tr,[role=row]").length;
  const sized = element.matches("[role=listbox],[role=list],[role=feed]")
    ? element.querySelectorAll("[aria-setsize]")
    : [];
  return Number(sized[0]?.ariaSetSize ?? 0) > sized.length;
}
