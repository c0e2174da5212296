// Alerts and toasts, which may come and go between two calls.

import { clip } from "../../base/text";
import { floats } from "./boxes";
import { closest, isSmall, parentOf } from "./dom";
import { readableText } from "./visibility";

const LIVE =
  "[role=alert],[role=status],[aria-live]:not([aria-live=off]),[class*=toast i],[class*=snackbar i],[class*=notif i],[class*=flash i]";
const MAX_ELEMENTS = 30;
const MAX_PENDING = 40;
const MAX_TEXT = 300;

const pending = new Set<Element>();
const lastText = new WeakMap<Element, string>();

/** Notes where a message may have appeared. True if it is the first place since they were last taken. */
export function noteMessages(batch: MutationRecord[]): boolean {
  const wasEmpty = pending.size === 0;
  for (const { target, addedNodes } of batch.slice(0, 100)) {
    const changed = target instanceof Element ? target : parentOf(target);
    const region = changed?.closest(LIVE);
    if (region && isSmall(region, MAX_ELEMENTS)) pending.add(region);
    for (const added of addedNodes) {
      if (added instanceof Element && pending.size < MAX_PENDING && isSmall(added, MAX_ELEMENTS)) pending.add(added);
    }
  }
  return wasEmpty && pending.size > 0;
}

/** The messages that are shown now, and were not before. */
export function takeMessages(): string[] {
  const places = [...pending].filter(
    (element) => element.isConnected && isSmall(element, MAX_ELEMENTS) && isMessage(element),
  );
  pending.clear();
  const texts = places.flatMap((element) => {
    const text = clip(readableText(element, MAX_TEXT), MAX_TEXT);
    if (text === lastText.get(element)) return [];
    lastText.set(element, text);
    return /\p{L}/u.test(text) ? text : [];
  });
  return texts.filter(
    (text, at) => !texts.some((other, there) => other.includes(text) && (other !== text || there < at)),
  );
}

function isMessage(element: Element): boolean {
  if (element.closest("[role=tooltip],[role=menu],[role=listbox],[contenteditable],nav,button,a,[class*=picker i]"))
    return false;
  if (element.matches("[role$=dialog]") || element.querySelector("[role$=dialog],input,select,textarea")) return false;
  if (
    element.matches("[role=alert],[role=status]") ||
    element.querySelector("[role=alert],[role=status]") ||
    element.closest("[aria-live=polite],[aria-live=assertive]")
  )
    return true;
  // Without a role, it is known by floating over the page with nothing to fill in.
  const layer = closest(element, (at) => !isSmall(at, 3 * MAX_ELEMENTS) || floats(at));
  if (
    !layer ||
    !isSmall(layer, 3 * MAX_ELEMENTS) ||
    layer.querySelector("input,select,textarea,[role=menu],[role=listbox],[role$=dialog]")
  )
    return false;
  return (
    (getComputedStyle(layer).position === "fixed" && layer.clientHeight < innerHeight / 2) ||
    element.closest(LIVE) !== null
  );
}
