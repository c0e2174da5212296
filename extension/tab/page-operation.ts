// One operation on one tab. Whatever it awaits goes through its deadline's race, so that it ends at
// its deadline, when it is cancelled, and when the page crashes or opens a dialog.

import { type NeedsDecision, refusal } from "../base/failure";
import { within } from "../base/time";
import type { Methods } from "../page/methods";
import { type Driver, DriverLost, type Input } from "../platform/platform";
import { checkURL, isOpenToAgents } from "../policy/addresses";
import { controls, mayUse, notShared, pausedRefusal } from "../policy/controls";
import { type Frame, FrameClosed, FrameGone, type Result } from "./frame";
import { CHILD_PATIENCE_MS } from "./frames";
import { waitsToLeave } from "./held";
import { Operation, type Verdict } from "./operation";
import { crashRefusal, dialogRefusal, type Tab } from "./tab";

export class PageOperation extends Operation {
  /** False once any input had to be scripted. */
  trusted = true;
  /** It has given up its turn for a question, and not got it back. */
  isSuspended = false;
  private unlock = (): void => {};

  /** It takes the place of the operation, once that has found its tab. */
  constructor(
    { request, traits, asker, deadline }: Operation,
    readonly tab: Tab,
  ) {
    super(request, traits, asker, deadline);
  }

  /** Waits for its turn in the tab, checks that it may work there, and takes control. */
  async enter(): Promise<void> {
    const { tab, traits, deadline } = this;
    const { turn, unlock } = (this.rights.isForPage ? tab.pagesTurns : tab.turns).lock();
    this.unlock = unlock;
    await deadline.race(() => turn);
    this.url ??= tab.url;
    await this.consenting(async () => this.checkTab());
    await deadline.race(() => tab.lease.renew(this.request));
    // Attaching to a tab without a live page reports a crash, which is no obstacle to leaving it.
    if (traits.leaves) await deadline.race(() => tab.lease.takeControl(false));
    tab.running.add(deadline);
    if (!traits.leaves && !traits.detaches) await deadline.race(() => tab.lease.takeControl(true));
    // Points and pictures are those of the page's viewport, of which a phone that is zoomed in shows only a part.
    if (tab.memory.viewport?.mobile && !traits.leaves && !traits.pageless)
      await this.drive(async (driver) => driver.zoomOut?.());
  }

  leave(): void {
    this.tab.running.delete(this.deadline);
    this.tab.lease.restartIdle();
    this.unlock();
  }

  private checkTab(): void {
    const { tab, traits, rights } = this;
    if (controls.paused) throw pausedRefusal();
    if (!mayUse(tab.id, tab.url)) throw notShared();
    if (!traits.leaves || !rights.ownsTab) rights.checkSite(tab.url);
    // Leaving a local file needs no right to it.
    if (!traits.leaves || !isOpenToAgents(tab.url)) checkURL(tab.url, rights.files);
    if (traits.pageless) return;
    const dialog = tab.dialogFor(rights);
    if (dialog) throw dialogRefusal(dialog);
    if (tab.hasCrashed && !traits.leaves) throw crashRefusal();
    // The browser lets nothing at a page whose navigation has begun.
    if (tab.guard.holdsNavigation && !traits.leaves && !traits.reads && !this.isSuspended) throw waitsToLeave();
  }

  /** While the person is asked, other operations have the tab. The daemon decides on a file at once. */
  protected override async suspend(about: NeedsDecision["about"]): Promise<Verdict> {
    if (about.file) return super.suspend(about);
    const { held } = this.tab.lease;
    this.isSuspended = true;
    this.tab.guard.end();
    held.add(this.deadline);
    this.leave();
    const verdict = await super.suspend(about).finally(() => held.delete(this.deadline));
    await this.enter();
    this.isSuspended = false;
    return verdict;
  }

  ask<M extends keyof Methods>(frame: Frame, method: M, ...args: Parameters<Methods[M]>): Promise<Result<M>> {
    return this.deadline.race(() => frame.ask(method, ...args));
  }

  /** Like ask, but a frame that has gone or takes over ms gives undefined. */
  tryAsk<M extends keyof Methods>(
    ms: number,
    frame: Frame,
    method: M,
    ...args: Parameters<Methods[M]>
  ): Promise<Result<M> | undefined> {
    const answer = (): Promise<Result<M> | undefined> =>
      frame.ask(method, ...args).catch((error) => (error instanceof FrameGone ? undefined : Promise.reject(error)));
    return this.deadline.race(() => within(ms, answer()));
  }

  until(condition: () => unknown, ms = this.deadline.remaining + 1000): Promise<boolean> {
    return this.deadline.race(() => this.tab.signal.until(condition, ms));
  }

