// What the background can ask of a frame. Elements are named by their refs, since the page's own
// operations, and those that were suspended, come between the calls of another.

import { refusal } from "../base/failure";
import type { ClickParams, FileData, Point, ScrollParams, TableParams, WalkParams } from "../base/wire.gen";
import { useStorage } from "./debug/storage";
import { inspect, overflowOfPage } from "./debug/styles";
import { isForCode, isPartlyDrawn } from "./dom/code-editors";
import { backdropBehind, embedder } from "./dom/contrast";
import { allElements, closest, contains, elementAt, embedsDocument, focusedElement, isSmall } from "./dom/dom";
import { mutations } from "./dom/mutations";
import { codeBoxesOf, conceal } from "./dom/secrets";
import { describeCaret, describeSelection } from "./dom/selection";
import { afterCaretScroll } from "./input/caret-scroll";
import { type Caret, focus, isPlaced } from "./input/focus";
import { adopt, badge, frameIdOf, inward, outward, ownerOf, showBadge } from "./input/frames";
import { disarm, hasArrived, hasMissedKeys, holdBackDrag, wasDragHeldBack } from "./input/guard";
import { completeActivation, press, watchActivation } from "./input/keys";
import { leave } from "./input/leave";
import { forgetPendingWork } from "./input/pending";
import { takePrompts } from "./input/prompts";
import { paneBeyondPage, scroll } from "./input/scroll";
import { loaded, nextFrame, nextMutation, rendered, settled } from "./input/settle";
import * as synthetic from "./input/synthetic";
import { type Aim, aim, lastAim, passOut, take } from "./input/take";
import { isMessageBox } from "./risk/controls";
import { describeHeld, dropWatch, endWatch, holdDownloads, settleHeld } from "./risk/downloads";
import { causeOf, foresee, type Gesture } from "./risk/risk";
import { isOnlyFocus, newWords, takeChanges } from "./snapshot/changes";
import { mention } from "./snapshot/describe";
import { changedLooks, forgetLooks } from "./snapshot/looks";
import { markup } from "./snapshot/markup";
import { identityOf, refOf } from "./snapshot/refs";
import { Rows } from "./snapshot/rows";
import { fieldValue, isProxy, kindOf, shownValue } from "./snapshot/values";
import { view, whereabouts } from "./snapshot/view";
import { measureTables } from "./tables/find";
import { readTable } from "./tables/read";
import { present, query } from "./target/query";
import { rangesOf, showingText } from "./target/text";
import { radioFor } from "./widgets/choices";
import { setValue } from "./widgets/fields";
import * as lists from "./widgets/lists";
import { commandPaste, pasteInCode, pasteOutcome, syntheticPaste, watchPaste, writeClipboard } from "./widgets/paste";
import { addressOf, save } from "./widgets/save";
import { readSlider } from "./widgets/slider";
import { holderOf, lineBreakFor, select, whereTaken } from "./widgets/text";
import { dropFiles, fileInputOf, offerFiles, setFiles } from "./widgets/upload";

const CHEAP_PAGE = 10_000;

let layoutsReported = 0;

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
    /** An empty last line shows in no value, only here. */
    elements: field.getElementsByTagName("*").length,
    hasFocus: contains(field, focusedElement()),
    isInPage: field.isConnected,
    isNumber: field.matches("input[type=number]"),
    isPlaced: isPlaced(field),
    isProxy: isProxy(field),
    isForCode: kindOf(field) === "editor" && isForCode(field),
    isPartial: kindOf(field) === "editor" && isPartlyDrawn(field),
    isMultiline: !(field instanceof HTMLInputElement),
  };
}

/** A ref's element as it is now, whatever has become of its name or row. */
function elementOf(ref: number): Element {
  return identityOf(ref)?.element.deref() ?? document.createElement("span");
}

function refFor(element: Element | undefined): number | undefined {
  return element && refOf(element, new Rows());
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
  return cornersOfBox(element?.getBoundingClientRect() ?? new DOMRect());
}

