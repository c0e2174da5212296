// Holds the requests of an agent's tab that may change something, until they are approved.

import type { Cause, Risk } from "../base/intent";
import { clip } from "../base/text";
import { sleep } from "../base/time";
import type { Driver, Outgoing } from "../platform/platform";
import { isSafe, mayChange, pays } from "../policy/effect";
import { exactly, linesOf, type Sent, withBody, withoutBody } from "../policy/payload";
import type { Rights } from "../policy/rights";
import { Cover } from "./cover";
import { type Input, Inputs } from "./inputs";
import type { Tab } from "./tab";

/** Time for the news that the person has given the input, and for the other requests of a burst. */
export const BURST_MS = 60;
const LATE_MS = 200;
const MAX_HELD = 100;
const MAX_DENIED = 200;
const MAX_SHOWN = 10;

interface Held {
  sent: Sent;
  site: string;
  kind: "submit" | "pay" | "download";
  cause: Input | undefined;
  at: number;
  settle(goesOn: boolean): void;
}

/** Requests that the person is asked about at once. */
export interface Batch {
  site: string;
  risk: Risk;
  held: Held[];
  /** Called when the page has given all of them up. */
  onGone?: () => void;
}

let announce: (tabId: number) => void = () => {};

/** Sets who is told of requests that no action is there to ask about. */
export function announceHeldTo(tell: (tabId: number) => void): void {
  announce = tell;
}

export class Guard {
  private rights: Rights | undefined;
  private armed: { driver: Driver; ready: Promise<void> } | undefined;
  private inputs = new Inputs();
  private cover: Cover | undefined;
  /** After a no, all that comes of the same input fails. */
  private isRefused = false;
  /** What the person has said no to. A page may send it again at any time, also after a reload. */
  private readonly denied = new Set<string>();
  private waiting: Held[] = [];
  private readonly asked = new Set<Batch>();
  private batches = 0;
  /** Navigations that would make the page give up what is held. */
  private readonly delayed = new Set<(goesOn: boolean) => void>();
  /** The requests that the browser has announced, or that are being read, and those that are past that. */
  private readonly judging = new Set<string>();
  private judgedKeys: string[] = [];

  constructor(private readonly tab: Tab) {}

  get isArmed(): boolean {
    return this.armed !== undefined && this.armed.driver === this.tab.driver;
  }

  /** Whether there is something to ask about. */
  get hasNews(): boolean {
    return this.waiting.length > 0;
  }

  get held(): Sent[] {
    return this.allHeld.map(({ sent }) => sent);
  }

  get holdsNavigation(): boolean {
    return this.delayed.size > 0 || this.held.some(({ type }) => type === "page");
  }

  private get allHeld(): Held[] {
    return [...this.waiting, ...[...this.asked].flatMap(({ held }) => held)];
  }

  /** Holds from now on, if the rights need approval on that site or on the tab's. */
  async arm(rights: Rights, site: string): Promise<void> {
    const { driver, url } = this.tab;
    this.rights = rights;
    if (driver && !this.isArmed && !(rights.isUnasked(site) && rights.isUnasked(url)))
      this.armed = { driver, ready: driver.intercept((request) => this.decide(request)) };
    if (this.isArmed) await this.armed?.ready;
  }

  /** The tab is no agent's any more. */
  disarm(): void {
    this.refuse();
    [this.rights, this.inputs, this.isRefused] = [undefined, new Inputs(), false];
    this.denied.clear();
  }

  /** An action is about to give input. Without a cause it goes on with the last one. */
  begin(site: string, cause: Cause | undefined): void {
    if (this.inputs.begin(site, cause)) [this.cover, this.isRefused] = [undefined, false];
  }

  /** The action has ended, or waits for the person. Real input for ms more is still its own. */
  end(ms?: number): void {
    if (!this.inputs.isActing) return;
    this.inputs.end(ms);
    this.cover?.windDown();
    this.announceLate();
  }

  /** What the page sends next has been approved. */
  vouch(kind: Risk["kind"], ms?: number, serial = this.inputs.serial): Cover {
    this.isRefused = false;
    this.cover ??= new Cover(kind, serial);
    this.cover.renew(kind, serial, ms);
    return this.cover;
  }

  /** Real input has come at that time, or the browser's own buttons were used. */
  sawHands(at: number): void {
    if (this.inputs.sawHands(at)) for (const held of this.waiting) if (held.at >= at) this.drop(held, true);
  }

