// What a person can see of an element. Visibility is handed down the tree, so each element is judged once.

import { imageOf } from "./boxes";
import { Contrast } from "./contrast";
import { closest, eachChild, editContextOf, isRoot, parentOf } from "./dom";
import { showsOnHover } from "./hover";
import { untilYield } from "./memo";
import { withoutKey } from "./secrets";

export interface Visibility {
  /** Not rendered, and neither is anything in it. */
  gone: boolean;
  /** visibility: hidden, which a child can undo. */
  invisible: boolean;
  opacity: number;
  /** "tiny" is how pages keep things for screen readers only. "shut" is a collapsed panel. */
  clip: "" | "tiny" | "shut";
  /** Whether an absolutely positioned child would escape the clip. */
  escapable: boolean;
  /** It is in a panel that the page has put out of the way, so not even its controls are meant to be used. */
  parked?: boolean;
  /** The box of an ancestor with overflow: clip, beyond which nobody can scroll. */
  bounds?: DOMRect;
}

const PLAIN_SIGHT: Visibility = { gone: false, invisible: false, opacity: 1, clip: "", escapable: false };
const GONE: Visibility = { ...PLAIN_SIGHT, gone: true };
const MIN_OPACITY = 0.06;
const FAR_OFF = 500;
const MAX_UNSEEN_CONTROLS = 8;
const MIN_LINE_PIXELS = 4;

/** Elements whose content is not page text. */
export const SILENT_TAGS = new Set(
  "script style template head noscript meta link title defs desc symbol datalist metadata".split(" "),
);

export function look(
  element: Element,
  style: CSSStyleDeclaration,
  display: string,
  outer: Visibility,
  measured?: DOMRect,
): Visibility {
  if (outer.gone) return GONE;
  if (display === "none") {
    const image = element.localName === "area" ? imageOf(element) : null;
    return image ? visibilityOf(image) : GONE;
  }
  let { opacity, clip, escapable, bounds } = outer;
  let invisible = false;
  if (!element.checkVisibility({ visibilityProperty: true })) {
    if (display !== "contents" && !element.checkVisibility()) return GONE;
    invisible = style.visibility !== "visible";
  }
  const ownOpacity = style.opacity;
  // Something that is fading in will be there by the time anyone acts on it.
  if (ownOpacity !== "1" && !isFadingIn(element)) opacity *= Number(ownOpacity);
  const position = style.position;
  if (position === "fixed" || (position === "absolute" && escapable)) clip = "";
  else if (position !== "static") escapable = false;
  if (position === "fixed" || position === "absolute") bounds = undefined;
  if (!clip && display !== "contents" && (display !== "inline" || position !== "static")) {
    const box = measured ?? element.getBoundingClientRect();
    clip = isRoot(element) ? "" : clipOf(element, style, position, box);
    if (bounds && !overlap(box, bounds)) clip ||= "tiny";
    if (style.overflow === "clip") bounds = box;
    escapable = clip !== "" && position === "static";
    const filter = style.filter;
    if (filter !== "none") opacity *= Number(/opacity\(([\d.]+)\)/.exec(filter)?.[1] ?? 1);
  }
  const same = invisible === outer.invisible && opacity === outer.opacity && clip === outer.clip;
  if (same && escapable === outer.escapable && bounds === outer.bounds) return outer;
  const sight = { gone: false, invisible, opacity, clip, escapable, bounds };
  return showsText(sight) ? sight : { ...sight, parked: outer.parked || (!same && isParked(element)) };
}

/** A few unseen controls lie under their drawings, or show on hover. Many are a picker or a drawer that is not in use. */
function isParked(element: Element): boolean {
  const controls = element.querySelectorAll("a[href],button,input,select,[role=button],[role=option],[role^=menuitem]");
  const most =
    element.ariaHidden === "true" || element.matches("[role$=dialog],[role=menu],[role=listbox]")
      ? 1
      : MAX_UNSEEN_CONTROLS;
  return controls.length > most && !element.matches(":focus-within");
}

function overlap(a: DOMRect, b: DOMRect): boolean {
  return a.right >= b.left && a.left <= b.right && a.bottom >= b.top && a.top <= b.bottom;
}

