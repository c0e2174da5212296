// Brings an element to where a person could point at it, and finds the point.

import type { Point } from "../../base/wire.gen";
import { isControl, roleOf } from "../aria/role";
import { boxesOf, imageOf } from "../dom/boxes";
import { codeEditorOf } from "../dom/code-editors";
import { closest, contains, elementAt, isSmall, parentOf } from "../dom/dom";
import { mutations } from "../dom/mutations";
import { visibilityOf } from "../dom/visibility";
import { skinOf } from "../snapshot/backing";
import { mention } from "../snapshot/describe";
import { kindOf } from "../snapshot/values";
import { nextFrame } from "./settle";

/** Why an element cannot be acted on yet. */
export type Miss =
  | { miss: "covered"; by: string }
  | { miss: "hidden" | "disabled" | "readOnly" | "inert" | "noPointerEvents" | "moving" | "offscreen" | "frameHidden" }
  | { miss: "movedBeforePress" | "movedWhilePressed" };

const ALIGNMENTS: ScrollLogicalPosition[] = ["center", "end", "start"];
const SPOTS = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.06, 0.5],
  [0.94, 0.5],
  [0.1, 0.1],
  [0.9, 0.9],
] as const;
/** What is taller than this, or has more elements, is a part of the page and no wrapper of one field. */
const MAX_FIELD_HEIGHT = 120;
const MAX_WIDGET = 2000;
const MAX_CAPTIONED = 30;
const RECENT_MS = 40;

function isPointable(element: Element): boolean {
  const { gone, invisible, clip } = visibilityOf(element);
  return !gone && !invisible && !clip && boxesOf(element).some((box) => box.width > 2 && box.height > 2);
}

/** What a person points at to operate the element: itself or, for a hidden field, its label or drawing. */
export function surfaceOf(element: Element): Element | undefined {
  if (isPointable(element)) return element;
  const drawing = skinOf(element) ?? codeEditorOf(element)?.root;
  if (drawing) return drawing;
  const labels = "labels" in element ? (element.labels as NodeListOf<HTMLLabelElement> | null) : null;
  const label = [...(labels ?? [])].find(isPointable);
  if (label && /toggle|radio|file/.test(kindOf(element))) return label;
  const { gone, invisible, clip } = visibilityOf(element);
  if (gone || invisible || clip === "shut") return undefined;
  const wrapper = wrapperOf(element);
  if (wrapper && isPointable(wrapper)) return closest(parentOf(element), isPointable) ?? undefined;
  return boxesOf(element).length > 0 ? element : undefined;
}

/** The widget that a field is the only field of. Its placeholder and decorations may lie over the field. */
function wrapperOf(field: Element): Element | undefined {
  if (!kindOf(field)) return undefined;
  let wrapper: Element | undefined;
  for (let at = parentOf(field), climbed = 0; at && climbed < 3; at = parentOf(at), climbed++) {
    if (at.matches("body,html,form,main,dialog,fieldset,[role=dialog]") || !isSmall(at, MAX_WIDGET)) break;
    if (
      at.querySelectorAll("input:not([type=hidden],[aria-hidden]),select:not([hidden]),textarea:not([aria-hidden])")
        .length > 1
    )
      break;
    const { width, height } = at.getBoundingClientRect();
    if (kindOf(field) !== "editor" && !(field instanceof HTMLTextAreaElement) && height > MAX_FIELD_HEIGHT && width > 0)
      break;
    wrapper = at;
  }
  return wrapper;
}

/** Whether input that lands on hit operates the element. */
export function reaches(element: Element, hit: Element | null): boolean {
  if (!hit) return false;
  if (contains(element, hit) || contains(skinOf(element) ?? codeEditorOf(element)?.root ?? element, hit)) return true;
  const control = closest(hit, (at) => at instanceof HTMLLabelElement || isControl(roleOf(at)));
  if (control instanceof HTMLLabelElement) return control.control === element;
  if (!control && isCaptionOf(element, hit)) return true;
  const wrapper = wrapperOf(element);
  if (!wrapper || !contains(wrapper, hit) || (control && !contains(control, element))) return false;
  return closest(hit, (at) => at === wrapper || getComputedStyle(at).position === "fixed") === wrapper;
}

/** A caption lets the pointer through to the shape or the picture that it is written on. */
function isCaptionOf(text: Element, below: Element): boolean {
  if (getComputedStyle(text).pointerEvents !== "none" || isControl(roleOf(text)) || contains(below, text)) return false;
  const group = closest(text, (at) => contains(at, below));
  const isDrawnLater = below.compareDocumentPosition(text) === Node.DOCUMENT_POSITION_FOLLOWING;
  return isDrawnLater && group !== null && group !== document.body && isSmall(group, MAX_CAPTIONED);
}