  /** The tab has a new document. */
  arrived(): void {
    const { rights, tab } = this;
    this.inputs.newDocument();
    if (!rights) return;
    // The page runtime tells of the person's input.
    const listen = (): unknown => this.isArmed && rights.mayUse(tab.id, tab.url) && tab.frames.get(0);
    this.arm(rights, tab.url)
      .then(listen)
      .catch(() => undefined);
  }

  /** The browser tells of a request before it holds it. */
  expect(key: string, method: string): void {
    if (this.isArmed && method !== "GET" && !this.judgedKeys.includes(key)) this.judging.add(key);
  }

  /** Resolves once each request that has come is either on its way or held. */
  async judged(): Promise<void> {
    if (!(await this.tab.signal.until(() => this.judging.size === 0, LATE_MS))) this.judging.clear();
  }

  /** A request has been answered, or has failed. */
  ended(key: string, hasFailed: boolean): void {
    const { cover, tab } = this;
    cover?.answered(key);
    if (!hasFailed) return;
    const approved = cover?.sent.find((sent) => sent.key === key && sent.type === "data");
    if (approved && !tab.requests.get(key)?.status)
      tab.effects.notes.push(
        `The approved request to ${clip(approved.address.pathname, 100)} got no answer, and may not have been sent.`,
      );
    for (const held of this.allHeld) if (held.sent.key === key) this.drop(held, false);
    for (const batch of this.asked) {
      batch.held = batch.held.filter(({ sent }) => sent.key !== key);
      if (batch.held.length === 0) batch.onGone?.();
    }
  }

  /** Takes what waits for one site, to ask about it. */
  take(): Batch | undefined {
    // A link may have turned out to lead where it says.
    for (const held of this.waiting.filter(({ cause, sent }) => cause?.leadsTo && !isSafe(sent)))
      if (this.isRead(held.sent, held.cause, false)) this.drop(held, true);
    this.releaseDelayed(true);
    const [first] = this.waiting;
    if (!first) return undefined;
    const held = this.waiting.filter(
      ({ site, kind }) => site === first.site && (kind === "download") === (first.kind === "download"),
    );
    this.waiting = this.waiting.filter((one) => !held.includes(one));
    const batch = { site: first.site, held, risk: riskOf(held, ++this.batches) };
    this.asked.add(batch);
    return batch;
  }

  answer(batch: Batch, isApproved: boolean): void {
    if (!this.asked.delete(batch)) return;
    const causes = batch.held.map(({ cause }) => cause);
    const cover =
      isApproved && batch.risk.kind !== "download" && this.vouch(batch.risk.kind, undefined, causes.at(-1)?.serial);
    for (const { sent, cause, settle } of batch.held) {
      if (isApproved) this.denied.delete(exactly(sent));
      else if (this.denied.size < MAX_DENIED) this.denied.add(exactly(sent));
      if (cover) cover.addShown(sent);
      if (cover) this.inputs.hasSent(cause);
      settle(isApproved);
    }
    this.isRefused ||= !isApproved && causes.includes(this.inputs.last);
    for (const held of this.waiting.filter(({ cause }) => causes.includes(cause)))
      if (!isApproved || this.isCovered(held, true)) this.drop(held, isApproved);
    this.releaseDelayed(isApproved);
  }

  /** Fails all that is held, and all that comes of the last input. */
  refuse(): void {
    [this.cover, this.isRefused] = [undefined, true];
    for (const batch of this.asked) this.answer(batch, false);
    for (const held of this.waiting) this.drop(held, false);
    this.releaseDelayed(false);
  }

  private decide(request: Outgoing): boolean | Promise<boolean> {
    const { inputs, rights, tab } = this;
    const { key, method, url } = request;
    const site = this.siteOf(request);
    const isAnothers = request.isShared && !tab.requests.awaits(method, url) && !inputs.mayHaveWokenWorker(request);
    if (!rights || inputs.isPersons || rights.isUnasked(site) || isAnothers) {
      if (method !== "GET") this.noteJudged(key);
      return true;
    }
    const [bare, cause, isLate] = [withoutBody(request), inputs.causeOf(request), !inputs.isActing];
    if (request.type === "file") return this.hold(bare, site, cause);
    if (isSafe(bare)) return mayChange(bare, cause, isLate) ? this.hold(bare, site, cause) : this.pass(bare);
    this.judging.add(key);
    return withBody(request).then((sent) => {
      const verdict = this.isRead(sent, cause, isLate) || this.hold(sent, site, cause);
      this.noteJudged(key);
      return verdict;
    });
  }

