// Elements that take clicks without having a role that says so.

import { quirks } from "#quirks";
import { LISTENS, WHO_LISTENS } from "../../platform/listens";
import { isRoot, shadowOf } from "../dom/dom";

/**
 * "styled" elements show that they take clicks. "listening" ones only have a handler, which on a
 * container usually serves its children.
 */
export type Clickability = "" | "styled" | "listening";

const POINTER_CURSORS = /^(pointer|grab|move|zoom-in|col-resize|row-resize)$/;

export function clickabilityOf(element: Element, cursor: string, outerCursor: string): Clickability {
  if (isRoot(element)) return "";
  if (cursor !== outerCursor && POINTER_CURSORS.test(cursor)) return "styled";
  if (element.getAttribute("draggable") === "true") return "styled";
  if (element.hasAttribute("onclick") || element.getAttribute("tabindex") === "0") return "listening";
  return listening.has(element) || quirks.hasHandler(element as HTMLElement) ? "listening" : "";
}

const listening = new WeakSet<EventTarget>();

/** Takes the platform's word on which elements have listeners. Cancelling the event acknowledges it. */
export function hearListeners(): void {
  addEventListener(LISTENS, hear, true);
}

export function askForListeners(): void {
  dispatchEvent(new Event(WHO_LISTENS));
}

function hear(event: Event): void {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return;
  event.preventDefault();
  const wasListening = listening.has(target);
  listening.add(target);
  // From outside a closed shadow root, all that is in it looks like its host.
  const hearInside = (inner: Event): void => {
    if (inner !== event || event.composedPath()[0] === target) return;
    if (!wasListening) listening.delete(target);
    hear(event);
  };
  shadowOf(target)?.addEventListener(LISTENS, hearInside, { capture: true, once: true });
}
