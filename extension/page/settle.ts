// Waiting for the page to render and to load.

import { afterMs, hasNewWork, onFrame } from "./agenda";
import { changedRoots, mutations } from "./mutations";

const FRAME_CAP_MS = 100;
const MAX_BUSY_FRAMES = 6;
/** An animation loop asks for frames for ever. */
const MAX_IDLE_FRAMES = 2;
const CALM_TASKS = 3;
const BUSY_TASK_MS = 2;
const MOTION_CAP_MS = 400;
const LOAD_GRACE_MS = 2000;

function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve();
    port2.postMessage(null);
  });
}

/** Resolves after the next frame's callbacks. A hidden page renders none, so it is not waited for. */
export async function nextFrame(): Promise<void> {
  if (!document.hidden) {
    await new Promise<void>((resolve) => {
      onFrame(resolve);
      afterMs(FRAME_CAP_MS, resolve);
    });
  }
  await nextTask();
}

/** Frameworks render in a chain of tasks, which shows in how long one of ours has to queue. */
async function tasksDone(): Promise<void> {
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

/** Resolves once the page has no more work, and the short transitions begun since have ended. */
export async function settled(since: number, needsFrame: boolean): Promise<void> {
  await tasksDone();
  for (let frames = 0, unchanged = 0; frames < MAX_BUSY_FRAMES && unchanged < MAX_IDLE_FRAMES; frames++) {
    const seen = mutations.count;
    if (!hasNewWork() && !(needsFrame && frames === 0)) break;
    await nextFrame();
    unchanged = seen === mutations.count ? unchanged + 1 : 0;
  }
  const revealing = [document, ...changedRoots]
    .flatMap((root) => root.getAnimations())
    .filter((animation) => revealsOrHides(animation, since));
  if (revealing.length === 0 || document.hidden) return;
  const ended = Promise.allSettled(revealing.map((animation) => animation.finished));
  await Promise.race([ended, new Promise((resolve) => setTimeout(resolve, MOTION_CAP_MS))]);
  await nextFrame();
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
  const grace = new Promise<boolean>((resolve) => setTimeout(resolve, LOAD_GRACE_MS, false));
  const complete = until === "domcontentloaded" || (await Promise.race([reached("complete"), grace]));
  // The page's own load handlers come first.
  await nextTask();
  return complete;
}
