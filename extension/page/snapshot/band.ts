// The part of a long page that is read first: the viewport and some screens below it.

import { elementAt, parentOf } from "../dom/dom";

const PROBES = [0.04, 0.5, 0.96];
/** A limit allows four characters for each token. Prose takes more tokens than that, and a line with a ref seven besides. */
const TEXT_WEIGHT = 1.15;
const REF_WEIGHT = 28;

export class Band {
  /** What is on the screen although its container's box is not, such as a fixed banner. */
  private readonly onScreen = new Set<Element>();
  private readonly height = innerHeight || 800;
  private readonly sizes: number[] = [];
  private total = 0;

  constructor(
    private screens: number,
    private readonly limit: number,
  ) {
    for (const x of PROBES) {
      for (const y of PROBES) {
        for (let at = elementAt(x * innerWidth, y * innerHeight); at; at = parentOf(at)) this.onScreen.add(at);
      }
    }
  }

  /** Notes what a screen holds. Once the nearer screens fill the limit, the farthest is given up. */
  count(screen: number, characters: number, hasRef: boolean): void {
    if (screen >= this.screens) return;
    const size = characters * TEXT_WEIGHT + (hasRef ? REF_WEIGHT : 0);
    this.sizes[screen] = (this.sizes[screen] ?? 0) + size;
    this.total += size;
    while (this.total - (this.sizes[this.screens - 1] ?? 0) > this.limit) this.total -= this.sizes[--this.screens] ?? 0;
  }

  /** How many screens down the element starts, or nothing if it lies outside the band. */
  screenOf(element: Element, { top, bottom }: DOMRect, outer: number): number | undefined {
    if (this.onScreen.has(element)) return 0;
    if (top === bottom) return outer;
    const screen = Math.max(0, Math.floor(top / this.height));
    return bottom <= 0 || screen >= this.screens ? undefined : screen;
  }
}
