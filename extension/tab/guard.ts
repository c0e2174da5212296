// Holds the requests of an agent's tab that may change something, until they are approved.

import type { Cause, Risk } from "../base/intent";
import { clip } from "../base/text";
import type { Driver, Outgoing } from "../platform/platform";
import { isSafe, mayChange, pays } from "../policy/effect";
import { AMOUNT, linesOf, type Sent, withBody, withoutBody } from "../policy/payload";
import type { Rights } from "../policy/rights";
import type { Tab } from "./tab";

/** Time for the news that the person has given the input, and for the other requests of a burst. */
export const BURST_MS = 60;
const LATE_MS = 200;
/** An approval covers what the page goes on to send within this time of the last answer, up to the limit. */
const FOLLOW_UP_MS = 2000;
const MAX_FOLLOW_UP_MS = 30_000;
/** For so long a timer may still send what an earlier input has changed. */
const LINGER_MS = 30_000;
/** A service worker's request counts as this tab's for so long after an input. */
const SHARED_MS = 10_000;
const INPUT_SLACK_MS = 100;
const MAX_HELD = 100;
const MAX_ROUTINE = 200;
/** An approval covers its own kind and those before it. */
const RANKS: Risk["kind"][] = ["download", "submit", "pay", "evaluate"];
const MAX_COMPARED = 20_000;
const MAX_SHOWN = 10;

interface Input extends Cause {
  site: string;
  at: number;
  /** The same for all the steps of one action. */
  serial: number;
}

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

interface Cover {
  kind: Risk["kind"];
  /** The action that it is for. */
  serial: number;
  isOfRequests?: boolean;
  sent: Sent[];
  /** The requests whose answers may lead to the next. */
  awaited: Set<string>;
  until: number;
  limit: number;
}

let announce: (tabId: number) => void = () => {};

/** Sets who is told of requests that no action is there to ask about. */
export function announceHeldTo(tell: (tabId: number) => void): void {
  announce = tell;
}

export class Guard {
  private rights: Rights | undefined;
  private armed: { driver: Driver; ready: Promise<void> } | undefined;
  /** The last input since the page has loaded, and the last that has not only read and has sent nothing yet. */
  private input: Input | undefined;
  private lingering: Input | undefined;
  /** An edit in the page before, which that may save as it is hidden. */
  private leftEdit: Input | undefined;
  private isPersons = false;
  /** After a no, all that comes of the same input fails. */
  private isRefused = false;
  private isActing = false;
  private actsUntil = 0;
  private cover: Cover | undefined;
  /** What the page sends by itself or to read, and may send again at any time. */
  private readonly routine = new Set<string>();
  private waiting: Held[] = [];
  private readonly asked = new Set<Batch>();
  /** Navigations that would make the page give up what is held. */
  private readonly delayed = new Set<(goesOn: boolean) => void>();
  /** The requests that the browser has announced, or that are being read, and those that are past that. */
  private readonly judging = new Set<string>();
  private judgedKeys: string[] = [];
  private batches = 0;
  private serial = 0;
  private hasEdited = false;
  /** What the person has said no to. A page may send it again at any time, also after a reload. */
  private readonly denied = new Set<string>();

  constructor(private readonly tab: Tab) {}

  get isArmed(): boolean {
    return this.armed !== undefined && this.armed.driver === this.tab.driver;
  }

  /** Whether there is something to ask about. */
  get hasNews(): boolean {
    return this.waiting.length > 0;
  }

  get held(): Sent[] {
    return [...this.waiting, ...[...this.asked].flatMap(({ held }) => held)].map(({ sent }) => sent);
  }

  get holdsNavigation(): boolean {
    return this.delayed.size > 0 || this.held.some(({ type }) => type === "page");
  }

  /** Holds from now on, if the rights need approval on that site or on the tab's. */
  async arm(rights: Rights, site: string): Promise<void> {
    const { driver, url } = this.tab;
    this.rights = rights;
    if (driver && !this.isArmed && !(rights.isUnasked(site) && rights.isUnasked(url)))
      this.armed = { driver, ready: driver.intercept((request) => this.decide(request)) };
    if (this.isArmed) await this.armed?.ready;
  }

