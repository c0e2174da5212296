// What the background can ask of a frame. An action aims at an element, which then is the subject
// of the calls that follow; a tab runs one operation at a time.

import { refusal } from "../base/failure";
import type { ClickParams, FileData, Point, ScrollParams, Target, WalkParams } from "../base/wire.gen";
import { nameOf } from "./aria/name";
import { isControl, roleOf } from "./aria/role";
import { isDisabled } from "./aria/states";
import { boxesOf } from "./dom/boxes";
import { backdropBehind, embedder } from "./dom/contrast";
import {
  allElements,
  closest,
  contains,
  elementAt,
  embedsDocument,
  focusedElement,
  IS_FIREFOX,
  isFrame,
  isSmall,
} from "./dom/dom";
import { mutations } from "./dom/mutations";
import { codeBoxesOf } from "./dom/secrets";
import { coveredBy, findPoint, isMoving, type Miss, surfaceOf } from "./input/aim";
import { announceFocus } from "./input/focus";
import { adopt, badge, frameIdOf, inward, outward, ownerOf, showBadge } from "./input/frames";
import { arm, disarm, hasArrived, holdBackDrag, wasDragHeldBack } from "./input/guard";
import { press } from "./input/keys";
import { forgetAgenda, watchAgenda } from "./input/pending";
import { scroll } from "./input/scroll";
import { loaded, nextFrame, nextMutation, rendered, settled } from "./input/settle";
import * as synthetic from "./input/synthetic";
import { dropHeld, heldBack, holdBack, releaseHeld } from "./risk/hold";
import { foresee, type Gesture } from "./risk/risk";
import { backingOf } from "./snapshot/backing";
import { hasNewWords, rememberAround, takeChanges } from "./snapshot/changes";
import { mention } from "./snapshot/describe";
import { markup } from "./snapshot/markup";
import { pasteInMonaco } from "./snapshot/monaco";
import { present, query } from "./snapshot/query";
import { identityOf, refOf } from "./snapshot/refs";
import { Rows } from "./snapshot/rows";
import { resolve } from "./snapshot/target";
import { type FieldKind, fieldOf, fieldValue, kindOf, shownValue } from "./snapshot/values";
import { view, whereabouts } from "./snapshot/view";
import { choiceOf, displayOf, hasTaken, offersChoices, optionFor, radioFor, suggests } from "./widgets/choices";
import { type Caret, focus, setValue } from "./widgets/fields";
import { commandPaste, pasteOutcome, syntheticPaste, watchPaste, writeClipboard } from "./widgets/paste";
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
}

const MAX_MOVING_ATTEMPTS = 20;
const CHEAP_PAGE = 10_000;

let subject: Element = document.documentElement;
let aimedAt = 0;
let layoutsReported = 0;

function take(element: Element, point: Point = { x: 0, y: 0 }): Aim {
  subject = element;
  aimedAt = performance.now();
  rememberAround(element);
  watchAgenda();
  return {
    point,
    ref: refOf(element, new Rows()),
    mention: mention(element),
    kind: kindOf(element),
    role: roleOf(element),
    offers: kindOf(element) !== "text" || !offersChoices(element) ? "" : backingOf(element) ? "only" : "suggestions",
    isFrame: isFrame(element),
  };
}

