// What the background can ask of a frame. Elements are named by their refs, since the page's own
// operations, and those that were suspended, come between the calls of another.

import { quirks } from "#quirks";
import { refusal } from "../base/failure";
import type { ClickParams, FileData, Point, ScrollParams, Target, WalkParams } from "../base/wire.gen";
import { nameOf } from "./aria/name";
import { isControl, roleOf } from "./aria/role";
import { isDisabled } from "./aria/states";
import { boxesOf } from "./dom/boxes";
import { backdropBehind, embedder } from "./dom/contrast";
import { allElements, closest, contains, elementAt, embedsDocument, focusedElement, isFrame, isSmall } from "./dom/dom";
import { mutations } from "./dom/mutations";
import { codeBoxesOf, isSecret } from "./dom/secrets";
import { coveredBy, findPoint, isMoving, type Miss, surfaceOf } from "./input/aim";
import { announceFocus, type Caret, focus } from "./input/focus";
import { adopt, badge, frameIdOf, inward, outward, ownerOf, showBadge } from "./input/frames";
import { arm, disarm, hasArrived, holdBackDrag, wasDragHeldBack } from "./input/guard";
import { press } from "./input/keys";
import { forgetPendingWork, watchPendingWork } from "./input/pending";
import { scroll } from "./input/scroll";
import { loaded, nextFrame, nextMutation, rendered, settled } from "./input/settle";
import * as synthetic from "./input/synthetic";
import { describeHeld, dropWatch, endWatch, holdBack, settleHeld } from "./risk/hold";
import { foresee, type Gesture } from "./risk/risk";
import { backingOf } from "./snapshot/backing";
import { hasNewWords, rememberAround, takeChanges } from "./snapshot/changes";
import { mention } from "./snapshot/describe";
import { markup } from "./snapshot/markup";
import { present, query } from "./snapshot/query";
import { identityOf, refOf } from "./snapshot/refs";
import { Rows } from "./snapshot/rows";
import { resolve } from "./snapshot/target";
import { type FieldKind, fieldOf, fieldValue, kindOf, shownValue } from "./snapshot/values";
import { view, whereabouts } from "./snapshot/view";
import { choiceOf, displayOf, hasTaken, offersChoices, optionFor, radioFor, suggests } from "./widgets/choices";
import { setValue } from "./widgets/fields";
import { commandPaste, pasteInMonaco, pasteOutcome, syntheticPaste, watchPaste, writeClipboard } from "./widgets/paste";
import { dropFiles, fileInputOf, setFiles } from "./widgets/upload";

/** What an action needs of its element. "exist" takes it as it is, and "show" only scrolls to it. */
export type Need = "exist" | "show" | "point" | "press" | "edit";

export interface Aim {
  point: Point;
  ref: number;
  mention: string;
  kind: FieldKind;
  role: string;
  /** A text field that offers a list to choose from: "only" if it takes nothing else. */
  offers: "" | "suggestions" | "only";
  /** The element is a frame, so input that lands there is not seen here. */
  isFrame: boolean;
  isSecret: boolean;
}

const MAX_MOVING_ATTEMPTS = 20;
const CHEAP_PAGE = 10_000;

/** What the last action was about, which tells how long to wait for its outcome. */
let lastAim = { element: document.documentElement as Element, at: 0 };
let layoutsReported = 0;

function take(element: Element, point: Point = { x: 0, y: 0 }): Aim {
  lastAim = { element, at: performance.now() };
  rememberAround(element);
  watchPendingWork();
  return {
    point,
    ref: refOf(element, new Rows()),
    mention: mention(element),
    kind: kindOf(element),
    role: roleOf(element),
    offers: kindOf(element) !== "text" || !offersChoices(element) ? "" : backingOf(element) ? "only" : "suggestions",
    isFrame: isFrame(element),
    isSecret: isSecret(element),
  };
}

