// Leaving a field. A calendar that it has opened may wait for a press elsewhere, and lie over the next field meanwhile.

import { floats } from "../dom/boxes";
import { closest, contains, elementAt, focusedElement } from "../dom/dom";
import { announceFocus } from "./focus";

const NEAR = 30;

let left: WeakRef<Element> | undefined;

export function leave(field = focusedElement()): void {
  if (field instanceof HTMLElement) field.blur();
  announceFocus();
  left = field ? new WeakRef(field) : undefined;
}

/** Closes what covers the element, if the field that was last left has opened it. */
export function dismissPopupOver(element: Element): void {
  const field = left?.deref();
  const { x, y, width, height } = element.getBoundingClientRect();
  const popup = closest(elementAt(x + width / 2, y + height / 2), (at) => floats(at) && at.clientHeight > 100);
  if (!field || !popup || contains(popup, field) || contains(popup, element)) return;
  const [own, its] = [field.getBoundingClientRect(), popup.getBoundingClientRect()];
  if (Math.min(Math.abs(its.top - own.bottom), Math.abs(own.top - its.bottom)) > NEAR) return;
  left = undefined;
  // A press beyond the field's dialog would close that too.
  const outside = field.closest("form,dialog,[role=dialog]") ?? document.body;
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"])
    outside.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true, pointerType: "mouse" }));
}
