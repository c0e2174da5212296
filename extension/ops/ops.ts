// Every operation that the daemon can ask for, and how one is run.

import { Action } from "../actions/action";
import { veiling } from "../actions/conceal";
import { drag } from "../actions/drag";
import { fill } from "../actions/form";
import { handOver, resume } from "../actions/handoff";
import { answerDialog, evaluate, pdf, readNetwork, setViewport } from "../actions/inspect";
import { press, type } from "../actions/keyboard";
import { navigate } from "../actions/navigate";
import { awaitPaste, paste, readyPaste } from "../actions/paste";
import { click, hover, scroll } from "../actions/pointer";
import { markup, query, walk } from "../actions/read";
import { screenshot } from "../actions/screenshot";
import { upload } from "../actions/upload";
import { wait } from "../actions/wait";
import { failureOf, isRefusal, Refusal, refusal } from "../base/failure";
import { within } from "../base/time";
import type { Failure, Message, Ops, Report, Request } from "../base/wire.gen";
import { NeedsPermission } from "../platform/platform";
import { checkURL, isOpenToAgents } from "../policy/addresses";
import { controls, controlsLoaded, mayUse, notShared, pausedRefusal } from "../policy/controls";
import { remembered } from "../policy/memory";
import { askFor, need } from "../policy/permissions";
import { Rights } from "../policy/rights";
import { searchDownloads, startDownload } from "../tab/downloads";
import { FrameGone } from "../tab/frame";
import { Deadline, Job } from "../tab/operation";
import { crashRefusal, dialogRefusal, type Tab } from "../tab/tab";
import { browserTab, currentIdOf, knownTabs, tabById } from "../tab/tabs";
import * as windows from "../tab/windows";
import * as traffic from "../traffic/ops";
import type { Permission } from "../ui/messages";
import { askPage } from "../webagent/documents";
import * as profile from "./profile";

type Handlers<Names extends keyof Ops, Subject> = {
  [N in Names]: (subject: Subject, params: Ops[N]["params"]) => Promise<Ops[N]["result"]>;
};

/** What an operation on the browser is given. Tab 0 is none. */
interface Scene {
  tabId: number;
  rights: Rights;
  deadline: Deadline;
}

function withRights<P, R>(handler: (params: P, rights: Rights) => Promise<R>): (scene: Scene, params: P) => Promise<R> {
  return ({ rights }, params) => handler(params, rights);
}

function acting<P>(input: (action: Action, params: P) => Promise<unknown>): (job: Job, params: P) => Promise<Report> {
  return (job, params) => new Action(job).perform(async (action) => void (await input(action, params)));
}

const pageOps = {
  navigate,
  walk,
  markup,
  query,
  wait,
  evaluate,
  screenshot: (job, params) => veiling(job, () => screenshot(job, params)),
  setViewport,
  readNetwork,
  click: acting(click),
  hover: acting(hover),
  drag: acting(drag),
  scroll: acting(scroll),
  type: acting(type),
  press: acting(press),
  fill: acting(fill),
  upload: acting(upload),
  paste: acting(paste),
  readyPaste,
  awaitPaste: acting(awaitPaste),
  answerDialog: acting(answerDialog),
  readConsole: async ({ tab, rights }, params) => tab.messages.read(params, rights),
  pdf,
  handOver,
  resume,
} satisfies Partial<Handlers<keyof Ops, Job>>;