function clipOf(element: Element, style: CSSStyleDeclaration, position: string, box: DOMRect): Visibility["clip"] {
  if (style.contentVisibility === "hidden") return "shut";
  const { width, height, right, bottom, left, top } = box;
  if ((width <= 1 || height <= 1) && style.overflow !== "visible")
    return width > 0 === height > 0 || Math.max(width, height) < MIN_LINE_PIXELS || editContextOf(element)
      ? "tiny"
      : "shut";
  if (height < MIN_LINE_PIXELS && (style.transform !== "none" || style.scale !== "none")) {
    const isShrunk = width + height === 0 || (element as HTMLElement).offsetHeight > 2 * MIN_LINE_PIXELS;
    if (isShrunk) return isAnimated(element) ? "" : "shut";
  }
  if (position === "absolute" && /^rect\([01]px, [01]px, [01]px/.test(style.clip)) return "tiny";
  if (hasNoArea(style.clipPath) || Number.parseFloat(style.textIndent) < -FAR_OFF) return "tiny";
  if (position === "fixed" && innerWidth > 0 && width * height > 0 && (element as HTMLElement).offsetParent === null) {
    const isOffscreen = right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight;
    return isOffscreen && !isAnimated(element) ? "tiny" : "";
  }
  // Asking for the scroll position is slow, and most boxes do not need it.
  const isBefore = (right < 0 && right + scrollX < 0) || (bottom < 0 && bottom + scrollY < 0);
  return isBefore && !canScrollBack(element) ? "tiny" : "";
}

function hasNoArea(clipPath: string): boolean {
  if (clipPath === "none") return false;
  const corners = /^polygon\((.*)\)$/.exec(clipPath)?.[1]?.split(", ");
  return corners ? new Set(corners).size < 3 : /^(inset\((50|100)%|circle\(0)/.test(clipPath);
}

function canScrollBack(element: Element): boolean {
  for (let at = parentOf(element); at && at !== document.scrollingElement; at = parentOf(at)) {
    if (at.scrollTop !== 0 || at.scrollLeft !== 0 || getComputedStyle(at).flexDirection.endsWith("reverse"))
      return true;
  }
  return document.dir === "rtl" && document.documentElement.scrollWidth > innerWidth;
}

function isAnimated(element: Element): boolean {
  return element.getAnimations().some((animation) => animation.playState === "running");
}

function isFadingIn(element: Element): boolean {
  return element.getAnimations().some(({ effect, playState }) => {
    const last = effect instanceof KeyframeEffect ? effect.getKeyframes().at(-1)?.opacity : undefined;
    return playState === "running" && Number(last ?? 0) > MIN_OPACITY;
  });
}

export function showsText(sight: Visibility): boolean {
  return !sight.gone && !sight.invisible && !sight.clip && sight.opacity >= MIN_OPACITY;
}

/** Pages hide real controls under their own drawings, so a control may be faded or tiny. */
export function showsControl(sight: Visibility, element: Element, style: CSSStyleDeclaration): boolean {
  if (sight.gone || sight.invisible || sight.parked || sight.clip === "shut") return false;
  return (
    showsText(sight) ||
    element instanceof HTMLInputElement ||
    editContextOf(element) !== undefined ||
    style.pointerEvents !== "none"
  );
}

export const visibilityOf: (element: Element | null) => Visibility = untilYield(
  (element: Element | null): Visibility => {
    if (!element) return PLAIN_SIGHT;
    const style = getComputedStyle(element);
    return look(element, style, style.display, visibilityOf(parentOf(element)));
  },
);

export function isShown(element: Element): boolean {
  return showsControl(visibilityOf(element), element, getComputedStyle(element));
}

/** Whether a hidden element shows once the pointer is over what holds it. */
export function isShownOnHover(element: Element): boolean {
  const hidden = closest(element, (at) => !visibilityOf(parentOf(at)).gone && !visibilityOf(parentOf(at)).invisible);
  const { gone, invisible } = visibilityOf(hidden);
  if (!hidden || !(gone || invisible) || !showsText(visibilityOf(parentOf(hidden)))) return false;
  const isOwnHidden = closest(element, (at) => at === hidden || getComputedStyle(at).display === "none") !== hidden;
  return !isOwnHidden && showsOnHover(hidden, gone ? "display" : "visibility");
}

export function isReadable(node: Text, contrast: Contrast): boolean {
  const parent = parentOf(node);
  if (parent instanceof HTMLDetailsElement && !parent.open) return false;
  return parent !== null && showsText(visibilityOf(parent)) && contrast.isLegible(parent, getComputedStyle(parent));
}

/** Like eachChild, without what an element holds only as a fallback or keeps folded away. */
export function eachShownChild(element: Element, visit: (child: Node) => void): void {
  if (element instanceof HTMLDetailsElement && !element.open) {
    const summary = element.querySelector(":scope > summary");
    if (summary) visit(summary);
  } else if (!/^(textarea|select|iframe|video|audio|object)$/.test(element.localName)) eachChild(element, visit);
}

/** The text that a person can read in an element, up to about limit characters. */
export function readableText(
  root: Element,
  limit: number,
  contrast = new Contrast(),
  skips?: (part: Element) => boolean,
): string {
  let text = "";
  const visit = (element: Element, outer: Visibility): void => {
    if (text.length > limit || SILENT_TAGS.has(element.localName) || skips?.(element)) return;
    const style = getComputedStyle(element);
    const sight = look(element, style, style.display, outer);
    if (sight.gone) return;
    const gap = style.display === "inline" && element.localName !== "br" ? "" : " ";
    text += gap;
    // 10² is not 102.
    if (element.localName === "sup" && /\d/.test(text.slice(-1)) && /^[-+−]?\d/.test(element.textContent)) text += "^";
    eachShownChild(element, (child) => {
      if (child instanceof Element) visit(child, sight);
      else if (child instanceof Text && showsText(sight) && contrast.isLegible(element, style))
        text += withoutKey(child.data, element);
    });
    text += gap;
  };
  visit(root, visibilityOf(parentOf(root)));
  return text.replace(/\s+/g, " ").trim();
}
