// Hides other sites' frames from inside, for a capture that a page has asked for. Covering their places is
// not enough there, since the page can move a frame between the measuring and the capture.

import { refusal } from "../base/failure";
import { sleep } from "../base/time";
import type { Job } from "../tab/operation";

// The root's background is painted behind the page, where Firefox does not apply its opacity.
const VEIL = {
  css: ":root { opacity: 0 !important } *, ::before, ::after, ::backdrop { visibility: hidden !important; background: none !important; transition: none !important }",
  origin: "USER",
} as const;
/** A frame in another process is drawn anew a moment later. */
const REPAINT_MS = 150;

export async function veiling<T>({ tab, rights }: Job, capture: () => Promise<T>): Promise<T> {
  if (!rights.isForPage) return capture();
  const { scripting, webNavigation } = chrome;
  let hasChanged = false;
  const onCommitted = ({ tabId, url }: { tabId: number; url: string }): void => {
    hasChanged ||= tabId === tab.id && !rights.reaches(url);
  };
  const foreign = async (): Promise<{ frameId: number; url: string }[]> => {
    const frames = (await webNavigation.getAllFrames({ tabId: tab.id })) ?? [];
    if (frames.some(({ url }) => /^[a-z]+-extension:/.test(url)))
      throw refusal("not_actionable", "An extension's frame is on the page, and cannot be hidden.", "Try again later.");
    return frames.filter(({ url }) => !rights.reaches(url));
  };
  const veils = (await foreign()).map(({ frameId }) => ({ ...VEIL, target: { tabId: tab.id, frameIds: [frameId] } }));
  webNavigation.onCommitted.addListener(onCommitted);
  try {
    // A frame that takes no style shows the browser's error page.
    await Promise.allSettled(veils.map((veil) => scripting.insertCSS(veil)));
    if (veils.length > 0) await sleep(REPAINT_MS);
    const captured = await capture();
    const isVeiled = ({ frameId }: { frameId: number }): boolean =>
      veils.some(({ target }) => target.frameIds[0] === frameId);
    if (!(await foreign()).every(isVeiled) || hasChanged)
      throw refusal("not_actionable", "Another site's frame loaded during the capture.", "Try again.");
    return captured;
  } finally {
    webNavigation.onCommitted.removeListener(onCommitted);
    await Promise.allSettled(veils.map((veil) => scripting.removeCSS(veil)));
  }
}