  /** An action is about to give input. Without a cause it goes on with the last one. */
  begin(site: string, cause: Cause | undefined): void {
    const isFirst = !this.isActing;
    this.isActing = true;
    this.isPersons = false;
    if (!cause) return;
    if (isFirst) [this.cover, this.isRefused, this.serial] = [undefined, false, this.serial + 1];
    this.input = { ...cause, site, at: Date.now(), serial: this.serial };
    this.hasEdited ||= cause.isEdit === true;
    if (cause.intent !== "reads" && (cause.isEdit || !this.lingering?.isEdit)) this.lingering = this.input;
  }

  /** The action has ended, or waits for the person. Real input for ms more is still its own. */
  end(ms = INPUT_SLACK_MS): void {
    if (!this.isActing) return;
    this.isActing = false;
    this.actsUntil = Date.now() + ms;
    if (this.cover) this.cover.until = Math.max(this.cover.until, Date.now() + FOLLOW_UP_MS);
    this.announceLate();
  }

  /** What the page sends next has been approved in another way. */
  vouch(kind: Risk["kind"], ms = FOLLOW_UP_MS): void {
    const now = Date.now();
    this.isRefused = false;
    this.cover = {
      sent: [],
      awaited: new Set(),
      ...this.cover,
      kind,
      serial: this.serial,
      until: now + ms,
      limit: now + Math.max(ms, MAX_FOLLOW_UP_MS),
    };
  }

  /** What has been vouched for has ended, but for its follow-ups. */
  endVouching(): void {
    if (this.cover) this.cover.until = Math.min(this.cover.until, Date.now() + FOLLOW_UP_MS);
  }

  /** Real input has come at that time, or the browser's own buttons were used. */
  sawHands(at: number): void {
    if (this.isActing || at <= this.actsUntil) return;
    this.isPersons = true;
    this.input = this.lingering = undefined;
    for (const held of this.waiting) if (held.at >= at) this.drop(held, true);
  }

  /** The tab has a new document. */
  arrived(): void {
    this.leftEdit = this.lingering?.isEdit ? { ...this.lingering, at: Date.now() } : undefined;
    this.input = this.lingering = undefined;
    this.routine.clear();
    this.hasEdited = false;
    const { rights, tab } = this;
    if (!rights) return;
    // The page runtime tells of the person's input.
    const listen = (): unknown => this.isArmed && rights.mayUse(tab.id, tab.url) && tab.frames.get(0);
    this.arm(rights, tab.url)
      .then(listen)
      .catch(() => undefined);
  }

  /** A request has been answered, or has failed. */
  ended(key: string, hasFailed: boolean): void {
    const { cover } = this;
    if (cover?.awaited.delete(key))
      cover.until = Math.min(Math.max(cover.until, Date.now() + FOLLOW_UP_MS), cover.limit);
    if (!hasFailed) return;
    const approved = cover?.sent.find((sent) => sent.key === key && sent.type === "data");
    if (approved && !this.tab.requests.get(key)?.status)
      this.tab.effects.notes.push(
        `The approved request to ${clip(approved.address.pathname, 100)} got no answer, and may not have been sent.`,
      );
    for (const held of this.waiting) if (held.sent.key === key) this.drop(held, false);
    for (const batch of this.asked) {
      for (const held of batch.held) if (held.sent.key === key) held.settle(false);
      batch.held = batch.held.filter(({ sent }) => sent.key !== key);
      if (batch.held.length === 0) batch.onGone?.();
    }
  }

  /** Resolves once each request that has come is either on its way or held. */
  async judged(): Promise<void> {
    if (!(await this.tab.signal.until(() => this.judging.size === 0, LATE_MS))) this.judging.clear();
  }

  /** The browser tells of a request before it holds it. */
  expect(key: string, method: string): void {
    if (this.isArmed && method !== "GET" && !this.judgedKeys.includes(key)) this.judging.add(key);
  }

  private noteJudged(key: string): void {
    this.judging.delete(key);
    this.judgedKeys = [...this.judgedKeys.slice(-MAX_HELD), key];
    this.tab.signal.notify();
  }

