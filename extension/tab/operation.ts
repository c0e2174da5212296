// One operation on one tab. Whatever it awaits goes through race, so that it ends at its deadline,
// when it is cancelled, and when the page crashes or opens a dialog.

import { type Refusal, refusal } from "../base/failure";
import { within } from "../base/time";
import type { Methods } from "../page/methods";
import { type Driver, DriverLost, type Hands } from "../platform/platform";
import type { Rights } from "../policy/rights";
import { type Frame, FrameClosed, FrameGone, type Result } from "./frame";
import { CHILD_PATIENCE_MS } from "./frames";
import type { Tab } from "./tab";

/** Ends an operation at its deadline, or earlier. */
export class Deadline {
  reason: Refusal | undefined;
  private endsAt = 0;
  private hasRunOut = false;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly waiting = new Set<(why: Refusal) => void>();

  constructor(readonly timeout: number) {
    this.extend(timeout);
  }

  get remaining(): number {
    return this.endsAt - performance.now();
  }

  /** Leaves at least this much time. */
  extend(ms: number): void {
    if (ms <= this.remaining) return;
    this.endsAt = performance.now() + ms;
    clearTimeout(this.timer);
    const hint = "The page may be busy or hung. Raise timeout, or navigate away or close the tab.";
    this.timer = setTimeout(() => {
      this.hasRunOut = !this.reason;
      this.end(refusal("timeout", `No answer from the page within ${this.timeout} ms.`, hint));
    }, ms);
  }

  /** Gives more time, also if the time has run out. False if something else has ended the operation. */
  reopen(ms: number): boolean {
    if (this.hasRunOut) this.reason = undefined;
    this.hasRunOut = false;
    if (!this.reason) this.extend(ms);
    return !this.reason;
  }

  end(why: Refusal): void {
    clearTimeout(this.timer);
    this.reason ??= why;
    for (const reject of this.waiting) reject(this.reason);
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  /** Starts work unless the operation has ended, and stops waiting for it when the operation does. */
  race<T>(work: () => Promise<T>): Promise<T> {
    if (this.reason) return Promise.reject(this.reason);
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      work()
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }
}

export class Job {
  /** False once any input had to be scripted. */
  trusted = true;

  constructor(
    readonly tab: Tab,
    readonly deadline: Deadline,
    readonly rights: Rights,
    /** The operation with its parameters, by which a retry is known. */
    readonly describe: () => string,
  ) {}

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
      const frame = await this.deadline.race(() => this.tab.frames.get(0));
      this.check(frame.url);
      return frame;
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
        await this.until(() => this.tab.news.moved === "document" && this.tab.frames.connected().length === 0, 20);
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
      await this.tab.release(error.message);
      return false;
    }
  }

  /** A web page gets none: it could move another site's frame under the pointer, or give it the focus. */
  handsFor(frame: Frame): Hands | undefined {
    return this.rights.isForPage ? undefined : this.tab.driver?.handsFor(frame.id);
  }

  /** Gives real input. False if the tab takes none. */
  async useHands(frame: Frame, work: (hands: Hands) => Promise<unknown>): Promise<boolean> {
    const hands = this.handsFor(frame);
    return hands !== undefined && this.drive(() => work(hands));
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
      `${what} needs the browser's debugger, which is not available in this tab: ${this.tab.driverLoss}`,
      hint,
    );
  }
}
