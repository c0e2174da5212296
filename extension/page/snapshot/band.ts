// The part of a long page that is read first: the viewport and some screens below it.

import { elementAt, parentOf } from "../dom/dom";

const PROBES = [0.04, 0.5, 0.96];

export class Band {
  /** What is on the screen although its container's box is not, such as a fixed banner. */
  private readonly onScreen = new Set<Element>();
  private readonly height = innerHeight || 800;

  constructor(private readonly screens: number) {
    for (const x of PROBES) {
      for (const y of PROBES) {
        for (let at = elementAt(x * innerWidth, y * innerHeight); at; at = parentOf(at)) this.onScreen.add(at);
      }
    }
  }

  /** How many screens down the element starts, or nothing if it lies outside the band. */
  screenOf(element: Element, outer: number): number | undefined {
    if (this.onScreen.has(element)) return 0;
    const { top, bottom } = element.getBoundingClientRect();
    if (top === bottom) return outer;
    const screen = Math.max(0, Math.floor(top / this.height));
    return bottom <= 0 || screen >= this.screens ? undefined : screen;
  }
}
