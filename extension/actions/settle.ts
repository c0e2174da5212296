// Waits for what an action has caused.

import { clip } from "../base/text";
import type { PageOperation } from "../tab/page-operation";
import { openInstead } from "../tab/popups";
import { type Action, REPORT_MS, REQUEST_CAP_MS, SETTLE_CAP_MS } from "./action";
import { isPDF } from "./browser-pages";

/** How long the browser may take to confirm what the page has announced: a navigation or a new tab. */
const CONFIRMATION_MS = 500;

/** Waits for what the input has caused, and asks about the requests that are held. */
export function settle(action: Action): Promise<void> {
  return releasing(action, () => comeToRest(action));
}

/** Waits anew after each approval. The wait must end when a request is held. */
export async function releasing(action: Action, wait: () => Promise<void>): Promise<void> {
  for (await wait(); await action.consent.releaseRequests(); await wait())
    action.op.deadline.extend(REQUEST_CAP_MS + SETTLE_CAP_MS + REPORT_MS);
}

/** Waits for the render, then for the requests that the input started, and so on in turn. */
async function comeToRest(action: Action): Promise<void> {
  const { op } = action;
  const { tab } = op;
  let giveUpAt = 0;
  const own = new Set<string>();
  const isLeaving = (): boolean => tab.leaving !== "" || tab.effects.moved === "document" || tab.guard.hasNews;
  for (let from = action.firstRequest; !isLeaving(); from = tab.requests.lastId + 1) {
    const frame = action.frame?.isGone ? tab.frames.connected().find(({ id }) => id === 0) : action.frame;
    // The page runtime of a hung page never answers, and that is the action's outcome.
    const rendered =
      frame &&
      op.tryAsk(frame.parent ? SETTLE_CAP_MS : op.deadline.remaining + 100, frame, "settled", action.mayScroll);
    const flushed = Promise.resolve(rendered).then(async (page) => {
      // The operation ends with its tab.
      if (page?.isClosing) await op.until(() => false, CONFIRMATION_MS);
      if (frame?.parent) await op.drive((driver) => driver.flush(true));
      return flush(op, page?.mayHaveNewListeners);
    });
    await unless(op, isLeaving, flushed);
    giveUpAt ||= performance.now() + REQUEST_CAP_MS;
    for (const [key, id] of tab.requests.awaited) if (id >= from) own.add(key);
    const running = (): string[] => [...own].filter((key) => tab.requests.awaited.has(key));
    if (!tab.requests.heldUpSince(from)) break;
    if (
      !(await op.until(() => running().length === 0 || isLeaving(), giveUpAt - performance.now())) ||
      performance.now() > giveUpAt
    ) {
      const urls = running()
        .map((key) => clip(tab.requests.get(key)?.url ?? "", 120))
        .filter(op.rights.reaches);
      if (urls.length > 0) action.note(`Still loading: ${urls.slice(0, 3).join(", ")}`);
      break;
    }
  }
  if (tab.effects.expectsFrame)
    await op.until(
      () => tab.effects.frames.size > 0 || tab.effects.downloads.length > 0 || isLeaving(),
      REQUEST_CAP_MS,
    );
  if (tab.guard.hasNews) return;
  tab.effects.expectsFrame = false;
  if (isLeaving()) await arrive(action, "load");
  const { blockedPopup } = tab.effects;
  const isOwn = blockedPopup && blockedPopup.frameId === action.frame?.id && op.rights.reaches(blockedPopup.url);
  if (isOwn && (await op.deadline.race(() => openInstead(tab, blockedPopup.url))))
    action.note("The browser blocked the popup, so it was opened apart from its page, which cannot talk to it.");
  tab.effects.blockedPopup = undefined;
  await op.until(() => tab.effects.newTabs.length >= tab.effects.expectedTabs, CONFIRMATION_MS);
}

/** Follows the top frame's navigation, through redirects, as far as the deadline allows. */
export async function arrive(action: Action, waitUntil: string): Promise<void> {
  const { op } = action;
  const { tab } = op;
  const patience = (): number => Math.max(op.deadline.remaining - REPORT_MS / 2, 0);
  for (;;) {
    // The page can still call off what it has announced.
    if (!(await op.until(() => tab.leaving !== "expected", CONFIRMATION_MS))) tab.leaving = "";
    if (!(await op.until(() => !tab.leaving || tab.guard.hasNews, patience())))
      return action.note("The next page is still loading.");
    if (tab.guard.hasNews) return;
    if (tab.effects.moved !== "document" || tab.effects.failure || tab.url === "about:blank") return;
    if (!op.mayLook || isPDF(op)) return;
    const top = await op.acrossNavigations(() => op.top());
    const complete = await op.tryAsk(patience(), top, "loaded", waitUntil);
    if (top.isGone || tab.leaving) continue;
    if (!complete) return action.note("Parts of the page are still loading.");
    if (waitUntil !== "load" && waitUntil !== "networkidle") return;
    // An app fetches its content once it has loaded.
    await unless(op, () => tab.leaving !== "", flush(op, true));
    const own = [...tab.requests.awaited].filter(([, id]) => id >= action.firstRequest).map(([key]) => key);
    const isAnswered = (): boolean =>
      waitUntil === "load" ? own.every((key) => !tab.requests.awaited.has(key)) : tab.requests.awaited.size === 0;
    if (!isAnswered()) {
      await op.until(
        () => isAnswered() || tab.leaving || tab.guard.hasNews,
        waitUntil === "load" ? REQUEST_CAP_MS : patience(),
      );
      await op.tryAsk(SETTLE_CAP_MS, top, "settled", true);
    }
    if (!top.isGone && !tab.leaving) return;
  }
}

/** Resolves after the events for all that the page has done. The search for listeners does that too. */
function flush(op: PageOperation, findsListeners = false): Promise<unknown> {
  return op.drive((driver) => (findsListeners ? driver.pointOutListeners(false) : driver.flush()));
}

/** Waits for the work, unless the condition comes true first. */
async function unless(op: PageOperation, condition: () => boolean, work: Promise<unknown>): Promise<void> {
  let isDone = false;
  const done = work.finally(() => {
    isDone = true;
    op.tab.signal.notify();
  });
  await Promise.race([done, op.until(() => isDone || condition())]);
  if (isDone) await done;
}
