// Waiting for the page to render and to load.

import { RUN_FRAME } from "../../platform/listens";
import { changedRoots, mutations, onNextMutation } from "../dom/mutations";
import { announceFocus } from "./focus";
import { hasNewWork, hasTimerDue, onFrame, pause } from "./pending";

const FRAME_MS = 17;
const FRAME_CAP_MS = 100;
export const HIDDEN_FRAME_CAP_MS = 3000;
const MAX_BUSY_FRAMES = 6;
/** An animation loop asks for frames for ever. */
const MAX_IDLE_FRAMES = 2;
const CALM_TASKS = 3;
const BUSY_TASK_MS = 2;
const TIMERS_CAP_MS = 600;
const MOTION_CAP_MS = 400;
const LOAD_GRACE_MS = 2000;

const { port1, port2 } = new MessageChannel();
const queued: (() => void)[] = [];
port1.onmessage = () => queued.shift()?.();

export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    queued.push(resolve);
    port2.postMessage(null);
  });
}

/** Resolves after the next frame's callbacks. A hidden page may render none, so it only gets the time for one. */
export async function nextFrame(): Promise<void> {
  const frame = new Promise<void>(onFrame);
  await Promise.race([frame, pause(document.hidden ? 1.5 * FRAME_MS : FRAME_CAP_MS)]);
  if (document.hidden) dispatchEvent(new Event(RUN_FRAME));
  await nextTask();
}

/** Resolves on the next mutation, or after the cap: style and layout also change without one. */
export async function nextMutation(capMs: number): Promise<void> {
  await Promise.race([new Promise<void>(onNextMutation), pause(capMs)]);
  if (document.hidden) dispatchEvent(new Event(RUN_FRAME));
}

/** Waits for the page's observers, which need a frame of the browser's own. False if a hidden page got none in time. */
export async function observed(): Promise<boolean> {
  const frame = new Promise<void>(onFrame).then(() => true);
  const hasCome = !document.hidden || (await Promise.race([frame, pause(HIDDEN_FRAME_CAP_MS)]));
  await nextFrame();
  return hasCome === true;
}

/** Frameworks render in a chain of tasks, which shows in how long one of ours has to queue. */
async function tasksDone(): Promise<void> {
  announceFocus();
  const giveUpAt = performance.now() + FRAME_CAP_MS;
  for (let calm = 0; calm < CALM_TASKS && performance.now() < giveUpAt; ) {
    const queuedAt = performance.now();
    await nextTask();
    calm = performance.now() - queuedAt < BUSY_TASK_MS ? calm + 1 : 0;
  }
}

/** Resolves once the page has dealt with the input. It waits for a frame only if the page does. */
export async function rendered(): Promise<void> {
  await tasksDone();
  if (hasNewWork()) await nextFrame();
}

/**
 * Resolves once the page has no more work, and the short transitions begun since have ended. Timers are
 * waited for only while the outcome is missing: many merely end a ripple or send statistics.
 */
export async function settled(since: number, needsFrame: boolean, lacksOutcome: () => boolean): Promise<void> {
  const timersUntil = performance.now() + TIMERS_CAP_MS;
  await framesDone(needsFrame);
  while (performance.now() < timersUntil && hasTimerDue() && lacksOutcome()) {
    const seen = mutations.count;
    while (seen === mutations.count && performance.now() < timersUntil && hasTimerDue()) await nextMutation(FRAME_MS);
    await framesDone(true);
  }
  const revealing = [document, ...changedRoots]
    .flatMap((root) => root.getAnimations())
    .filter((animation) => revealsOrHides(animation, since));
  if (revealing.length === 0) return;
  await Promise.race([Promise.allSettled(revealing.map((animation) => animation.finished)), pause(MOTION_CAP_MS)]);
  await nextFrame();
}

async function framesDone(needsFrame: boolean): Promise<void> {
  await tasksDone();
  for (let frames = 0, unchanged = 0; frames < MAX_BUSY_FRAMES && unchanged < MAX_IDLE_FRAMES; frames++) {
    const seen = mutations.count;
    if (!hasNewWork() && !(needsFrame && frames === 0)) break;
    await nextFrame();
    // Intersection observers are called in a task of their own, after the frame.
    await tasksDone();
    unchanged = seen === mutations.count ? unchanged + 1 : 0;
  }
}

// A change of colour alters nothing that a snapshot shows, so it is not waited for.
function revealsOrHides({ effect, startTime, playState }: Animation, since: number): boolean {
  if (playState !== "running" || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
  if (Number(startTime ?? since) < since - 20 || Number(effect.getComputedTiming().endTime) > MOTION_CAP_MS)
    return false;
  const properties = Object.keys(effect.getKeyframes()[0] ?? {});
  return (
    (/\S/.test(effect.target?.textContent ?? "") || Boolean(effect.target?.querySelector("slot"))) &&
    properties.some((name) => /opacity|visibility|eight$|transform/.test(name))
  );
}

/** Resolves when the document has loaded. False if it gave up on something that is still loading. */
export async function loaded(until: string): Promise<boolean> {
  const reached = (...states: DocumentReadyState[]): Promise<boolean> =>
    new Promise((resolve) => {
      const check = (): void => {
        if (states.includes(document.readyState)) resolve(true);
      };
      document.addEventListener("readystatechange", check);
      check();
    });
  if (until === "commit") return true;
  await reached("interactive", "complete");
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (document.readyState !== "complete" && timing?.domContentLoadedEventStart === 0) {
    const parsed = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
    await Promise.race([parsed, reached("complete")]);
  }
  const grace = pause(LOAD_GRACE_MS).then(() => false);
  const complete = until === "domcontentloaded" || (await Promise.race([reached("complete"), grace]));
  // The page's own load handlers come first.
  await nextTask();
  return complete;
}
