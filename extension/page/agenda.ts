// Whether the page has work waiting for the next frame. Waiting for one takes up to 17 ms, which is
// more than all the rest of a click. The ids of frame callbacks and timers count up in each document,
// across the page's world and this one, so a gap between two of ours means that the page took one.

import { mutations } from "./mutations";

const own = { frames: 0, timers: 0 };
let last: string | undefined;

export function onFrame(callback: () => void): number {
  own.frames++;
  return requestAnimationFrame(callback);
}

export function afterMs(ms: number, callback: () => void): number {
  own.timers++;
  return window.setTimeout(callback, ms);
}

function stamp(): string {
  const [frame, timer] = [onFrame(() => {}), afterMs(0, () => {})];
  cancelAnimationFrame(frame);
  clearTimeout(timer);
  // Resize and intersection observers hear of a new layout only in the next frame.
  return `${frame - own.frames} ${timer - own.timers} ${mutations.layouts} ${scrollY} ${location.href}`;
}

/** To be called before an action's first input. */
export function watchAgenda(): void {
  last ??= stamp();
}

export function forgetAgenda(): void {
  last = undefined;
}

/** Whether work has been added since this was last asked. */
export function hasNewWork(): boolean {
  const before = last;
  last = stamp();
  return last !== before;
}
