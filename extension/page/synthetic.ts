// Scripted input, for when the browser gives no real input. Pages can tell, and replies say so.

import type { ClickParams, Key, Point } from "../wire.gen";
import { pause } from "./agenda";
import { allElements, closest, elementAt, focusedElement } from "./dom";
import { focus } from "./fields";
import { announceFocus, commitValue } from "./focus";
import { nextFrame } from "./settle";
import { isShown } from "./sight";
import { newTransfer } from "./transfer";

const LINGER_MS = 70;
const BUTTONS = { left: 0, middle: 1, right: 2 };
const CARET_MOVES: Record<string, [direction: string, unit: string]> = {
  ArrowLeft: ["backward", "character"],
  ArrowRight: ["forward", "character"],
  ArrowUp: ["backward", "line"],
  ArrowDown: ["forward", "line"],
  Home: ["backward", "lineboundary"],
  End: ["forward", "lineboundary"],
};

let hovered: Element | null = null;

function modifiersOf(bits = 0): EventModifierInit {
  return { altKey: !!(bits & 1), ctrlKey: !!(bits & 2), metaKey: !!(bits & 4), shiftKey: !!(bits & 8) };
}

function mouseInit({ x, y }: Point): MouseEventInit {
  return { bubbles: true, cancelable: true, composed: true, view: window, clientX: x, clientY: y };
}

/** Sends a pointer event and its mouse twin. False if the page cancelled the latter. */
function point(element: Element, phase: string, init: MouseEventInit): boolean {
  element.dispatchEvent(
    new PointerEvent(`pointer${phase}`, { ...init, pointerId: 1, pointerType: "mouse", isPrimary: true }),
  );
  return element.dispatchEvent(new MouseEvent(`mouse${phase}`, init));
}

export function move(at: Point, buttons = 0): Element {
  const element = elementAt(at.x, at.y) ?? document.documentElement;
  const init = { ...mouseInit(at), buttons };
  if (element !== hovered) {
    if (hovered) point(hovered, "out", { ...init, relatedTarget: element });
    for (let left = hovered; left && !left.contains(element); left = left.parentElement)
      point(left, "leave", { ...init, bubbles: false });
    point(element, "over", { ...init, relatedTarget: hovered });
    for (let met: Element | null = element; met && !met.contains(hovered); met = met.parentElement)
      point(met, "enter", { ...init, bubbles: false });
    hovered = element;
  }
  point(element, "move", init);
  return element;
}

export function click(at: Point, { button, count, modifiers }: Omit<ClickParams, "target">): void {
  const element = move(at);
  for (let detail = 1; detail <= count; detail++) {
    const init = { ...mouseInit(at), ...modifiersOf(modifiers), button: BUTTONS[button], detail };
    if (point(element, "down", { ...init, buttons: { left: 1, right: 2, middle: 4 }[button] })) {
      const focusable = closest(
        element,
        (outer) => outer instanceof HTMLElement && (outer.tabIndex >= 0 || outer.contentEditable === "true"),
      );
      if (focusable) focus(focusable, "keep");
      else (focusedElement() as HTMLElement | null)?.blur();
      announceFocus();
    }
    point(element, "up", init);
    element.dispatchEvent(new PointerEvent({ left: "click", middle: "auxclick", right: "contextmenu" }[button], init));
    if (detail === 2) element.dispatchEvent(new MouseEvent("dblclick", init));
  }
}

export function draggableAt(element: Element): Element | null {
  return closest(element, (at) => at instanceof HTMLElement && at.draggable);
}

let grabbed: { from: Point; dataTransfer: DataTransfer; draggable: Element | null } | undefined;

