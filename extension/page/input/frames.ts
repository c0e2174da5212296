// Which iframe element holds which of the browser's frames, and where a point in it lies.

import type { Point } from "../../base/wire.gen";
import { allElements, isFrame, parentOf } from "../dom/dom";

/** How a child frame makes itself known to its parent. */
type Badge = { index: number } | { nonce: string };

const NONCE_PREFIX = "tabwire-frame:";
const NONCE_WAIT_MS = 1000;

/** Firefox has this, and then no badge is needed. */
const { getFrameId } = chrome.runtime as { getFrameId?(frame: Element): number };
const frameIds = new WeakMap<object, number>();
const awaited = new Map<string, (source: MessageEventSource | null) => void>();

/** Frames inside shadow roots have no index, so those are matched by a message. */
export function badge(): Badge {
  if (getFrameId) return { index: -1 };
  for (let index = 0; index < parent.length; index++) if (parent[index] === window) return { index };
  return { nonce: NONCE_PREFIX + crypto.getRandomValues(new Uint32Array(4)).join("-") };
}

export function showBadge(nonce: string): void {
  parent.postMessage(nonce, "*");
}

export async function adopt(frameId: number, shown: Badge): Promise<void> {
  const child = "index" in shown ? window[shown.index] : await sourceOf(shown.nonce);
  if (child) frameIds.set(child, frameId);
}

function sourceOf(nonce: string): Promise<MessageEventSource | null> {
  addEventListener("message", onMessage, true);
  return new Promise<MessageEventSource | null>((resolve) => {
    awaited.set(nonce, resolve);
    setTimeout(resolve, NONCE_WAIT_MS, null);
  }).finally(() => awaited.delete(nonce));
}

function onMessage(event: MessageEvent): void {
  const resolve = event.isTrusted ? awaited.get(event.data) : undefined;
  if (!resolve) return;
  event.stopImmediatePropagation();
  resolve(event.source);
}

export function frameIdOf(element: Element | null | undefined): number | undefined {
  if (!element || !isFrame(element) || !element.contentWindow) return undefined;
  return getFrameId ? getFrameId(element) : frameIds.get(element.contentWindow);
}

export function ownerOf(frameId: number): Element | undefined {
  const owns = (element: Element): boolean => frameIdOf(element) === frameId;
  return [...document.querySelectorAll("iframe,frame")].find(owns) ?? [...allElements()].find(owns);
}

/** A point of a child frame's viewport, in this frame's. */
export function outward(owner: Element, { x, y }: Point): Point {
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = owner as HTMLElement;
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const { transform, transformOrigin } = getComputedStyle(owner);
  const [originX = 0, originY = 0] = transformOrigin.split(" ").map(Number.parseFloat);
  const { m14, m24, m44 } = new DOMMatrix(transform === "none" ? "" : transform);
  const linear = linearTransformOf(owner);
  const project = (across: number, down: number): Point => {
    const at = { x: across - originX, y: down - originY };
    const depth = m14 * at.x + m24 * at.y + m44;
    return linear.transformPoint({ x: at.x / depth, y: at.y / depth });
  };
  // That gives the shape. The bounding box says where it lies.
  const corners = [
    project(0, 0),
    project(offsetWidth, 0),
    project(0, offsetHeight),
    project(offsetWidth, offsetHeight),
  ];
  const point = project(x + clientLeft + Number.parseFloat(paddingLeft), y + clientTop + Number.parseFloat(paddingTop));
  const box = owner.getBoundingClientRect();
  return {
    x: box.x + point.x - Math.min(...corners.map((corner) => corner.x)),
    y: box.y + point.y - Math.min(...corners.map((corner) => corner.y)),
  };
}

function linearTransformOf(element: Element): DOMMatrix {
  let total = new DOMMatrix();
  for (let at: Element | null = element; at; at = parentOf(at)) {
    const { transform, rotate, scale, zoom } = getComputedStyle(at);
    const turn = /^\S+deg$/.test(rotate) ? `rotate(${rotate})` : "";
    const stretch = scale === "none" ? "" : `scale(${scale.split(" ").slice(0, 2).join(",")})`;
    const { a, b, c, d } = new DOMMatrix(
      `scale(${zoom || 1}) ${turn} ${stretch} ${transform === "none" ? "" : transform}`,
    );
    total = new DOMMatrix([a, b, c, d, 0, 0]).multiply(total);
  }
  return total;
}

/** A point of this frame's viewport, in a child frame's. */
export function inward(owner: Element, point: Point): Point {
  // Each step corrects by the local slope, which perspective makes differ from place to place.
  let guess: Point = { x: 0, y: 0 };
  for (let steps = 0; steps < 4; steps++) {
    const at = outward(owner, guess);
    const [across, down] = [outward(owner, { ...guess, x: guess.x + 1 }), outward(owner, { ...guess, y: guess.y + 1 })];
    const slope = new DOMMatrix([across.x - at.x, across.y - at.y, down.x - at.x, down.y - at.y, at.x, at.y]);
    const { x, y } = slope.inverse().transformPoint(point);
    guess = { x: guess.x + x, y: guess.y + y };
  }
  return guess;
}
