// Whether text stands out from what is behind it.

import { childElements, parentOf } from "./dom";

type Color = [red: number, green: number, blue: number, alpha: number];

const MIN_FONT_PIXELS = 4;
const MIN_DIFFERENCE = 12;
const PAINTERS = "img,picture,video,canvas,svg,iframe";

/** Judges text colours, remembering backgrounds for as long as the DOM stands still. */
export class Contrast {
  /** null stands for a picture, or anything else whose colour is unknown. */
  private readonly backdrops = new Map<Element, Color | null>();

  isLegible(element: Element, style: CSSStyleDeclaration): boolean {
    if (element instanceof SVGElement) return style.fill !== "none" || style.stroke !== "none";
    return !isMicroscopic(style) && this.standsOut(element, style);
  }

  /** Text in the colour of its background. Icons hide their labels in other ways. */
  isCamouflaged(element: Element, style: CSSStyleDeclaration): boolean {
    return parseColor(style.webkitTextFillColor)?.[3] === 1 && !this.standsOut(element, style);
  }

  private standsOut(element: Element, style: CSSStyleDeclaration): boolean {
    const text = parseColor(style.webkitTextFillColor);
    if (!text) return true;
    const backdrop = this.backdropOf(element, style);
    const shows = (color: Color): boolean =>
      color[3] > 0.05 && (!backdrop || difference(color, backdrop) >= MIN_DIFFERENCE);
    if (shows(text) || colorsIn(style.textShadow).some(shows)) return true;
    return isPaintedOtherwise(element, style) || (text[3] > 0.05 && this.hasLayerBehind(element, text));
  }

  private backdropOf(element: Element, style?: CSSStyleDeclaration): Color | null {
    let backdrop = this.backdrops.get(element);
    if (backdrop !== undefined) return backdrop;
    style ??= getComputedStyle(element);
    const own = backgroundOf(style);
    if (!own || own[3] === 1) backdrop = own;
    else {
      const parent = parentOf(element);
      const behind = parent ? this.backdropOf(parent) : canvasColor(style);
      backdrop = behind && own[3] > 0 ? blend(own, behind) : behind;
    }
    this.backdrops.set(element, backdrop);
    return backdrop;
  }

  /** Pale text often lies on a picture or a dark layer that is no ancestor of it. */
  private hasLayerBehind(element: Element, text: Color): boolean {
    const box = element.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const isLayer = (style: CSSStyleDeclaration): boolean => {
      const color = backgroundOf(style);
      return !color || (color[3] > 0.2 && difference(text, color) >= MIN_DIFFERENCE);
    };
    const covers = (other: Element): boolean => {
      const { left, right, top, bottom } = other.getBoundingClientRect();
      const within = x >= left && x <= right && y >= top && y <= bottom;
      if (within && (other.matches(PAINTERS) || isLayer(getComputedStyle(other)))) return true;
      return (within || bottom === top) && childElements(other).slice(0, 20).some(covers);
    };
    for (let at: Element | null = element; at; at = parentOf(at)) {
      for (const pseudo of ["::before", "::after"]) {
        const style = getComputedStyle(at, pseudo);
        if (style.content !== "none" && style.position !== "static" && isLayer(style)) return true;
      }
      const own = getComputedStyle(at);
      if (own.boxShadow.includes("inset") && colorsIn(own.boxShadow).some((color) => difference(text, color) > 100))
        return true;
      if (backgroundOf(own)?.[3] === 1 && at !== document.body) return false;
      const siblings = childElements(at.parentNode);
      const index = siblings.indexOf(at);
      if (siblings.slice(Math.max(0, index - 20), index + 20).some((other) => other !== at && covers(other)))
        return true;
    }
    return false;
  }
}

export function isMicroscopic(style: CSSStyleDeclaration): boolean {
  return Number.parseFloat(style.fontSize) < MIN_FONT_PIXELS;
}

/** Null for a picture or a gradient, unless that has one colour only. */
function backgroundOf({ backgroundImage, backgroundColor }: CSSStyleDeclaration): Color | null {
  if (backgroundImage === "none") return parseColor(backgroundColor);
  const [first, ...others] = backgroundImage.includes("url(") ? [] : colorsIn(backgroundImage);
  return first?.[3] === 1 && others.every((other) => other === first) ? first : null;
}

function colorsIn(css: string): Color[] {
  return (css.match(/\b(rgba?|(ok)?l(ab|ch)|color)\([^)]*\)/g) ?? []).flatMap((color) => {
    const parsed = parseColor(color);
    return parsed ? [parsed] : [];
  });
}

function isPaintedOtherwise(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.webkitTextStrokeWidth !== "0px" || style.mixBlendMode !== "normal") return true;
  for (let at: Element | null = element; at; at = parentOf(at)) {
    if (getComputedStyle(at).backgroundClip === "text") return true;
  }
  return false;
}

/** What the embedding page shows behind this frame. */
export const embedder: { backdrop: Color | null } = { backdrop: null };

export function backdropBehind(frame: Element): Color | null {
  for (let at: Element | null = frame; at; at = parentOf(at)) {
    const style = getComputedStyle(at);
    const color = parseColor(style.backgroundColor);
    if (style.backgroundImage !== "none" || color?.[3] !== 0) return color?.[3] === 1 ? color : null;
    if (at === document.documentElement) return canvasColor(style);
  }
  return null;
}

function canvasColor(root: CSSStyleDeclaration): Color | null {
  const scheme = `${root.colorScheme} ${document.querySelector<HTMLMetaElement>("meta[name=color-scheme]")?.content}`;
  const prefersDark = !scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches;
  if (scheme.includes("dark") && prefersDark) return [18, 18, 18, 1];
  return window === top ? [255, 255, 255, 1] : embedder.backdrop;
}

const parsed = new Map<string, Color | null>();
let palette: OffscreenCanvasRenderingContext2D | null | undefined;

function parseColor(css: string): Color | null {
  let color = parsed.get(css);
  if (color === undefined) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = css.startsWith("rgb")
      ? (css.match(/[\d.]+/g) ?? []).map(Number)
      : painted(css);
    color = [red, green, blue, alpha];
    if (parsed.size < 2000) parsed.set(css, color);
  }
  return color;
}

/** Colours in other spaces, such as oklch, are converted by painting them. */
function painted(css: string): number[] {
  palette ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!palette) return [];
  palette.clearRect(0, 0, 1, 1);
  palette.fillStyle = css;
  palette.fillRect(0, 0, 1, 1);
  return [...palette.getImageData(0, 0, 1, 1).data].map((value, at) => (at === 3 ? value / 255 : value));
}

function blend([red, green, blue, alpha]: Color, behind: Color): Color {
  const mix = (front: number, back: number): number => front * alpha + back * (1 - alpha);
  return [mix(red, behind[0]), mix(green, behind[1]), mix(blue, behind[2]), 1];
}

function difference(text: Color, backdrop: Color): number {
  return (
    text[3] *
    Math.max(Math.abs(text[0] - backdrop[0]), Math.abs(text[1] - backdrop[1]), Math.abs(text[2] - backdrop[2]))
  );
}