async function aim(target: Target, need: Need, attempt: number): Promise<Aim | Miss | null> {
  const found = resolve(target);
  if (!found) return null;
  const element = need === "edit" ? fieldOf(found) : found;
  if (need === "exist") return take(element);
  const miss = (why: string): Miss => ({ miss: `${mention(element)} ${why}` });
  const control = closest(element, (at) => isControl(roleOf(at))) ?? element;
  if ((need === "press" || need === "edit") && isDisabled(control)) return miss("is disabled");
  if (
    need === "edit" &&
    kindOf(element) !== "choice" &&
    (element.matches("[readonly]") || element.ariaReadOnly === "true")
  ) {
    // Fields that ward off autofill drop the attribute once they have the focus.
    focus(element, "keep");
    if (element.matches("[readonly]") || element.ariaReadOnly === "true") return miss("is read-only");
  }
  let point: Point | Miss = { x: target.x ?? 0, y: target.y ?? 0 };
  if (target.x === undefined) {
    const surface = surfaceOf(element);
    if (!surface) return miss("is not visible");
    if (need === "show") return take(element, centreInView(surface));
    if (attempt < MAX_MOVING_ATTEMPTS && (await isMoving(surface))) return miss("keeps moving");
    point = findPoint(element, surface, attempt);
    if ("miss" in point) return miss(point.miss);
  }
  if (need !== "press" && need !== "point") return take(element, point);
  arm(element, point);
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
function passOut(frameId: number, inner: Point, need: Need): Point | Miss {
  const owner = ownerOf(frameId);
  if (!owner) return { miss: "is in a frame that is not shown" };
  rememberAround(owner);
  const point = outward(owner, inner);
  if (need === "exist" || need === "show") return point;
  const hit = elementAt(point.x, point.y);
  if (hit !== owner) return { miss: hit ? coveredBy(owner, hit) : "is outside the viewport" };
  if (need === "press") arm(undefined, point);
  // There a sandboxed frame may not take the focus for itself.
  if (need === "edit" && IS_FIREFOX) (owner as HTMLElement).focus({ preventScroll: true });
  return point;
}

function read(field = subject) {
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
  walk(params: WalkParams, backdrop: typeof embedder.backdrop) {
    embedder.backdrop = backdrop;
    return view(params, params.target ? subject : undefined);
  },
  markup: (ofSubject: boolean) => markup(ofSubject ? subject : document.documentElement),
  query,
  present,
  whereabouts,
  /** The corners of the refs' elements, or of the subject's. */
  corners: (refs?: number[]) =>
    refs ? refs.map((ref) => cornersOf(unlessClipped(elementOf(ref)))) : [cornersOf(subject)],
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
    await settled(aimedAt, needsFrame, () => (kindOf(subject) === "text" && read().hasFocus) || !hasNewWords());
    return {
      mayHaveNewListeners: mutations.layouts !== layoutsReported && isSmall(document.documentElement, CHEAP_PAGE),
    };
  },

  // Acting
  aim,
  /** Takes the focused element as the subject, unless it is a frame, whose ref is returned. */
  aimAtFocus(): Aim | number {
    const focused = focusedElement() ?? document.documentElement;
    const aimed = take(focused);
    return aimed.isFrame ? aimed.ref : aimed;
  },
  takeAgain: (ref: number) => void take(elementOf(ref)),
  hasArrived,
  disarm,
  foresee: (gesture: Gesture) => foresee(gesture, subject),
  holdBack,
  heldBack,
  releaseHeld,
  dropHeld,
  takeChanges() {
    forgetAgenda();
    layoutsReported = mutations.layouts;
    return takeChanges();
  },
  /** What the subject holds, unless the page put the focus somewhere else. */
  focus: (caret: Caret) => (focus(subject, caret) ? read() : null),
  blur() {
    if (subject instanceof HTMLElement) subject.blur();
    announceFocus();
  },
  read: (ref: number) => read(elementOf(ref)),
  readRendered: (ref: number) => rendered().then(() => read(elementOf(ref))),
  setValue: (value: string) => setValue(subject, value),
  pasteInMonaco: (text: string) => pasteInMonaco(subject, text),
  radioFor: (value: string) => refOf(radioFor(subject, value), new Rows()),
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
  scroll(ofSubject: boolean, params: ScrollParams) {
    if (!ofSubject) take(elementAt(innerWidth / 2, innerHeight / 2) ?? document.documentElement);
    return scroll(ofSubject ? subject : undefined, params);
  },
  watchPaste,
  pasteOutcome,
  writeClipboard,
  commandPaste,
  syntheticPaste,
  hasFileInput: () => fileInputOf(subject) !== undefined,
  setFiles(files: FileData[]) {
    const input = fileInputOf(subject);
    if (!input) throw refusal("not_actionable", `${mention(subject)} has no file input.`);
    setFiles(input, files);
  },
  dropFiles: (files: FileData[]) => dropFiles(subject, files),
  syntheticMove: (point: Point) => void synthetic.move(point),
  syntheticClick: (at: Point, how: Omit<ClickParams, "target">) => synthetic.click(subject, at, how),
  isDraggable: () => synthetic.draggableAt(subject) !== null,
  holdBackDrag,
  wasDragHeldBack,
  syntheticGrab: synthetic.grab,
  syntheticCarry: synthetic.carry,
  syntheticPress: press,
};

export type Methods = typeof methods;