/** With isGuarded, real input at the point is watched from now on. */
async function aim(
  target: Target,
  need: Need,
  attempt: number,
  isGuarded: boolean,
): Promise<Aim | (Miss & { mention: string }) | null> {
  const found = resolve(target);
  if (!found) return null;
  const element = need === "edit" ? fieldOf(found) : found;
  if (need === "exist") return take(element);
  const miss = (why: Miss): Miss & { mention: string } => ({ ...why, mention: mention(element) });
  const control = closest(element, (at) => isControl(roleOf(at))) ?? element;
  if ((need === "press" || need === "edit") && isDisabled(control)) return miss({ miss: "disabled" });
  if (
    need === "edit" &&
    kindOf(element) !== "choice" &&
    (element.matches("[readonly]") || element.ariaReadOnly === "true")
  ) {
    // Fields that ward off autofill drop the attribute once they have the focus.
    focus(element, "keep");
    if (element.matches("[readonly]") || element.ariaReadOnly === "true") return miss({ miss: "readOnly" });
  }
  let point: Point | Miss = { x: target.x ?? 0, y: target.y ?? 0 };
  if (target.x === undefined) {
    const surface = surfaceOf(element);
    if (!surface) return miss({ miss: "hidden" });
    if (need === "show") return take(element, centreInView(surface));
    if (attempt < MAX_MOVING_ATTEMPTS && (await isMoving(surface))) return miss({ miss: "moving" });
    point = findPoint(element, surface, attempt);
    if ("miss" in point) return miss(point);
  }
  if (need !== "press" && need !== "point") return take(element, point);
  if (isGuarded) arm(element, point);
  return { ...take(element, point), isFrame: embedsDocument(elementAt(point.x, point.y)) };
}