  /** Throws unless this operation may touch such a page in this tab. */
  check(url: string): void {
    this.rights.check(this.tab.id, url);
  }

  /** Whether it may see what the tab shows now. */
  get mayLook(): boolean {
    return this.rights.mayUse(this.tab.id, this.tab.url);
  }

  /** The top frame, if this operation may touch what it shows. */
  async top(): Promise<Frame> {
    try {
      return await this.consenting(async () => {
        const frame = await this.deadline.race(() => this.tab.frames.get(0));
        this.check(frame.url);
        return frame;
      });
    } catch (error) {
      if (!(error instanceof FrameClosed)) throw error;
      if (this.tab.leaving && (await this.until(() => !this.tab.leaving)))
        throw new FrameGone("The tab has navigated.");
      if (/error page/.test(error.message)) {
        throw refusal(
          "navigation_failed",
          "The tab shows the browser's error page.",
          'Navigate to "reload" or to another URL.',
        );
      }
      if (this.tab.url === "about:blank") throw refusal("not_found", "The tab is blank.", "Navigate to a URL first.");
      const hint =
        "If the person has limited the extension's site access, they can share this tab in the Tabwire popup.";
      throw refusal("unsupported", `The browser keeps extensions out of this page: ${error.message}`, hint);
    }
  }

  /** A local file can embed any other, so frames that show files stay closed. */
  mayEnter({ url, parent }: Frame): boolean {
    return this.rights.reaches(url) && (!parent || (/^(https?|about|blob|data):/.test(url) && this.mayEnter(parent)));
  }

  async childrenOf(parent: Frame): Promise<Frame[]> {
    const children = await this.deadline.race(() => this.tab.frames.childrenOf(parent));
    return children.filter((child) => this.mayEnter(child));
  }

  /** The frame in the element with that ref, if it can and may be entered. */
  async childAt(parent: Frame, ref: number): Promise<Frame | undefined> {
    const children = await this.childrenOf(parent);
    const { frameId } = await this.ask(parent, "frameAt", ref);
    return children.find(({ id }) => id === frameId);
  }

  /** Whether the page embeds a site that the site rules close. */
  async embedsClosedSite(): Promise<boolean> {
    const all = this.rights.hasSiteRules ? await chrome.webNavigation.getAllFrames({ tabId: this.tab.id }) : [];
    return all?.some(({ url }) => !this.rights.reaches(url)) ?? false;
  }

  /** The top frame, then every frame below it. Children are connected only if they are asked for. */
  async *frames(): AsyncGenerator<Frame> {
    const queue = [await this.top()];
    for (const frame of queue) {
      yield frame;
      queue.push(...(await this.childrenOf(frame)));
    }
  }

  /** Runs work again whenever a navigation takes its frame away. Only for work that gives no input. */
  async acrossNavigations<T>(work: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof FrameGone)) throw error;
        await this.until(() => this.tab.effects.moved === "document" && this.tab.frames.connected().length === 0, 20);
      }
    }
  }

  /** Uses the driver. False if the tab has none, or lost it meanwhile. */
  async drive(work: (driver: Driver) => Promise<unknown>): Promise<boolean> {
    const { driver } = this.tab;
    if (!driver) return false;
    try {
      await this.deadline.race(() => work(driver));
      return true;
    } catch (error) {
      if (!(error instanceof DriverLost)) throw error;
      await this.tab.lease.detach(error.message);
      return false;
    }
  }

  /** A web page gets none: it could move another site's frame under the pointer, or give it the focus. */
  inputFor(frame: Frame): Input | undefined {
    return this.rights.isForPage ? undefined : this.tab.driver?.inputFor(frame.id);
  }

  /** Gives real input. False if the tab takes none. */
  async useInput(frame: Frame, work: (input: Input) => Promise<unknown>): Promise<boolean> {
    const input = this.inputFor(frame);
    return input !== undefined && this.drive(() => work(input));
  }

  /** Whether the page runtime has just learnt of listeners that it did not know. */
  async pointOutListeners(inFrames: boolean): Promise<boolean> {
    let found: boolean | undefined;
    await this.drive(async (driver) => {
      found = await within(CHILD_PATIENCE_MS, driver.pointOutListeners(inFrames));
    });
    return found ?? false;
  }

  /** For what only the driver can do. */
  async mustDrive<T>(what: string, work: (driver: Driver) => Promise<T>): Promise<T> {
    let result: T | undefined;
    if (await this.drive(async (driver) => (result = await work(driver)))) return result as T;
    const hint =
      "Another extension's frame in the page, such as a password manager's, or a browser policy can cause this.";
    throw refusal(
      "unsupported",
      `${what} needs the browser's debugger, which is not available in this tab: ${this.tab.lease.driverLoss}`,
      hint,
    );
  }
}