function cornersOfBox({ left, top, right, bottom }: DOMRect): Point[] {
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
    forgetLooks();
    return view(params, ref ? elementOf(ref) : undefined);
  },
  markup: (ref?: number) => markup(ref ? elementOf(ref) : document.documentElement),
  inspect: (properties: string[], ref?: number) => inspect(properties, ref ? elementOf(ref) : undefined),
  overflowOfPage: () => overflowOfPage(),
  useStorage,
  measureTables,
  readTable: (params: TableParams, ref?: number) => readTable(params, ref ? elementOf(ref) : undefined),
  /** The corners of each line on which the page shows one of the texts. */
  echoCorners: (texts: string[]) =>
    texts
      .flatMap((text) => showingText(text, false).flatMap((holder) => rangesOf(holder, text)))
      .flatMap((range) => [...range.getClientRects()].map(cornersOfBox)),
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

  paneBeyondPage,

  // Frames
  /** For a moment, cancels the event of that type, by which the driver knows this frame. */
  answerTo: (type: string) =>
    addEventListener(type, (event) => event.preventDefault(), { signal: AbortSignal.timeout(10_000) }),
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
    await settled(
      at,
      needsFrame,
      () => (kindOf(element) === "text" && read(element).hasFocus) || newWords().length === 0,
    );
    return {
      isClosing: window.closed,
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
  hasMissedKeys,
  watchActivation,
  completeActivation,
  disarm,
  foresee(ref: number, gesture: Gesture, holdsDownloads: boolean) {
    if (holdsDownloads) holdDownloads();
    return foresee(gesture, elementOf(ref));
  },
  /** With a verb, gives the cause that what was last aimed at would be. */
  watch(holdsDownloads: boolean, verb: string) {
    if (holdsDownloads) holdDownloads();
    return verb ? causeOf(verb, lastAim.element) : null;
  },
  endWatch,
  dropWatch,
  describeHeld,
  settleHeld,
  forgetPendingWork,
  async takeChanges(withLooks: boolean) {
    forgetPendingWork();
    layoutsReported = mutations.layouts;
    const looks = changedLooks();
    const changes = takeChanges();
    const notes = withLooks ? looks(changes.every(isOnlyFocus)) : [];
    forgetLooks();
    return { changes, notes: [...notes, ...(await takePrompts())] };
  },
  /** What the field holds, unless the page put the focus somewhere else. */
  focus(ref: number, caret: Caret) {
    const field = elementOf(ref);
    // The page is one that is cheap to search for listeners.
    const isPlain =
      !field.matches("[maxlength],[pattern]") &&
      codeBoxesOf(field).length === 0 &&
      isSmall(document.documentElement, CHEAP_PAGE);
    return focus(field, caret) ? { ...read(field), isPlain } : null;
  },
  blur: (ref: number) => leave(ref ? elementOf(ref) : undefined),
  read: (ref: number) => read(elementOf(ref)),
  readRendered: (ref: number) => rendered().then(() => read(elementOf(ref))),
  setValue: (ref: number, value: string) => setValue(elementOf(ref), value),
  /** The origin is the document's own: its address does not tell that of a blank or a sandboxed frame. */
  fitForSecret: (ref: number) =>
    elementOf(ref) instanceof HTMLInputElement && kindOf(elementOf(ref)) === "text"
      ? { origin, isInBoxes: codeBoxesOf(elementOf(ref)).length > 0 }
      : null,
  concealField: (ref: number) => conceal(elementOf(ref)),
  pasteInCode: (ref: number, text: string) => pasteInCode(elementOf(ref), text),
  lineBreakFor: (ref: number) => lineBreakFor(elementOf(ref), isMessageBox(elementOf(ref))),
  whereTaken: (ref: number, text: string) => whereTaken(elementOf(ref), text),
  holderOf: (text: string) => refFor(holderOf(text)),
  select: (ref: number, piece: string, caret?: "before" | "after") => select(elementOf(ref), piece, caret),
  describeSelected: () => describeSelection() || describeCaret(),
  radioFor: (ref: number, value: string) => refOf(radioFor(elementOf(ref), value), new Rows()),
  beginChoice: (ref: number, value: string) => lists.begin(elementOf(ref), value),
  listState: (ref: number) => lists.stateOf(elementOf(ref)),
  optionFor: (ref: number, isLastLook: boolean) => lists.optionFor(elementOf(ref), isLastLook),
  heldWith: (ref: number, label: string) => lists.heldWith(elementOf(ref), label),
  offered: (ref: number) => lists.offered(elementOf(ref)),
  scrollList: (ref: number) => lists.scrollOn(elementOf(ref)),
  judgeChoice: (ref: number, value: string) => lists.judge(elementOf(ref), value),
  readSlider: (ref: number) => rendered().then(() => readSlider(elementOf(ref))),
  mutationCount: () => mutations.count,
  async scroll(ref: number | null, params: ScrollParams) {
    await afterCaretScroll();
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
  offerFiles,
  addressOf: (ref: number) => addressOf(elementOf(ref)),
  save,
  dropFiles: (ref: number, files: FileData[]) => dropFiles(elementOf(ref), files),
  syntheticMove: (point: Point) => void synthetic.move(point),
  syntheticClick: (ref: number, at: Point, how: Omit<ClickParams, "target">) =>
    synthetic.click(ref ? elementOf(ref) : document.documentElement, at, how),
  isDraggable: (ref: number) => synthetic.draggableAt(elementOf(ref)) !== null,
  holdBackDrag,
  wasDragHeldBack,
  syntheticGrab: synthetic.grab,
  syntheticCarry: synthetic.carry,
  syntheticPress: press,
};

export type Methods = typeof methods;
