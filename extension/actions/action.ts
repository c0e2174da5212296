// The second half of every action: wait for what it caused, and report it.

import { isRefusal, Refusal } from "../base/failure";
import { clip } from "../base/text";
import type { Download, Report, WalkParams } from "../base/wire.gen";
import { mayUse } from "../policy/controls";
import { askFor } from "../policy/permissions";
import { downloadsFrom } from "../tab/downloads";
import type { Frame } from "../tab/frame";
import type { Job } from "../tab/operation";
import { noteInput, openInstead, outcomeOfPopups } from "../tab/popups";
import { type Item, News } from "../tab/tab";
import { Consent } from "./consent";
import { walk, withFrames } from "./read";

const REQUEST_CAP_MS = 1000;
const SETTLE_CAP_MS = 1500;
/** How long the browser may take to confirm what the page has announced: a navigation or a new tab. */
const CONFIRMATION_MS = 500;
/** Time for the reply, kept back from the deadline once input has been given. */
const REPORT_MS = 1500;
const COMPARE_CAP_MS = 4000;
const SHORT_VIEW: WalkParams = { limit: 4000, screens: 2 };

export class Action {
  readonly report: Report = { trusted: true };
  /** The input may scroll, which the page hears of only in its next frame. */
  mayScroll = false;
  /** The frame that got the input. Until it is set, the action has done nothing. */
  private frame: Frame | undefined;
  private hasActed = false;
  private firstRequest = 0;
  private check: (() => Promise<void>) | undefined;

  private earlierDownloads = 0;
  readonly consent: Consent;

  constructor(readonly job: Job) {
    this.consent = new Consent(job);
  }

  /** To be awaited right before input is given. */
  async begin(frame?: Frame): Promise<void> {
    const { tab, deadline } = this.job;
    if (frame) await this.consent.watch(frame);
    deadline.extend(REQUEST_CAP_MS + SETTLE_CAP_MS + REPORT_MS);
    this.frame = frame;
    if (!this.hasActed) {
      this.firstRequest = tab.requests.lastId + 1;
      this.earlierDownloads = tab.news.downloadURLs.length;
    }
    this.hasActed = true;
    noteInput(tab);
  }

  /** Runs when the page has come to rest, and throws if the action has not held. */
  onceSettled(check: () => Promise<void>): void {
    this.check = check;
  }

  note(text: string): void {
    this.report.notes = [...(this.report.notes ?? []), text];
  }

  /** Runs the input and reports its effects. If it fails midway, the error carries the report. */
  async perform(input: (action: Action) => Promise<void>): Promise<Report> {
    try {
      if (!(await this.release())) await input(this);
      await this.settle();
      await this.consent.collect();
      if (this.job.tab.held && (await this.release())) await this.settle();
      const { check } = this;
      this.check = undefined;
      await check?.();
      return await this.finish();
    } catch (error) {
      const { tab } = this.job;
      if (error instanceof Refusal && error.failure.ask) {
        if (!tab.held) this.consent.drop();
        for (const frame of tab.frames.connected()) frame.tell("disarm");
        throw error;
      }
      if (this.hasActed && isRefusal(error, "dialog_open")) {
        if (this.consent.isSanctioned) tab.sanctioned = { dialog: tab.openDialog, mayPay: this.consent.mayPay };
        return this.takeNews();
      }
      this.consent.drop();
      if (!this.hasActed || !(error instanceof Refusal)) throw error;
      if (isRefusal(error, "no_tab") && !this.job.tab.hasCrashed) {
        this.note("The tab closed.");
        return this.takeNews();
      }
      if (isRefusal(error, "timeout"))
        error.failure.message = `The input was sent, but its outcome is unknown. ${error.message}`;
      else if (this.job.deadline.reopen(REPORT_MS)) {
        // What was done before the failure is still checked. A check records its own findings.
        await this.check?.().catch(() => undefined);
        error.failure.report = await this.finish();
      }
      throw error;
    }
  }

  /** True if this is the retry of an action whose effect was held back, and that has now been let go. */
  async release(): Promise<boolean> {
    const downloads = await this.consent.release((frame) => this.begin(frame));
    if (downloads) this.report.downloads = downloads;
    else if (this.job.tab.held) this.consent.drop();
    return downloads !== undefined;
  }