  private noteJudged(key: string): void {
    this.judging.delete(key);
    this.judgedKeys = [...this.judgedKeys.slice(-MAX_HELD), key];
    this.tab.signal.notify();
  }

  private isRead(sent: Sent, cause: Input | undefined, isLate: boolean): boolean {
    const hasGone = cause?.leadsTo && (this.tab.leaving || this.tab.url === cause.leadsTo);
    return (
      !this.denied.has(exactly(sent)) &&
      this.inputs.excuses(sent, hasGone ? { ...cause, intent: "reads" } : cause, isLate)
    );
  }

  /** The site whose approvals count. A page can keep its address out of a request, and one that the agent gives comes from none. */
  private siteOf({ from, type, url }: Outgoing): string {
    const { last } = this.inputs;
    const ofInput = type !== "page" || last?.site === url ? last?.site : undefined;
    return [from, ofInput, this.tab.url].find((address) => /^https?:/.test(address ?? "")) ?? url;
  }

  /** Leaving the page would drop what it has asked to send. */
  private pass({ type, key }: Sent): boolean | Promise<boolean> {
    const { last } = this.inputs;
    if (type === "data" && this.cover?.isOpen) this.cover.expect(key);
    const holdsOwn =
      this.judging.size > 0 || this.allHeld.some(({ cause, sent }) => cause === last && sent.type === "data");
    if (type !== "page" || !last || !holdsOwn) return true;
    return this.judged().then(
      () => this.held.length === 0 || new Promise<boolean>((resolve) => this.delayed.add(resolve)),
    );
  }

  private hold(sent: Sent, site: string, cause: Input | undefined): boolean | Promise<boolean> {
    const { inputs, rights } = this;
    const kind = sent.type === "file" ? "download" : cause?.intent === "pays" || pays(sent) ? "pay" : "submit";
    const { promise, resolve: settle } = Promise.withResolvers<boolean>();
    const held = { sent, site, kind, cause, settle, at: Date.now() } as const;
    if (!rights || inputs.isPersons || rights.isUnasked(site, kind) || this.isCovered(held, false)) return true;
    const isAskedAnew =
      isSafe(sent) ||
      kind === "download" ||
      (inputs.isActing && cause === inputs.last && cause && cause.intent !== "reads");
    if (this.isRefused || (this.denied.has(exactly(sent)) && !isAskedAnew) || this.held.length === MAX_HELD) {
      // A page that tries again would get through once the tab is let go.
      this.tab.lease.restartIdle();
      return false;
    }
    this.waiting.push(held);
    this.tab.signal.notify();
    if (!inputs.isActing) this.announceLate();
    return promise;
  }

  private isCovered({ sent, kind, cause }: Held, cameEarly: boolean): boolean {
    const { cover } = this;
    if (!cover || !(this.inputs.isActing || cover.isOpen) || this.denied.has(exactly(sent))) return false;
    return cover.admit(sent, kind, cause?.serial, cameEarly);
  }

  private drop(held: Held, goesOn: boolean): void {
    this.waiting = this.waiting.filter((other) => other !== held);
    held.settle(goesOn);
  }

  private releaseDelayed(goesOn: boolean): void {
    if (this.held.length > 0) return;
    // The approved requests get a head start.
    for (const settle of this.delayed) void sleep(goesOn ? LATE_MS : 0).then(() => settle(goesOn));
    this.delayed.clear();
  }

  private announceLate(): void {
    if (this.hasNews) setTimeout(() => this.hasNews && !this.inputs.isActing && announce(this.tab.id), LATE_MS);
  }
}

function riskOf(held: Held[], number: number): Risk {
  const [{ cause, kind } = { cause: undefined, kind: "submit" as const }] = held;
  const what =
    kind === "download" ? "download a file" : held.length > 1 ? `send ${held.length} requests` : "send a request";
  const shown = held.slice(0, MAX_SHOWN).flatMap(({ sent }) => linesOf(sent));
  const rest = held.slice(MAX_SHOWN).map(({ sent }) => linesOf(sent)[0] ?? "");
  return {
    kind: held.some((one) => one.kind === "pay") ? "pay" : kind,
    action: cause ? `${cause.action}, which makes the page ${what}.` : `Let the page ${what} as it loads.`,
    details: [...(cause?.details ?? []), ...shown, ...rest],
    state: JSON.stringify([number, held.map(({ sent }) => [sent.url, sent.body])]),
  };
}
