// Hides other sites' frames from inside, for a capture that a page has asked for. Covering their places is
// not enough there, since the page can move a frame between the measuring and the capture.

import { platform } from "#platform";
import { refusal } from "../../base/failure";
import type { PageOperation } from "../../tab/page-operation";

// The root's background is painted behind the page, where Firefox does not apply its opacity.
const HIDDEN = {
  css: ":root { opacity: 0 !important } *, ::before, ::after, ::backdrop { visibility: hidden !important; background: none !important; transition: none !important }",
  origin: "USER",
} as const;

/** Runs in a frame. Resolves once that has been drawn anew, or is out of view, where it is not drawn. */
function whenDrawn(): Promise<void> {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting || end());
    const end = (): void => {
      observer.disconnect();
      resolve();
    };
    // A frame's callback comes before its drawing, which is therefore over by a later one's.
    const after = (frames: number): void => void (frames > 0 ? requestAnimationFrame(() => after(frames - 1)) : end());
    observer.observe(document.documentElement);
    after(innerWidth * innerHeight > 0 ? 3 : 0);
  });
}

export async function concealing<T>({ tab, rights, deadline }: PageOperation, capture: () => Promise<T>): Promise<T> {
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
  const styles = (await foreign()).map(({ frameId }) => ({
    ...HIDDEN,
    target: { tabId: tab.id, frameIds: [frameId] },
  }));
  webNavigation.onCommitted.addListener(onCommitted);
  try {
    // A frame that takes no style shows the browser's error page.
    await Promise.allSettled(styles.map((style) => scripting.insertCSS(style)));
    const drawn = (platform.capturesLastFrame ? styles : []).map(({ target }) =>
      scripting.executeScript({ target, func: whenDrawn, injectImmediately: true }),
    );
    await deadline.race(() => Promise.allSettled(drawn));
    const captured = await capture();
    const isHidden = ({ frameId }: { frameId: number }): boolean =>
      styles.some(({ target }) => target.frameIds[0] === frameId);
    if (!(await foreign()).every(isHidden) || hasChanged)
      throw refusal("not_actionable", "Another site's frame loaded during the capture.", "Try again.");
    return captured;
  } finally {
    webNavigation.onCommitted.removeListener(onCommitted);
    await Promise.allSettled(styles.map((style) => scripting.removeCSS(style)));
  }
}