  /** Waits for the render, then for the requests that the input started, and so on in turn. */
  async settle(): Promise<void> {
    const { job } = this;
    const { tab } = job;
    let giveUpAt = 0;
    const own = new Set<string>();
    const isLeaving = (): boolean => tab.leaving !== "" || tab.news.moved === "document";
    for (let from = this.firstRequest; !isLeaving(); from = tab.requests.lastId + 1) {
      const frame = this.frame?.isGone ? tab.frames.connected().find(({ id }) => id === 0) : this.frame;
      // The page runtime of a hung page never answers, and that is the action's outcome.
      const rendered =
        frame &&
        job.tryAsk(frame.parent ? SETTLE_CAP_MS : job.deadline.remaining + 100, frame, "settled", this.mayScroll);
      const flushed = Promise.resolve(rendered).then((page) => this.flush(page?.mayHaveNewListeners));
      await this.unless(isLeaving, flushed);
      giveUpAt ||= performance.now() + REQUEST_CAP_MS;
      for (const [key, id] of tab.requests.awaited) if (id >= from) own.add(key);
      const running = (): string[] => [...own].filter((key) => tab.requests.awaited.has(key));
      if (!tab.requests.heldUpSince(from)) break;
      if (
        !(await job.until(() => running().length === 0 || isLeaving(), giveUpAt - performance.now())) ||
        performance.now() > giveUpAt
      ) {
        const urls = running()
          .map((key) => clip(tab.requests.get(key)?.url ?? "", 120))
          .filter(job.rights.reaches);
        if (urls.length > 0) this.note(`Still loading: ${urls.slice(0, 3).join(", ")}`);
        break;
      }
    }
    if (isLeaving()) await this.arrive("load");
    const { blockedPopup } = tab.news;
    const isOwn = blockedPopup && blockedPopup.frameId === this.frame?.id && job.rights.reaches(blockedPopup.url);
    if (isOwn && (await job.deadline.race(() => openInstead(tab, blockedPopup.url))))
      this.note("The browser blocked the popup, so it was opened apart from its page, which cannot talk to it.");
    tab.news.blockedPopup = undefined;
    await job.until(() => tab.news.newTabs.length >= tab.news.expectedTabs, CONFIRMATION_MS);
  }

  /** Resolves after the events for all that the page has done. The search for listeners does that too. */
  private flush(findsListeners = false): Promise<unknown> {
    return this.job.drive((driver) => (findsListeners ? driver.pointOutListeners(false) : driver.flush()));
  }

  /** Waits for the work, unless the condition comes true first. */
  private async unless(condition: () => boolean, work: Promise<unknown>): Promise<void> {
    let isDone = false;
    const done = work.finally(() => {
      isDone = true;
      this.job.tab.signal.notify();
    });
    await Promise.race([done, this.job.until(() => isDone || condition())]);
    if (isDone) await done;
  }

  /** Follows the top frame's navigation, through redirects, as far as the deadline allows. */
  async arrive(waitUntil: string): Promise<void> {
    const { job } = this;
    const { tab } = job;
    const patience = (): number => Math.max(job.deadline.remaining - REPORT_MS / 2, 0);
    for (;;) {
      // The page can still call off what it has announced.
      if (!(await job.until(() => tab.leaving !== "expected", CONFIRMATION_MS))) tab.leaving = "";
      if (!(await job.until(() => !tab.leaving, patience()))) return this.note("The next page is still loading.");
      if (tab.news.moved !== "document" || tab.news.failure || tab.url === "about:blank") return;
      if (!job.mayLook) return;
      const top = await job.acrossNavigations(() => job.top());
      const complete = await job.tryAsk(patience(), top, "loaded", waitUntil);
      if (top.isGone || tab.leaving) continue;
      if (!complete) return this.note("Parts of the page are still loading.");
      if (waitUntil !== "load" && waitUntil !== "networkidle") return;
      // An app fetches its content once it has loaded.
      await this.unless(() => tab.leaving !== "", this.flush(true));
      const own = [...tab.requests.awaited].filter(([, id]) => id >= this.firstRequest).map(([key]) => key);
      const isAnswered = (): boolean =>
        waitUntil === "load" ? own.every((key) => !tab.requests.awaited.has(key)) : tab.requests.awaited.size === 0;
      if (!isAnswered()) {
        await job.until(() => isAnswered() || tab.leaving, waitUntil === "load" ? REQUEST_CAP_MS : patience());
        await job.tryAsk(SETTLE_CAP_MS, top, "settled", true);
      }
      if (!top.isGone && !tab.leaving) return;
    }
  }

