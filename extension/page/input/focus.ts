// A background tab moves its focus without telling the page, unless the debugger makes it. Forms
// validate on blur and commit on change, so the events that the browser has left out are sent.

import { focusedElement, IS_FIREFOX } from "../dom/dom";

/** The element that the page takes to be focused, and the value that it last heard of. */
let known: { element: Element | null; value: string | undefined } = { element: null, value: undefined };

function know(element: Element | null): void {
  const isText = element?.matches("textarea,input:read-write:not([type*=date],[type=time],[type=month],[type=week])");
  known = { element, value: isText ? (element as HTMLInputElement).value : undefined };
}

export function followFocus(): void {
  know(focusedElement());
  for (const type of ["focusin", "focusout", "change"])
    addEventListener(type, (event) => event.isTrusted && know(type === "focusout" ? null : focusedElement()), true);
}

/** Before an action: what the page or the person did since is not this action's to announce. */
export function noteFocus(): void {
  if (focusedElement() !== known.element) know(focusedElement());
}

export function commitValue(): void {
  const { element, value } = known;
  if (!element?.isConnected || value === undefined || value === (element as HTMLInputElement).value) return;
  know(element);
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

export function announceFocus(): void {
  const [from, to] = [known.element, focusedElement()];
  if (from === to || document.hasFocus()) return;
  // Firefox commits by itself on any blur event.
  if (!IS_FIREFOX) commitValue();
  know(to);
  const send = (element: Element | null, relatedTarget: Element | null, plain: string, bubbling: string): void => {
    if (!element?.isConnected || element === document.body) return;
    for (const type of [plain, bubbling])
      element.dispatchEvent(new FocusEvent(type, { bubbles: type === bubbling, composed: true, relatedTarget }));
  };
  send(from, to === document.body ? null : to, "blur", "focusout");
  send(to, from === document.body ? null : from, "focus", "focusin");
}
