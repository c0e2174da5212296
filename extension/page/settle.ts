// Waiting for the page to render and to load.

import { changedRoots, mutations } from "./mutations";

const FRAME_CAP_MS = 100;
const MAX_BUSY_FRAMES = 6;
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
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, FRAME_CAP_MS);
    });
  }
  await nextTask();
}

/** Resolves once a frame passes without a mutation, and the short transitions begun since have ended. */
export async function settled(since: number): Promise<void> {
  for (let frames = 0, seen = -1; frames < MAX_BUSY_FRAMES && seen !== mutations.count; frames++) {
    seen = mutations.count;
    await nextFrame();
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
