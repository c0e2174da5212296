// A slider's value and track. One without a role has its value only in a number beside it.

import type { Point } from "../../base/wire.gen";
import { closest, isSmall, parentOf } from "../dom/dom";
import { readableText } from "../dom/visibility";

const MAX_SURROUNDINGS = 150;

export interface Gauge {
  /** Its own value alone, or else the numbers around it, of which one may follow it. */
  numbers: number[];
  isOwn: boolean;
  min?: number;
  max?: number;
  handle: Point;
  track: [Point, Point];
}

export function readSlider(slider: Element): Gauge {
  const box = slider.getBoundingClientRect();
  const isLong = (at: Element): boolean => Math.max(at.clientWidth / box.width, at.clientHeight / box.height) > 3;
  const rail = (Math.max(box.width, box.height) > 80 ? slider : closest(parentOf(slider), isLong)) ?? slider;
  const { left, right, top, bottom, width, height } = rail.getBoundingClientRect();
  const handle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  const track: Gauge["track"] =
    width >= height
      ? [
          { x: left, y: handle.y },
          { x: right, y: handle.y },
        ]
      : [
          { x: handle.x, y: bottom },
          { x: handle.x, y: top },
        ];
  const [min, max] = [slider.ariaValueMin, slider.ariaValueMax].map((end) => (end ? Number(end) : undefined));
  if (slider.ariaValueNow) return { numbers: [Number(slider.ariaValueNow)], isOwn: true, min, max, handle, track };
  const around = closest(rail, (at) => !isSmall(parentOf(at) ?? at, MAX_SURROUNDINGS) || at === document.body) ?? rail;
  const values = [...around.querySelectorAll<HTMLInputElement>("input:not([type=password])")].map(({ value }) => value);
  const numbers = `${readableText(around, 2000)} ${values.join(" ")}`.match(/(?<![\w)])-?\d+(,\d{3})*(\.\d+)?/g) ?? [];
  return { numbers: numbers.map((number) => Number(number.replaceAll(",", ""))), isOwn: false, handle, track };
}