const browserOps: Handlers<Exclude<keyof Ops, keyof typeof pageOps>, Scene> = {
  status: ({ rights }) => windows.status(rights),
  getTab: ({ tabId, rights }) => windows.getTab(tabId, rights),
  updateTab: ({ tabId, rights }, params) => windows.updateTab(tabId, params, rights),
  closeTab: ({ tabId, rights }) => windows.closeTab(tabId, rights),
  listWindows: ({ rights }) => windows.listWindows(rights),
  createTab: withRights(windows.createTab),
  tidyTabs: withRights(windows.tidyTabs),
  createWindow: withRights(windows.createWindow),
  closeWindow: withRights(windows.closeWindow),
  focusWindow: withRights(windows.focusWindow),
  getCookies: withRights(profile.getCookies),
  setCookie: withRights(profile.setCookie),
  searchHistory: withRights(profile.searchHistory),
  listVisits: withRights(profile.listVisits),
  searchBookmarks: withRights(profile.searchBookmarks),
  getBookmark: withRights(profile.getBookmark),
  createBookmark: withRights(profile.createBookmark),
  searchDownloads: withRights(searchDownloads),
  startDownload: withRights(startDownload),
  askPage: ({ tabId, rights, deadline }, params) => askPage(tabId, params, rights, deadline),
  setWatches: (_, params) => traffic.replaceWatches(params),
  readTraffic: ({ deadline }, params) => traffic.readTraffic(params, deadline),
  flushTraffic: (_, params) => traffic.flushTraffic(params),
  openSite: ({ deadline }, params) => traffic.openSite(params, deadline),
  sendRequest: ({ deadline }, params) => traffic.sendRequest(params, deadline),
};

/** Operations that need nothing of the page, so they work while it shows a dialog, hangs or has crashed. */
const PAGELESS = new Set(["answerDialog", "readConsole", "readNetwork", "handOver"]);
const READS = new Set(["walk", "markup", "query", "wait", "screenshot", "pdf"]);
const PERMISSIONS: Partial<Record<keyof Ops, Permission>> = {
  getCookies: "cookies",
  setCookie: "cookies",
  searchHistory: "history",
  listVisits: "history",
  searchBookmarks: "bookmarks",
  getBookmark: "bookmarks",
  createBookmark: "bookmarks",
  searchDownloads: "downloads",
  startDownload: "downloads",
};
/** These are not an agent's doing, and go on during a pause. */
const UPKEEP = ["status", "setWatches", "readTraffic"];
/** The operations on the browser that keep to shared tabs by themselves. */
const WITHIN_SHARED = new Set([
  ...UPKEEP,
  "getTab",
  "updateTab",
  "closeTab",
  "listWindows",
  "tidyTabs",
  "askPage",
  "flushTraffic",
  "openSite",
  "sendRequest",
]);
const SETUP_PATIENCE_MS = 1000;

const running = new Map<number, Deadline>();

export function cancelAll(): void {
  for (const deadline of running.values()) deadline.end(refusal("browser_lost", "The link was lost."));
}

/** Stops at once what the person no longer allows. */
export function enforceControls(): void {
  if (controls.paused) for (const deadline of running.values()) deadline.end(pausedRefusal());
  for (const tab of knownTabs()) {
    if (!controls.paused && mayUse(tab.id, tab.url)) continue;
    tab.interrupt?.(notShared());
    void tab.letGo();
  }
}

export async function handle(request: Request, reply: (message: Message) => void): Promise<void> {
  const { id, op = "", timeout = 0 } = request;
  if (id === undefined) return;
  if (request.cancel) return running.get(id)?.end(refusal("timeout", "The caller gave up."));
  const deadline = new Deadline(timeout);
  running.set(id, deadline);
  const answer: Message = { id };
  try {
    await Promise.all([remembered, controlsLoaded]);
    const tabId = currentIdOf(request.tabId ?? 0);
    const rights = new Rights(request);
    if (controls.paused && !UPKEEP.includes(op)) throw pausedRefusal();
    if (Object.hasOwn(browserOps, op)) {
      if (controls.sharedOnly && !WITHIN_SHARED.has(op)) throw notShared("That reaches beyond the shared tabs");
      if (tabId)
        answer.url = await chrome.tabs.get(tabId).then(
          ({ url }) => url,
          () => undefined,
        );
      const permission = PERMISSIONS[op as keyof Ops];
      if (permission) await need(permission);
      answer.result = await browserOps[op as keyof typeof browserOps](
        { tabId, rights, deadline },
        request.params as never,
      );
    } else {
      const tab = await tabById(tabId);
      const job = new Job(tab, deadline, rights, () => JSON.stringify([request.who, op, request.params]));
      const turn = tab.enqueue(() => runOnPage(job, request, answer), rights.isForPage);
      // Until its turn comes, only the deadline can end it.
      await deadline
        .race(() => tab.signal.until(() => answer.url !== undefined, timeout + 1000))
        .catch((error) => {
          if (answer.url === undefined) throw error;
        });
      answer.result = await turn;
    }
  } catch (error) {
    answer.error = explain(error);
  }
  deadline.dispose();
  running.delete(id);
  reply(answer);
}

