import { messageOf, refusal } from "../base/failure";
import { clip } from "../base/text";
import { within } from "../base/time";
import type { NavigateParams, Report } from "../base/wire.gen";
import { mayUse, notShared } from "../policy/controls";
import type { Job } from "../tab/operation";
import { dialogRefusal, News } from "../tab/tab";
import { Action } from "./action";

const STEPS: Record<string, number> = { back: -1, forward: 1 };
/** A page that gives no sign of life for this long, when it is about to be left, counts as hung. */
const HUNG_MS = 1000;
const DOWNLOAD_NOTICE_MS = 500;

export async function navigate(job: Job, { url, waitUntil = "load" }: NavigateParams): Promise<Report> {
  const { tab } = job;
  const isMove = Boolean(STEPS[url]) || url === "reload";
  if (!isMove && !mayUse(tab.id, url)) throw notShared();
  job.rights.checkSite(url === "reload" ? tab.url : url);
  const action = new Action(job);
  const from = tab.url;
  if (await action.release()) return arrival(action);
  action.consent.site = isMove ? from : url;
  if (!STEPS[url] && (await isHung(job))) {
    // A hung process cannot take the next page of its site either. Leaving for a blank page ends it.
    tab.leaving = "begun";
    await chrome.tabs.update(tab.id, { url: "about:blank" });
    await job.until(() => !tab.leaving);
    if (url === "reload") url = from;
  }
  tab.news = new News();
  tab.leaving = "expected";
  try {
    await action.begin();
    await start(job, url);
    await leave(job, url);
    // A new tab's blank page can commit after the navigation has been started.
    if (tab.url === "about:blank" && /^(https?|file):/.test(url) && !tab.news.failure) {
      tab.news.moved = "";
      tab.leaving = "begun";
      await leave(job, url);
    }
  } catch (error) {
    tab.leaving = "";
    throw error;
  }
  await action.arrive(waitUntil);
  const { failure } = tab.news;
  job.rights.checkSite(failure?.url ?? tab.url, "The site that this led to");
  if (failure) {
    const mayDownload = /ABORTED/.test(failure.error);
    if (!mayDownload || !(await job.until(() => tab.news.downloadURLs.length > 0, DOWNLOAD_NOTICE_MS))) {
      tab.news = new News();
      const hint = mayDownload
        ? `The server sent no page, or the navigation was stopped. The tab still shows ${job.mayLook ? clip(from, 200) : "its page"}.`
        : "Check the address, and that the server is running.";
      throw refusal("navigation_failed", `${clip(failure.url, 200)} did not load: ${failure.error}.`, hint);
    }
  }
  return arrival(action);
}

async function arrival(action: Action): Promise<Report> {
  const { job } = action;
  const { tab } = job;
  const report = await action.finish();
  if (report.dialog) throw dialogRefusal(report.dialog);
  const top = report.navigation || tab.url === "about:blank" ? undefined : await job.acrossNavigations(() => job.top());
  return {
    ...report,
    navigation: report.navigation ?? (top ? await job.ask(top, "whereabouts") : { url: tab.url, title: "" }),
  };
}

async function start(job: Job, url: string): Promise<void> {
  const { id } = job.tab;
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
  const driven = await job.drive(async (driver) => {
    moved = await driver.traverse(step, (entry) => job.check(entry));
  });
  if (!driven)
    moved = await (step < 0 ? chrome.tabs.goBack(id) : chrome.tabs.goForward(id)).then(
      () => true,
      () => false,
    );
  if (!moved) throw refusal("navigation_failed", `This tab has no page to go ${url} to.`);
}

async function isHung({ tab, deadline }: Job): Promise<boolean> {
  if (tab.hasCrashed || !/^(https?|file):/.test(tab.url)) return false;
  const asked = tab.frames.get(0).then((top) => top.ask("mutationCount"));
  return !(await deadline.race(() => within(HUNG_MS, Promise.allSettled([asked]))));
}

async function leave(job: Job, url: string): Promise<void> {
  if (await job.until(() => job.tab.leaving === "", job.deadline.remaining - 50)) return;
  throw refusal(
    "timeout",
    `${clip(url, 200)} did not answer within ${job.deadline.timeout} ms.`,
    "Raise timeout, or check the server.",
  );
}
