// A background tab moves its focus without telling the page, unless the debugger makes it. Forms
// validate on blur and commit on change, so the events that the browser has left out are sent.

import { quirks } from "#quirks";
import { contains, focusedElement } from "../dom/dom";

/** The element that the page takes to be focused, and the value that it last heard of. */
let known: { element: Element | null; value: string | undefined } = { element: null, value: undefined };

function know(element: Element | null): void {
  const isText = element?.matches("textarea,input:read-write:not([type*=date],[type=time],[type=month],[type=week])");
  known = { element, value: isText ? (element as HTMLInputElement).value : undefined };
}

/** The element that the page was last told has the focus. One that it has focused itself in a background tab is not. */
let told: Element | null = null;

export function followFocus(): void {
  know(focusedElement());
  for (const type of ["focusin", "focusout", "change"])
    addEventListener(type, (event) => event.isTrusted && know(type === "focusout" ? null : focusedElement()), true);
  addEventListener(
    "focusin",
    () => {
      told = focusedElement();
    },
    true,
  );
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
  if (!quirks.commitsOnBlur) commitValue();
  know(to);
  const send = (element: Element | null, relatedTarget: Element | null, plain: string, bubbling: string): void => {
    if (!element?.isConnected || element === document.body) return;
    for (const type of [plain, bubbling])
      element.dispatchEvent(new FocusEvent(type, { bubbles: type === bubbling, composed: true, relatedTarget }));
  };
  send(from, to === document.body ? null : to, "blur", "focusout");
  send(to, from === document.body ? null : from, "focus", "focusin");
}

/** Where the agent has put the selection, which typing into that field then keeps. */
let placed: { field: Element; at: unknown[] } | undefined;

function selectionIn(field: Element): unknown[] {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)
    return [field.value, field.selectionStart, field.selectionEnd];
  const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection() ?? {};
  return [anchorNode, anchorOffset, focusNode, focusOffset];
}

export function notePlaced(field: Element): void {
  placed = { field, at: selectionIn(field) };
}

export function isPlaced(field: Element): boolean {
  return (
    placed?.field === field &&
    contains(field, focusedElement()) &&
    selectionIn(field).every((part, at) => part === placed?.at[at])
  );
}

export type Caret = "keep" | "end" | "all";

/** Focuses the field. False if the page put the focus somewhere else. */
export function focus(field: Element, caret: Caret): boolean {
  // A frame's body counts as focused even while the keys go elsewhere.
  const isInFront = window === top || document.hasFocus();
  if (!isInFront) window.focus();
  const hadFocus = isInFront && contains(field, focusedElement());
  if (!hadFocus && (field instanceof HTMLElement || field instanceof SVGElement)) field.focus({ preventScroll: true });
  if (hadFocus && !document.hasFocus() && told !== focusedElement() && known.element === focusedElement()) know(null);
  announceFocus();
  if (!contains(field, focusedElement())) return false;
  if (caret === "end" && isPlaced(field)) return true;
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const hasSelection = hadFocus && field.selectionStart !== field.selectionEnd;
    // An input mask puts the caret at its first gap by itself.
    const isMask = /_{2}|_\W_/.test(field.value);
    if (caret === "all") field.select();
    else if (caret === "end" && !hasSelection && !isMask) moveToEnd(field);
  } else if (field instanceof HTMLElement && field.isContentEditable && caret !== "keep") {
    const isEmpty = !/\S/.test(field.textContent) && !field.querySelector("img,hr,table");
    // Firefox would write after the last paragraph, where an editor's model has no place.
    const last = lastBlockIn(field);
    if (caret === "all" && !isEmpty) getSelection()?.selectAllChildren(field);
    else getSelection()?.collapse(last, last.childNodes.length - Number(last.lastChild instanceof HTMLBRElement));
  }
  return true;
}

function lastBlockIn(element: HTMLElement): HTMLElement {
  const last = [...element.childNodes].findLast((node) =>
    node instanceof Element ? node.checkVisibility({ opacityProperty: true }) : /\S/.test(node.nodeValue ?? ""),
  );
  const isBlock =
    last instanceof HTMLElement &&
    last.isContentEditable &&
    last.hasChildNodes() &&
    /^(block|list-item)$/.test(getComputedStyle(last).display);
  return isBlock ? lastBlockIn(last) : element;
}

function moveToEnd(field: HTMLInputElement | HTMLTextAreaElement): void {
  if (field.selectionStart !== null) field.setSelectionRange(field.value.length, field.value.length);
  else {
    // Fields such as email have no selection to set, but a new value puts the caret at its end.
    const { value } = field;
    field.value = "";
    field.value = value;
  }
}
