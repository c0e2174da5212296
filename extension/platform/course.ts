// The points that a dragging pointer passes.

import type { Point } from "../base/wire.gen";

const STEPS = 6;

/** The way through the given points. Without any, a few pixels aside: libraries begin a drag only after those. */
export function courseFrom(from: Point, via?: Point[] | null): Point[] {
  if (!via) return [3, 8, 12].map((offset) => ({ x: from.x + offset, y: from.y + offset }));
  return via.flatMap((point, at) => between(via[at - 1] ?? from, point, via.length > 10 ? 1 : STEPS));
}

export function between(from: Point, to: Point, steps = STEPS): Point[] {
  return Array.from({ length: steps }, (_, at) => {
    const share = (at + 1) / steps;
    return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
  });
}