  /** Takes what waits for one site, to ask about it. */
  take(): Batch | undefined {
    // A link has turned out to lead where it says.
    for (const held of this.waiting)
      if (
        held.cause?.leadsTo &&
        held.kind !== "download" &&
        !isSafe(held.sent) &&
        this.isRead(held.sent, held.cause, false)
      )
        this.drop(held, true);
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
    if (isApproved && batch.risk.kind !== "download") {
      this.vouch(this.cover?.kind === "pay" ? "pay" : batch.risk.kind);
      this.cover &&= { ...this.cover, isOfRequests: true, serial: batch.held.at(-1)?.cause?.serial ?? this.serial };
      for (const { sent } of batch.held) {
        this.cover?.sent.push(sent);
        this.cover?.awaited.add(sent.key);
        this.denied.delete(exactly(sent));
      }
      if (batch.held.some(({ cause }) => cause === this.lingering || cause === this.input)) this.lingering = undefined;
    }
    for (const held of batch.held) held.settle(isApproved);
    if (!isApproved && this.denied.size < MAX_ROUTINE)
      for (const { sent } of batch.held) this.denied.add(exactly(sent));
    const isSameCause = ({ cause }: Held): boolean => batch.held.some((held) => held.cause === cause);
    if (!isApproved) this.isRefused ||= batch.held.some(({ cause }) => cause === this.input);
    for (const held of this.waiting.filter(isSameCause))
      if (!isApproved) this.drop(held, false);
      else if (this.isCovered(held, true)) this.drop(held, true);
    this.releaseDelayed(isApproved);
  }

  /** Fails all that is held, and all that comes of the last input. */
  refuse(): void {
    this.isRefused = true;
    this.cover = undefined;
    for (const batch of this.asked) this.answer(batch, false);
    for (const held of this.waiting) this.drop(held, false);
    this.releaseDelayed(false);
  }

  /** The tab is no agent's any more. */
  disarm(): void {
    this.refuse();
    this.rights = this.input = this.lingering = undefined;
    this.isRefused = this.isActing = false;
    this.denied.clear();
  }

  private decide(request: Outgoing): boolean | Promise<boolean> {
    const site = this.siteOf(request);
    if (!this.rights || this.isPersons || this.rights.isUnasked(site) || !this.isOwn(request)) {
      if (request.method !== "GET") this.noteJudged(request.key);
      return true;
    }
    const bare = withoutBody(request);
    const cause = this.causeOf(request);
    const isLate = !this.isActing;
    if (request.type === "file") return this.hold(bare, site, cause);
    if (isSafe(bare)) return mayChange(bare, cause, isLate) ? this.hold(bare, site, cause) : this.pass(bare);
    this.judging.add(request.key);
    return withBody(request).then((sent) => {
      const verdict = this.isRead(sent, cause, isLate) || this.hold(sent, site, cause);
      this.noteJudged(request.key);
      return verdict;
    });
  }

  private isRead(sent: Sent, cause: Input | undefined, isLate: boolean): boolean {
    if (this.denied.has(exactly(sent))) return false;
    const hasGone = cause?.leadsTo && (this.tab.leaving || this.tab.url === cause.leadsTo);
    const shape = JSON.stringify([
      sent.method,
      sent.address.origin + sent.address.pathname,
      sent.fields.map(([name]) => name),
    ]);
    if (!mayChange(sent, hasGone ? { ...cause, intent: "reads" } : cause, isLate)) {
      if (!cause && this.routine.size < MAX_ROUTINE) this.routine.add(exactly(sent)).add(shape);
      return true;
    }
    if (this.routine.has(exactly(sent))) return isLate || cause?.intent === "unknown";
    // A poll has another cursor each time, but so has a page's timer that saves what was typed.
    return (
      this.routine.has(shape) &&
      !this.hasEdited &&
      (isLate || cause?.intent === "unknown") &&
      !mayChange(sent, undefined, true)
    );
  }

  private siteOf({ from = "", type, url }: Outgoing): string {
    if (/^https?:/.test(from)) return from;
    // An address that the agent has given comes from no page.
    if (type === "file" || (type === "page" && this.input?.site === url)) return this.input?.site ?? url;
    return /^https?:/.test(this.input?.site ?? "") && type !== "page"
      ? (this.input?.site ?? url)
      : /^https?:/.test(this.tab.url)
        ? this.tab.url
        : url;
  }

  private isOwn({ isShared, from = "", method, url }: Outgoing): boolean {
    if (!isShared) return true;
    const isOnSite = URL.parse(from)?.origin === URL.parse(this.input?.site ?? "")?.origin;
    return (
      this.tab.requests.awaits(method, url) || (isOnSite && (this.isActing || Date.now() < this.actsUntil + SHARED_MS))
    );
  }

  /** A field may be saved as it is left, which any input can do, and a timer may send what an earlier input has begun. */
  private causeOf({ type }: Outgoing): Input | undefined {
    const { input, lingering } = this;
    if (type === "beacon" && this.leftEdit && Date.now() < this.leftEdit.at + FOLLOW_UP_MS) return this.leftEdit;
    if (!lingering || !input || input === lingering || type === "page") return input;
    if (lingering.isEdit) return (input.intent === "reads" && !input.takesInput) || input.leadsTo ? lingering : input;
    return input.intent === "reads" && !this.isActing && Date.now() < lingering.at + LINGER_MS ? lingering : input;
  }

