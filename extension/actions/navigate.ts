import { messageOf, NOT_DONE, refusal } from "../base/failure";
import { deletionAt } from "../base/intent";
import { clip } from "../base/text";
import { within } from "../base/time";
import type { NavigateParams, Report } from "../base/wire.gen";
import { mayUse, notShared } from "../policy/controls";
import type { PageOperation } from "../tab/page-operation";
import { dialogRefusal, Effects } from "../tab/tab";
import { Action } from "./action";
import { adviceOn } from "./browser-pages";
import { report } from "./report";
import { arrive, releasing } from "./settle";

const STEPS: Record<string, number> = { back: -1, forward: 1 };
const WAYS_OUT = 'A hung page can be left by navigating to a URL or to "reload", or by closing the tab.';
const DROP_MS = 1000;
const FRAGMENT_MS = 300;
const DOWNLOAD_NOTICE_MS = 500;

export function navigate(op: PageOperation, params: NavigateParams): Promise<Report> {
  const action = new Action(op);
  return go(action, params).finally(() => action.consent.end());
}

async function go(action: Action, { url, waitUntil = "load" }: NavigateParams): Promise<Report> {
  const { op } = action;
  const { tab } = op;
  const isMove = Boolean(STEPS[url]) || url === "reload";
  if (!isMove && !mayUse(tab.id, url)) throw notShared();
  op.rights.checkSite(url === "reload" ? tab.url : url);
  const from = tab.url;
  action.consent.site = isMove ? from : url;
  const sendsTo = isMove ? undefined : deletionAt(URL.parse(url));
  action.consent.putDownTo({
    intent: "reads",
    action: isMove ? "Load the page again" : "Open an address",
    details: [],
    sendsTo,
    isReload: isMove,
  });
  // What the old page waits to send goes with it.
  await dropHeld(op);
  if (!STEPS[url] && (await op.deadline.race(() => tab.lease.abandonIfHung()))) {
    await leaveHung(op);
    if (url === "reload") url = from;
  } else if (tab.guard.isArmed) {
    // The way out by a blank page would change the history.
    if (STEPS[url] && (await op.deadline.race(() => tab.lease.isHung())))
      throw refusal("timeout", `The page is hung, so the tab did not go ${url}.`, WAYS_OUT, NOT_DONE);
    // What a busy page has sent meanwhile must not pass for the navigation's own.
    await within(
      DROP_MS,
      op.drive((driver) => driver.flush()),
    );
    await tab.guard.judged();
    await dropHeld(op);
  }
  tab.effects = new Effects();
  tab.leaving = "expected";
  try {
    await action.begin();
    await op.consenting(() => start(op, url));
    // Firefox gives no sign of going to the fragment that it is at.
    if (url === from && url.includes("#") && !(await op.until(() => tab.leaving !== "expected", FRAGMENT_MS)))
      tab.leaving = "";
    await leave(op, url);
    // A new tab's blank page can commit after the navigation has been started.
    if (tab.url === "about:blank" && /^(https?|file):/.test(url) && !tab.effects.failure && !tab.guard.hasNews) {
      tab.effects.moved = "";
      tab.leaving = "begun";
      await leave(op, url);
    }
  } catch (error) {
    tab.leaving = "";
    throw error;
  }
  await releasing(action, () => arrive(action, waitUntil));
  const { failure } = tab.effects;
  op.rights.checkSite(failure?.url ?? tab.url, "The site that this led to");
  if (failure) {
    const mayDownload = /ABORTED/.test(failure.error);
    if (!mayDownload || !(await op.until(() => tab.effects.downloads.length > 0, DOWNLOAD_NOTICE_MS))) {
      tab.effects = new Effects();
      const hint = mayDownload
        ? `The server sent no page, or the navigation was stopped. The tab still shows ${op.mayLook ? clip(from, 200) : "its page"}.`
        : adviceOn(op, failure);
      throw refusal("navigation_failed", `${clip(failure.url, 200)} did not load: ${failure.error}.`, hint, NOT_DONE);
    }
  }
  return arrival(action);
}

async function dropHeld(op: PageOperation): Promise<void> {
  const { tab } = op;
  if (tab.guard.held.length === 0) return;
  await tab.lease.dropHeld(
    refusal("stopped", "The tab was sent elsewhere, so the page's request was dropped.", "", NOT_DONE),
  );
  await op.until(() => !tab.leaving, DROP_MS);
}

async function arrival(action: Action): Promise<Report> {
  const { op } = action;
  const { tab } = op;
  const arrived = await report(action);
  if (arrived.dialog) throw dialogRefusal(arrived.dialog);
  const top = arrived.navigation || tab.url === "about:blank" ? undefined : await op.acrossNavigations(() => op.top());
  return {
    ...arrived,
    navigation: arrived.navigation ?? (top ? await op.ask(top, "whereabouts") : { url: tab.url, title: "" }),
  };
}

async function start(op: PageOperation, url: string): Promise<void> {
  const { id } = op.tab;
  const step = STEPS[url];
  if (url === "reload") return chrome.tabs.reload(id);
  if (!step) {
    await chrome.tabs.update(id, { url }).catch((error) => {
      throw refusal(
        "unsupported",
        `The browser does not let an extension open this: ${messageOf(error)}`,
        "Serve it over HTTP.",
      );
    });
    return;
  }
  let moved = true;
  const driven = await op.drive(async (driver) => {
    moved = await driver.traverse(step, (entry) => op.check(entry));
  });
  if (!driven)
    moved = await (step < 0 ? chrome.tabs.goBack(id) : chrome.tabs.goForward(id)).then(
      () => true,
      () => false,
    );
  if (!moved) throw refusal("navigation_failed", `This tab has no page to go ${url} to.`);
}

/** A hung process cannot take the next page of its site either. Leaving for a blank page ends it. */
async function leaveHung(op: PageOperation): Promise<void> {
  const { tab, deadline } = op;
  tab.leaving = "begun";
  await chrome.tabs.update(tab.id, { url: "about:blank" });
  await op.until(() => !tab.leaving);
  await deadline.race(() => tab.lease.takeControl(false));
}

async function leave(op: PageOperation, url: string): Promise<void> {
  if (await op.until(() => op.tab.leaving === "" || op.tab.guard.hasNews, op.deadline.remaining - 50)) return;
  throw refusal(
    "timeout",
    `${clip(url, 200)} did not answer within ${op.deadline.timeout} ms.`,
    `Raise timeout, or check the server.${STEPS[url] ? ` ${WAYS_OUT}` : ""}`,
  );
}
