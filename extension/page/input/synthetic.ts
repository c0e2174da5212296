// A scripted pointer, for when the browser gives no real input. Pages can tell, and replies say so.

import { quirks } from "#quirks";
import type { ClickParams, Point } from "../../base/wire.gen";
import { courseFrom } from "../../platform/course";
import { CAPTURES } from "../../platform/listens";
import { closest, elementAt, focusedElement } from "../dom/dom";
import { coveredBy, type Miss, reaches } from "./aim";
import { announceFocus, focus } from "./focus";
import { pause } from "./pending";
import { nextFrame, nextTask, rendered } from "./settle";

const LINGER_MS = 70;
const BUTTONS = { left: 0, middle: 1, right: 2 };

let hovered: Element | null = null;
let captor: Element | null = null;

export function modifiersOf(bits = 0): EventModifierInit {
  return { altKey: !!(bits & 1), ctrlKey: !!(bits & 2), metaKey: !!(bits & 4), shiftKey: !!(bits & 8) };
}

function mouseInit({ x, y }: Point): MouseEventInit {
  return { bubbles: true, cancelable: true, composed: true, view: window, clientX: x, clientY: y };
}

/** Sends a pointer event and its mouse twin. False if the page cancelled the latter. */
function point(element: Element, phase: string, init: MouseEventInit): boolean {
  element.dispatchEvent(
    new PointerEvent(`pointer${phase}`, {
      ...init,
      pointerId: quirks.mousePointerId,
      pointerType: "mouse",
      isPrimary: true,
    }),
  );
  return element.dispatchEvent(new MouseEvent(`mouse${phase}`, init));
}

export function move(at: Point, buttons = 0): Element {
  const element = (buttons ? captor : null) ?? elementAt(at.x, at.y) ?? document.documentElement;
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

/** Returns what the target has come to be covered by as the pointer arrived, in which case nothing was pressed. */
export async function click(target: Element, at: Point, press: Omit<ClickParams, "target">): Promise<Miss | null> {
  const { button, count, modifiers, holdMs } = press;
  move(at);
  await rendered();
  const element = elementAt(at.x, at.y);
  if (!element || !reaches(target, element)) return coveredBy(target, element);
  for (let detail = 1; detail <= count; detail++) {
    const init = { ...mouseInit(at), ...modifiersOf(modifiers), button: BUTTONS[button], detail };
    if (point(element, "down", { ...init, buttons: { left: 1, right: 2, middle: 4 }[button] })) {
      const focusable = closest(
        element,
        (outer) =>
          outer instanceof HTMLElement &&
          (outer.tabIndex >= 0 || outer.hasAttribute("tabindex") || outer.contentEditable === "true"),
      );
      if (focusable) focus(focusable, "keep");
      else (focusedElement() as HTMLElement | null)?.blur();
    }
    announceFocus();
    await (holdMs && detail === count ? pause(holdMs) : nextTask());
    point(element, "up", init);
    element.dispatchEvent(new PointerEvent({ left: "click", middle: "auxclick", right: "contextmenu" }[button], init));
    if (detail === 2) element.dispatchEvent(new MouseEvent("dblclick", init));
  }
  return null;
}

export function draggableAt(element: Element): Element | null {
  return closest(element, (at) => at instanceof HTMLElement && at.draggable);
}

let grabbed: { from: Point; dataTransfer: DataTransfer; draggable: Element | null } | undefined;

function noteCaptor(event: Event): void {
  captor = event.composedPath()[0] as Element;
}

export async function grab(from: Point, via?: Point[] | null): Promise<void> {
  const source = move(from);
  captor = null;
  addEventListener(CAPTURES, noteCaptor, true);
  point(source, "down", { ...mouseInit(from), buttons: 1 });
  const [draggable, dataTransfer] = [draggableAt(source), quirks.newTransfer()];
  const hasBegun = draggable?.dispatchEvent(new DragEvent("dragstart", { ...mouseInit(from), dataTransfer }));
  grabbed = { from, dataTransfer, draggable: hasBegun ? draggable : null };
  if (!hasBegun) for (const at of courseFrom(from, via)) move(at, 1);
  grabbed.from = via?.at(-1) ?? from;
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
    if (share === 1) await pause(LINGER_MS);
    await nextFrame();
  }
  if (!draggable) return void point(captor ?? under(to), "up", mouseInit(to));
  drop(under(to), to, dataTransfer);
  draggable.dispatchEvent(new DragEvent("dragend", { ...mouseInit(to), dataTransfer }));
}

/** Drops on the zone. False if the page does not take a drop there. */
export function drop(zone: Element, at: Point, dataTransfer: DataTransfer): boolean {
  const isTaken = (type: string): boolean => {
    // Firefox itself takes what the page has left, after the page's last listener.
    let byPage: boolean | undefined;
    const last = (event: Event): void => {
      byPage = event.defaultPrevented;
    };
    addEventListener(type, last);
    const isCancelled = !zone.dispatchEvent(new DragEvent(type, { ...mouseInit(at), dataTransfer }));
    removeEventListener(type, last);
    return byPage ?? isCancelled;
  };
  isTaken("dragenter");
  if (!isTaken("dragover")) {
    isTaken("dragleave");
    return false;
  }
  isTaken("drop");
  return true;
}