function centreInView(element: Element): Point {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  const isInside = top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
  element.scrollIntoView({ block: isInside ? "nearest" : "center", inline: "nearest", behavior: "instant" });
  const box = boxesOf(element)[0] ?? element.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Takes a point of a child frame into this frame, if the child can be reached there. */
function passOut(frameId: number, inner: Point, need: Need, isGuarded: boolean): Point | Miss {
  const owner = ownerOf(frameId);
  if (!owner) return { miss: "frameHidden" };
  rememberAround(owner);
  const point = outward(owner, inner);
  if (need === "exist" || need === "show") return point;
  const hit = elementAt(point.x, point.y);
  if (hit !== owner) return coveredBy(owner, hit);
  if (need === "press" && isGuarded) arm(undefined, point);
  if (need === "edit" && quirks.framesNeedFocus) (owner as HTMLElement).focus({ preventScroll: true });
  return point;
}

function read(field: Element) {
  const boxes = codeBoxesOf(field);
  return {
    value:
      boxes.length > 0
        ? boxes
            .slice(boxes.indexOf(field as HTMLInputElement))
            .map((box) => box.value)
            .join("")
        : fieldValue(field),
    shown: shownValue(field),
    hasFocus: contains(field, focusedElement()),
    isConnected: field.isConnected,
    isExpanded: field.ariaExpanded === "true",
    number: Number(field.ariaValueNow ?? Number.NaN),
    isMultiline: !(field instanceof HTMLInputElement),
  };
}

/** A ref's element as it is now, whatever has become of its name or row. */
function elementOf(ref: number): Element {
  return identityOf(ref)?.element.deref() ?? document.createElement("span");
}

function unlessClipped(element: Element): Element | undefined {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  const clips = (at: Element): boolean => {
    const box = at.getBoundingClientRect();
    const isOutside = top >= box.bottom || bottom <= box.top || left >= box.right || right <= box.left;
    return isOutside && !at.matches("html,body") && getComputedStyle(at).overflow !== "visible";
  };
  return closest(element, clips) && elementAt((left + right) / 2, (top + bottom) / 2) !== element ? undefined : element;
}

function cornersOf(element: Element | undefined): Point[] {
  const { left, top, right, bottom } = element?.getBoundingClientRect() ?? new DOMRect();
  return [
    { x: left, y: top },
    { x: right, y: top },
    { x: right, y: bottom },
    { x: left, y: bottom },
  ];
}

export const methods = {
  // Reading
  walk(params: WalkParams, backdrop: typeof embedder.backdrop, ref?: number) {
    embedder.backdrop = backdrop;
    return view(params, ref ? elementOf(ref) : undefined);
  },
  markup: (ref?: number) => markup(ref ? elementOf(ref) : document.documentElement),
  query,
  present,
  whereabouts,
  corners: (ref: number) => cornersOf(elementOf(ref)),
  shownCorners: (refs: number[]) => refs.map((ref) => cornersOf(unlessClipped(elementOf(ref)))),
  viewport() {
    const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
    return {
      width: innerWidth,
      height: innerHeight,
      scale: devicePixelRatio,
      /** A phone shrinks a page that is wider than its screen. */
      fit: visualViewport?.scale ?? 1,
      scrollX,
      scrollY,
      scrollWidth,
      scrollHeight,
    };
  },

  // Frames
  badge,
  showBadge,
  adopt,
  passOut,
  frameAt(ref: number) {
    const owner = identityOf(ref)?.element.deref();
    return { frameId: frameIdOf(owner), backdrop: owner ? backdropBehind(owner) : null };
  },
  pointIn: (ref: number, point: Point) => inward(elementOf(ref), point),
  /** The corners of all embedded documents but these. */
  framesBesides: (frameIds: number[]) =>
    [...allElements()].filter((at) => embedsDocument(at) && !frameIds.includes(frameIdOf(at) ?? -1)).map(cornersOf),
  pointsOut(frameId: number, points: Point[]) {
    const owner = ownerOf(frameId);
    return owner ? points.map((point) => outward(owner, point)) : [];
  },

  // Waiting
  loaded,
  nextFrame,
  nextMutation,
  /** Says whether new elements have appeared, on a page that is cheap to search for their listeners. */
  async settled(needsFrame: boolean) {
    // A field that is being typed in may yet bring suggestions, whatever else has changed.
    const { element, at } = lastAim;
    await settled(at, needsFrame, () => (kindOf(element) === "text" && read(element).hasFocus) || !hasNewWords());
    return {
      mayHaveNewListeners: mutations.layouts !== layoutsReported && isSmall(document.documentElement, CHEAP_PAGE),
    };
  },

  // Acting
  aim,
  /** Aims at the focused element, unless it is a frame, whose ref is returned. */
  aimAtFocus(): Aim | number {
    const focused = focusedElement() ?? document.documentElement;
    const aimed = take(focused);
    return aimed.isFrame ? aimed.ref : aimed;
  },
  aimAgain: (ref: number) => void take(elementOf(ref)),
  hasArrived,
  disarm,
  foresee: (ref: number, gesture: Gesture) => foresee(gesture, elementOf(ref)),
  holdBack,
  endWatch,
  dropWatch,
  describeHeld,
  settleHeld,
  forgetPendingWork,
  takeChanges() {
    forgetPendingWork();
    layoutsReported = mutations.layouts;
    return takeChanges();
  },
  /** What the field holds, unless the page put the focus somewhere else. */
  focus: (ref: number, caret: Caret) => (focus(elementOf(ref), caret) ? read(elementOf(ref)) : null),
  blur(ref: number) {
    const field = elementOf(ref);
    if (field instanceof HTMLElement) field.blur();
    announceFocus();
  },
  read: (ref: number) => read(elementOf(ref)),
  readRendered: (ref: number) => rendered().then(() => read(elementOf(ref))),
  setValue: (ref: number, value: string) => setValue(elementOf(ref), value),
  pasteInMonaco: (ref: number, text: string) => pasteInMonaco(elementOf(ref), text),
  radioFor: (ref: number, value: string) => refOf(radioFor(elementOf(ref), value), new Rows()),
  optionFor(ref: number, value: string) {
    const option = optionFor(elementOf(ref), value);
    return option ? { ref: refOf(option, new Rows()), label: nameOf(option, "option") } : null;
  },
  choiceOf: (ref: number, value: string) => choiceOf(elementOf(ref), value),
  suggests: (ref: number, value: string) => suggests(elementOf(ref), value),
  displayOf: (ref: number) => displayOf(elementOf(ref)),
  hasTaken: (ref: number, option: number, label: string, before: string) =>
    hasTaken(elementOf(ref), elementOf(option), label, before),
  mutationCount: () => mutations.count,
  scroll(ref: number | null, params: ScrollParams) {
    if (!ref) take(elementAt(innerWidth / 2, innerHeight / 2) ?? document.documentElement);
    return scroll(ref ? elementOf(ref) : undefined, params);
  },
  watchPaste,
  pasteOutcome,
  writeClipboard,
  commandPaste,
  syntheticPaste,
  hasFileInput: (ref: number) => fileInputOf(elementOf(ref)) !== undefined,
  setFiles(ref: number, files: FileData[]) {
    const input = fileInputOf(elementOf(ref));
    if (!input) throw refusal("not_actionable", `${mention(elementOf(ref))} has no file input.`);
    setFiles(input, files);
  },
  dropFiles: (ref: number, files: FileData[]) => dropFiles(elementOf(ref), files),
  syntheticMove: (point: Point) => void synthetic.move(point),
  syntheticClick: (ref: number, at: Point, how: Omit<ClickParams, "target">) =>
    synthetic.click(elementOf(ref), at, how),
  isDraggable: (ref: number) => synthetic.draggableAt(elementOf(ref)) !== null,
  holdBackDrag,
  wasDragHeldBack,
  syntheticGrab: synthetic.grab,
  syntheticCarry: synthetic.carry,
  syntheticPress: press,
};

export type Methods = typeof methods;