  /** Leaving the page would drop what it has asked to send. */
  private pass({ type, key }: Sent): boolean | Promise<boolean> {
    if (this.cover && type === "data" && Date.now() < this.cover.until) this.cover.awaited.add(key);
    const isSameInput = [...this.waiting, ...[...this.asked].flatMap(({ held }) => held)].some(
      ({ cause, sent }) => cause === this.input && sent.type === "data",
    );
    if (type !== "page" || !this.input || (!isSameInput && this.judging.size === 0)) return true;
    return this.judged().then(
      () => this.held.length === 0 || new Promise<boolean>((resolve) => this.delayed.add(resolve)),
    );
  }

  private hold(sent: Sent, site: string, cause: Input | undefined): boolean | Promise<boolean> {
    const kind = sent.type === "file" ? "download" : cause?.intent === "pays" || pays(sent) ? "pay" : "submit";
    const { promise, resolve: settle } = Promise.withResolvers<boolean>();
    const held = { sent, site, kind, cause, settle, at: Date.now() } as const;
    if (!this.rights || this.isPersons || this.rights.isUnasked(site, kind) || this.isCovered(held, false)) return true;
    const isRetry =
      this.denied.has(exactly(sent)) && !(this.isActing && cause === this.input && cause?.intent !== "reads" && cause);
    if (this.isRefused || (isRetry && kind !== "download" && !isSafe(sent)) || this.held.length === MAX_HELD) {
      // A page that tries again would get through once the tab is let go.
      this.tab.lease.restartIdle();
      return false;
    }
    this.waiting.push(held);
    this.tab.signal.notify();
    if (!this.isActing) this.announceLate();
    return promise;
  }

  /** A yes covers what goes on from the same input, unless that repeats a request or has a sum that was not shown. */
  private isCovered({ sent, kind, cause }: Held, cameEarly: boolean): boolean {
    const { cover } = this;
    if (!cover || RANKS.indexOf(kind) > RANKS.indexOf(cover.kind) || (!this.isActing && Date.now() > cover.until))
      return false;
    if (cover.kind === "evaluate") return true;
    if ((cause && cause.serial !== cover.serial) || this.denied.has(exactly(sent))) return false;
    const alike = cover.sent.filter(
      ({ method, address }) =>
        method === sent.method && address.origin + address.pathname === sent.address.origin + sent.address.pathname,
    );
    const repeats = alike.filter((other) => other.body !== null && exactly(other) === exactly(sent));
    // Firefox shows a request again as a service worker passes it on.
    const isPassedOn = sent.isShared && repeats.length > 0 && !repeats.some(({ isShared }) => isShared);
    const shown = cover.sent.flatMap(amountsIn);
    // Where the input itself was approved, no request was shown.
    const hasNewSum = cover.isOfRequests && amountsIn(sent).some((amount) => !shown.includes(amount));
    const isAnother = alike.length > 0 && (cameEarly || kind === "pay" || repeats.length > 0);
    if (kind !== "download" && !isPassedOn && (hasNewSum || isAnother)) return false;
    cover.sent.push(sent);
    cover.awaited.add(sent.key);
    return true;
  }

  private drop(held: Held, goesOn: boolean): void {
    this.waiting = this.waiting.filter((other) => other !== held);
    held.settle(goesOn);
  }

  private releaseDelayed(goesOn: boolean): void {
    if (this.held.length > 0) return;
    const delayed = [...this.delayed];
    this.delayed.clear();
    // The approved requests get a head start.
    if (delayed.length > 0)
      setTimeout(
        () => {
          for (const settle of delayed) settle(goesOn);
        },
        goesOn ? LATE_MS : 0,
      );
  }

  private announceLate(): void {
    if (this.hasNews) setTimeout(() => this.hasNews && !this.isActing && announce(this.tab.id), LATE_MS);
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

function exactly({ method, url, body }: Sent): string {
  return `${method} ${url} ${clip(body ?? "", MAX_COMPARED)}`;
}

function amountsIn({ query, fields }: Sent): string[] {
  return [...query, ...fields].filter(([name, value]) => AMOUNT.test(name) && value !== "").map(([, value]) => value);
}