export async function grab(from: Point): Promise<void> {
  const source = move(from);
  point(source, "down", { ...mouseInit(from), buttons: 1 });
  const [draggable, dataTransfer] = [draggableAt(source), newTransfer()];
  const hasBegun = draggable?.dispatchEvent(new DragEvent("dragstart", { ...mouseInit(from), dataTransfer }));
  grabbed = { from, dataTransfer, draggable: hasBegun ? draggable : null };
  // Libraries begin a drag only after the pointer has gone a few pixels.
  if (!hasBegun) for (const offset of [3, 8]) move({ x: from.x + offset, y: from.y + offset }, 1);
  await nextFrame();
}

/** Takes what was grabbed to the point, and lets go. Sortable lists look at the pointer on a timer. */
export async function carry(to: Point): Promise<void> {
  if (!grabbed) return;
  const { from, dataTransfer, draggable } = grabbed;
  grabbed = undefined;
  const under = ({ x, y }: Point): Element => elementAt(x, y) ?? document.documentElement;
  for (const share of [0.2, 0.4, 0.6, 0.8, 1, 1, 1]) {
    const at = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
    if (draggable) under(at).dispatchEvent(new DragEvent("dragover", { ...mouseInit(at), dataTransfer }));
    else move(at, 1);
    await (share < 1 ? nextFrame() : pause(LINGER_MS));
  }
  if (!draggable) return void point(under(to), "up", mouseInit(to));
  drop(under(to), to, dataTransfer);
  draggable.dispatchEvent(new DragEvent("dragend", { ...mouseInit(to), dataTransfer }));
}

/** Drops on the zone. False if the page does not take a drop there. */
export function drop(zone: Element, at: Point, dataTransfer: DataTransfer): boolean {
  const isTaken = (type: string): boolean =>
    !zone.dispatchEvent(new DragEvent(type, { ...mouseInit(at), dataTransfer }));
  isTaken("dragenter");
  if (!isTaken("dragover")) {
    isTaken("dragleave");
    return false;
  }
  isTaken("drop");
  return true;
}

export function press(keys: Key[]): void {
  for (const key of keys) {
    const element = focusedElement() ?? document.documentElement;
    const init = {
      ...key,
      ...modifiersOf(key.modifiers),
      which: key.keyCode,
      bubbles: true,
      cancelable: true,
      composed: true,
    };
    const send = (type: string): boolean => !key.key || element.dispatchEvent(new KeyboardEvent(type, init));
    if (send("keydown") && (!key.text || send("keypress"))) carryOut(key, element);
    send("keyup");
  }
}

/** What the browser would have done for a real key. */
function carryOut({ key, text, modifiers = 0 }: Key, element: Element): void {
  const isEditing = element.matches(":read-write");
  const caretMove = CARET_MOVES[key];
  if (key === "Tab") tabFrom(element, modifiers & 8 ? -1 : 1);
  else if (modifiers & 6) {
    const command = { a: "selectAll", z: "undo", y: "redo" }[key];
    if (command) document.execCommand(command);
  } else if (key === "Enter" && element instanceof HTMLInputElement && isEditing) submitFrom(element);
  else if ((key === "Enter" || key === " ") && !isEditing && element instanceof HTMLElement) element.click();
  else if (key === "Enter")
    document.execCommand(element instanceof HTMLTextAreaElement ? "insertLineBreak" : "insertParagraph");
  else if (key === "Backspace" || key === "Delete") document.execCommand(key === "Delete" ? "forwardDelete" : "delete");
  else if (caretMove) getSelection()?.modify(modifiers & 8 ? "extend" : "move", ...caretMove);
  else if (text) document.execCommand("insertText", false, text);
}

function submitFrom({ form }: HTMLInputElement): void {
  commitValue();
  const button = form?.querySelector<HTMLElement>("[type=submit],button:not([type])");
  if (button) button.click();
  else form?.requestSubmit();
}

function tabFrom(element: Element, step: number): void {
  const stops = [...allElements()].filter(
    (at) =>
      at === element || (at instanceof HTMLElement && at.tabIndex >= 0 && !at.matches(":disabled") && isShown(at)),
  );
  const next = stops.at((stops.indexOf(element) + step) % stops.length);
  if (next) focus(next, "all");
}