function explain(error: unknown): Failure {
  if (error instanceof NeedsPermission) return askFor(error.permission).failure;
  if (!(error instanceof FrameGone)) return failureOf(error);
  return { code: "stale_ref", message: "The page navigated while this was being done.", hint: "Take a new snapshot." };
}

async function runOnPage(job: Job, { op = "", params, who }: Request, answer: Message): Promise<unknown> {
  const { tab, deadline } = job;
  if (deadline.reason) return undefined;
  answer.url = tab.url;
  tab.signal.notify();
  const handler = pageOps[op as keyof typeof pageOps];
  if (!handler)
    throw refusal(
      "unsupported",
      `The extension does not know the operation ${op}.`,
      "Run tabwire install, and reload the extension.",
    );
  if (controls.paused) throw pausedRefusal();
  if (!mayUse(tab.id, tab.url)) throw notShared();
  const { rights } = job;
  if (op !== "navigate" || !rights.ownsTab) rights.checkSite(tab.url);
  tab.who = who;
  // Leaving a local file needs no right to it.
  if (op !== "navigate" || !isOpenToAgents(tab.url)) checkURL(tab.url, rights.files);
  const dialog = tab.dialogFor(rights);
  if (dialog && !PAGELESS.has(op)) throw dialogRefusal(dialog);
  if (tab.hasCrashed && !PAGELESS.has(op) && op !== "navigate") throw crashRefusal();
  // Attaching to a tab without a live page reports a crash, which is no obstacle to leaving it.
  if (!tab.driver && op === "navigate") await takeControl(job, false);
  const other = tab.interrupt;
  const interrupt: Tab["interrupt"] = (why) => {
    deadline.end(why);
    other?.(why);
  };
  tab.interrupt = interrupt;
  try {
    if (!tab.driver && op !== "navigate" && op !== "handOver") await takeControl(job, true);
    const result = await handler(job, params as never);
    // An action has been done wherever it led, and says so itself.
    if (READS.has(op)) rights.checkSite(tab.url);
    return tab.secrets.hide(result);
  } catch (error) {
    if (READS.has(op)) rights.checkSite(tab.url);
    const opened = tab.dialogFor(rights);
    if (opened && isRefusal(error, "dialog_open")) throw dialogRefusal(opened);
    if (error instanceof Refusal) error.failure.report = tab.secrets.hide(error.failure.report);
    throw error;
  } finally {
    if (tab.interrupt === interrupt) tab.interrupt = other;
  }
}

async function takeControl({ tab, deadline }: Job, needsPage: boolean): Promise<void> {
  const { status, width, windowId } = await browserTab(tab.id);
  if (needsPage && status === "unloaded") await deadline.race(() => wake(tab));
  await deadline.race(() => tab.attach());
  const { driver } = tab;
  if (!driver) return;
  // A tab that was unloaded has no size until it is shown.
  const [front] = width === 0 && !tab.memory.viewport ? await chrome.tabs.query({ windowId, active: true }) : [];
  const sized =
    front?.width && front.height
      ? driver.setViewport({ width: front.width, height: front.height }).catch(() => undefined)
      : undefined;
  const ready = Promise.all([driver.ready, sized]);
  await deadline.race(() => (needsPage ? ready : within(SETUP_PATIENCE_MS, ready)));
}

/** The browser unloads tabs that have not been used for long. */
async function wake(tab: Tab): Promise<void> {
  tab.leaving = "begun";
  await chrome.tabs.reload(tab.id);
  await tab.signal.until(() => !tab.leaving, 30_000);
  await (await tab.frames.get(0)).ask("loaded", "load");
  tab.news.moved = "";
}
