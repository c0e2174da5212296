// Elements that take clicks without having a role that says so.

import { LISTENER_PROBE } from "../platform/probe";

/**
 * "styled" elements show that they take clicks. "listening" ones only have a handler, which on a
 * container usually serves its children.
 */
export type Clickability = "" | "styled" | "listening";

const POINTER_CURSORS = /^(pointer|grab|move|zoom-in|col-resize|row-resize)$/;

export function clickabilityOf(element: Element, cursor: string, outerCursor: string, probe: boolean): Clickability {
  if (element === document.body || element === document.documentElement) return "";
  if (cursor !== outerCursor && POINTER_CURSORS.test(cursor)) return "styled";
  if (element.getAttribute("draggable") === "true") return "styled";
  if (element.hasAttribute("onclick") || element.getAttribute("tabindex") === "0") return "listening";
  return probe && hasPointerListener(element) ? "listening" : "";
}

// A content script cannot see the page's listeners. The platform may answer for it, by cancelling.
function hasPointerListener(element: Element): boolean {
  if (element.getRootNode() !== document) {
    return !element.dispatchEvent(new Event(LISTENER_PROBE, { cancelable: true, composed: true }));
  }
  return !window.dispatchEvent(new FocusEvent(LISTENER_PROBE, { cancelable: true, relatedTarget: element }));
}