  /** Adds how the page has changed, and all else that has happened. */
  async finish(): Promise<Report> {
    const { job, report } = this;
    const { tab } = job;
    const { failure, moved } = tab.news;
    const showsError = failure && !/ABORTED/.test(failure.error);
    job.deadline.extend(REPORT_MS);
    if (!job.rights.reaches(tab.url)) this.note("The tab has gone to a site that the owner's rules close to this key.");
    else if (showsError) this.note(`The next page failed to load: ${failure.error} ${clip(failure.url, 200)}`);
    else if (!mayUse(tab.id, tab.url)) this.note("The tab has gone to another site, which the person has not shared.");
    else if (moved === "document") {
      report.view = await walk(job, SHORT_VIEW);
      const { url, title, status } = report.view;
      report.navigation = { url, title, status };
    } else await this.addChanges();
    return this.takeNews();
  }

  /** The downloads since the last reply, also those of popups. */
  private async addDownloads({ downloadURLs, since }: News, ofPopups: Download[]): Promise<void> {
    const { job, consent, report } = this;
    const [earlier, own] = [downloadURLs.slice(0, this.earlierDownloads), downloadURLs.slice(this.earlierDownloads)];
    const isUnapproved = this.hasActed && !consent.mayDownload;
    if (!chrome.downloads) {
      const urls = downloadURLs.filter(job.rights.reaches);
      if (urls.length > 0)
        this.note(`A download began from ${clip(urls.join(" "), 300)}. download.search gives its path.`);
      // With that permission, the next one can be stopped.
      if (isUnapproved && own.length > 0) askFor("downloads");
      return;
    }
    const made = [...(await downloadsFrom(own, since, !isUnapproved)), ...ofPopups];
    if (isUnapproved) await consent.takeBack(made);
    if (job.tab.held && isUnapproved) await this.release();
    else report.downloads = [...(report.downloads ?? []), ...made];
    const all = [...(await downloadsFrom(earlier, since, true)), ...(report.downloads ?? [])];
    report.downloads = all.filter(({ url }) => job.rights.reaches(url));
  }

  private async addChanges(): Promise<void> {
    const { job, report } = this;
    const { tab } = job;
    const acted = new Set<Frame>();
    for (let frame = this.frame; frame; frame = frame.parent) acted.add(frame);
    report.regions = [];
    for (const frame of tab.frames.connected()) {
      if (!job.mayEnter(frame)) continue;
      if (frame.id !== 0 && !acted.has(frame) && !frame.isDirty) continue;
      frame.isDirty = false;
      const patience = frame.id === 0 || acted.has(frame) ? COMPARE_CAP_MS : REPORT_MS / 2;
      job.deadline.extend(patience + REPORT_MS);
      const changes = await job.tryAsk(patience, frame, "takeChanges");
      if (!changes && !frame.isGone && patience === COMPARE_CAP_MS)
        this.note("The page is too busy to say what changed. Take a snapshot.");
      for (const { before, after } of changes ?? []) {
        report.regions.push({
          before,
          after: before.some(({ role }) => role === "iframe") ? after : await withFrames(job, frame, after, SHORT_VIEW),
        });
      }
      if (frame.id === 0 && tab.news.moved) report.navigation = await job.tryAsk(REPORT_MS / 2, frame, "whereabouts");
    }
    // A form in a frame leads to a new page in that frame.
    if (this.frame?.isGone && this.frame.parent && !this.frame.parent.isGone) {
      const next = (await job.childrenOf(this.frame.parent)).find(({ id }) => id === this.frame?.id);
      if (next) await job.tryAsk(REPORT_MS / 3, next, "loaded", "domcontentloaded");
      const view = next && (await job.tryAsk(REPORT_MS / 2, next, "walk", SHORT_VIEW, null));
      if (view) report.regions.push({ before: [], after: view.lines });
    }
  }

  private async takeNews(): Promise<Report> {
    const { tab, trusted, rights } = this.job;
    const { news } = tab;
    const { newTabs, consoleErrors, failedRequests, chooser, since } = news;
    tab.news = new News();
    if (chooser) this.note("This opens a file chooser. Give it files with file.set (upload_file) on the same element.");
    if (!trusted && !tab.driver) {
      this.note(
        `The debugger is unavailable (${tab.driverLoss}), so the input was scripted, and dialogs and requests went unseen.`,
      );
    }
    const opened = await outcomeOfPopups(newTabs, since, rights);
    await this.addDownloads(news, opened.downloads);
    const visible = (items: Item[]): string[] =>
      items.filter(({ from }) => from.every(rights.reaches)).map(({ text }) => text);
    return {
      ...this.report,
      trusted,
      dialog: tab.dialogFor(rights),
      newTabs: opened.tabs,
      consoleErrors: visible(consoleErrors),
      failedRequests: visible(failedRequests),
    };
  }
}
