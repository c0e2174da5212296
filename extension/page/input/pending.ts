// Whether the page has work waiting for the next frame. Waiting for one takes up to 17 ms, which is
// more than all the rest of a click. The ids of frame callbacks and timers count up in each document,
// across the page's world and this one, so a gap between two of ours means that the page took one.

import { TIMER_EVENTS } from "../../platform/timers";
import { mutations } from "../dom/mutations";
import { noteFocus } from "./focus";

const own = { frames: 0, timers: 0 };
/** The stamps of the work that has been waited for. */
const last = { forFrame: "", other: "" };
let earlyFrame = 0;
let isWatching = false;

export function onFrame(callback: () => void): number {
  own.frames++;
  return window.requestAnimationFrame(callback);
}

/** The background's timers. A hidden tab runs its own only once a second. */
export const steadyClock = { after: (_ms: number, _callback: () => void): void => {} };

function setTimer(ms: number, callback: () => void): number {
  own.timers++;
  return window.setTimeout(callback, ms);
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => {
    setTimer(ms, resolve);
    if (document.hidden) steadyClock.after(ms, resolve);
  });
}

/** Resize and intersection observers hear of a new layout only in the next frame. */
function frameStamp(): string {
  const frame = onFrame(() => {});
  cancelAnimationFrame(frame);
  return `${frame - own.frames} ${mutations.layouts} ${location.href}`;
}

function otherStamp(): string {
  const timer = setTimer(0, () => {});
  clearTimeout(timer);
  return `${timer - own.timers} ${scrollY}`;
}

/** To be called before an action's first input. */
export function watchPendingWork(): void {
  if (isWatching) return;
  isWatching = true;
  noteFocus();
  dispatchEvent(new Event(TIMER_EVENTS.watch));
  hasNewWork();
}

// The frame that deals with a change may pass before anybody waits for it, and the next is 17 ms later.
mutations.onLayout = () => {
  if (!isWatching) return;
  cancelAnimationFrame(earlyFrame);
  const dealtWith = frameStamp();
  earlyFrame = onFrame(() => {
    last.forFrame = dealtWith;
  });
};

export function forgetPendingWork(): void {
  cancelAnimationFrame(earlyFrame);
  last.forFrame = "";
  isWatching = false;
  dispatchEvent(new Event(TIMER_EVENTS.stop));
}

/** Whether a short timer that the page has set during the action has yet to fire. */
export function hasTimerDue(): boolean {
  return !dispatchEvent(new Event(TIMER_EVENTS.ask, { cancelable: true }));
}

/** Whether work has been added since this was last asked, that no frame has dealt with. */
export function hasNewWork(): boolean {
  cancelAnimationFrame(earlyFrame);
  const now = { forFrame: frameStamp(), other: otherStamp() };
  const isNew = now.forFrame !== last.forFrame || now.other !== last.other;
  Object.assign(last, now);
  return isNew;
}