/** A point that reaches the element, scrolling as needed. The first attempt scrolls only if it must. */
export function findPoint(element: Element, surface: Element, attempt: number, piece?: Range): Point | Miss {
  const probe = (): Point | Miss => probeIn(element, surface, piece);
  const alignments = [...ALIGNMENTS.slice(attempt % 3), ...ALIGNMENTS.slice(0, attempt % 3)];
  // What hides an element in a frame may be outside the frame, and only another scroll can tell.
  let result = attempt > 0 && window !== top ? undefined : probe();
  for (const block of alignments) {
    if (result && !("miss" in result)) break;
    (imageOf(surface) ?? surface).scrollIntoView({ block, inline: block, behavior: "instant" });
    if (piece) scrollBy({ top: piece.getBoundingClientRect().top - innerHeight / 2, behavior: "instant" });
    result = probe();
  }
  if (result && "miss" in result && scrollBetweenBars(surface)) result = probe();
  return result ?? { miss: "offscreen" };
}

/** Scrolls the page until the element is at a height that no fixed bar covers. */
function scrollBetweenBars(element: Element): boolean {
  const { x, y, width, height } = element.getBoundingClientRect();
  const isBar = (at: Element): boolean => /fixed|sticky/.test(getComputedStyle(at).position);
  const heights = Array.from({ length: 19 }, (_, step) => (innerHeight * (step + 1)) / 20);
  const free = heights.filter((at) => !closest(elementAt(x + width / 2, at), isBar));
  const middle = free[Math.floor(free.length / 2)];
  if (middle === undefined || free.length === heights.length) return false;
  scrollBy({ top: y + height / 2 - middle, behavior: "instant" });
  return true;
}

function probeIn(element: Element, surface: Element, piece: Range | undefined): Point | Miss {
  let cover: Element | null = null;
  let onInnerControl: Point | undefined;
  const boxes = (piece ? [...piece.getClientRects()] : boxesOf(surface)).slice(0, 4);
  for (const [across, down] of SPOTS) {
    for (const box of boxes) {
      const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
      const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
      if (right <= left || bottom <= top) continue;
      const point = { x: left + (right - left) * across, y: top + (bottom - top) * down };
      const hit = elementAt(point.x, point.y);
      if (!reaches(element, hit)) cover ??= hit;
      // A click on a row must not press the button that happens to be in its middle.
      else if (closest(hit, (at) => at === surface || isControl(roleOf(at))) === surface || !contains(surface, hit))
        return point;
      else onInnerControl ??= point;
    }
  }
  return onInnerControl ?? pointOnShape(element) ?? coveredBy(element, cover);
}

/** A ring's segment or a line leaves most of its box empty. */
function pointOnShape(element: Element): Point | undefined {
  const shapes =
    element instanceof SVGElement
      ? [element, ...element.querySelectorAll("*")].filter((at) => at instanceof SVGGeometryElement)
      : [];
  for (const shape of shapes.slice(0, 5)) {
    const along = (share: number): DOMPoint =>
      shape.getPointAtLength(shape.getTotalLength() * share).matrixTransform(shape.getScreenCTM() ?? undefined);
    // On its stroke, or between two points of its outline.
    for (const [from, to] of [
      [0.5, 0.5],
      [0.25, 0.75],
      [0.3, 0.8],
      [0.1, 0.9],
      [0.25, 0.25],
      [0.75, 0.75],
      [0.05, 0.95],
      [0.4, 0.6],
      [0.1, 0.1],
      [0.9, 0.9],
    ] as const) {
      const point = { x: (along(from).x + along(to).x) / 2, y: (along(from).y + along(to).y) / 2 };
      if (reaches(element, elementAt(point.x, point.y))) return point;
    }
  }
  return undefined;
}

export function coveredBy(element: Element, cover: Element | null): Miss {
  if (!cover) return { miss: "offscreen" };
  if (closest(element, (at) => at.hasAttribute("inert"))) return { miss: "inert" };
  if (getComputedStyle(element).pointerEvents === "none" && contains(cover, element))
    return { miss: "noPointerEvents" };
  const layer = closest(
    cover,
    (at) => /fixed|sticky|absolute/.test(getComputedStyle(at).position) && !contains(at, element),
  );
  return { miss: "covered", by: mention(layer ?? cover) };
}

/** Whether the element is on its way somewhere. A frame is waited for only when something is animated. */
export async function isMoving(element: Element): Promise<boolean> {
  const isAnimated = closest(element, (at) => at.getAnimations().some(moves)) !== null;
  const isScripted = performance.now() - mutations.lastAt < RECENT_MS && closest(element, isPlacedByScript) !== null;
  if (!isAnimated && !isScripted) return false;
  const before = element.getBoundingClientRect();
  await nextFrame();
  await nextFrame();
  const after = element.getBoundingClientRect();
  return Math.abs(before.x - after.x) + Math.abs(before.y - after.y) + Math.abs(before.height - after.height) > 0.5;
}

function moves({ effect, playState }: Animation): boolean {
  if (playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
  const properties = Object.keys(effect.getKeyframes()[0] ?? {});
  return properties.some((name) => /transform|translate|scale|left|top|right|bottom|margin|height|width/i.test(name));
}

function isPlacedByScript(element: Element): boolean {
  return /transform|translate|left|top|margin/.test(element.getAttribute("style") ?? "");
}
