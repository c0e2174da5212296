// What a yes covers besides the requests that were shown: those that go on from the same action.

import type { Risk } from "../base/intent";
import { amountsIn, endpointOf, exactly, type Sent } from "../policy/payload";

/** A follow-up comes within this time of the last answer, up to the limit. */
export const FOLLOW_UP_MS = 2000;
const MAX_FOLLOW_UP_MS = 30_000;
/** An approval covers its own kind and those before it. */
const RANKS: Risk["kind"][] = ["download", "submit", "pay", "evaluate"];

export class Cover {
  readonly sent: Sent[] = [];
  /** Where the input itself was approved, no request was shown. */
  private hasShownRequests = false;
  /** The requests whose answers may lead to the next. */
  private readonly awaited = new Set<string>();
  private until = 0;
  private limit = 0;

  constructor(
    private kind: Risk["kind"],
    /** The action that it is for. */
    private serial: number,
  ) {}

  get isOpen(): boolean {
    return Date.now() < this.until;
  }

  renew(kind: Risk["kind"], serial: number, ms = FOLLOW_UP_MS): void {
    this.kind = this.kind === "pay" && kind === "submit" ? "pay" : kind;
    this.serial = serial;
    this.until = Date.now() + ms;
    this.limit = Date.now() + Math.max(ms, MAX_FOLLOW_UP_MS);
  }

  /** What was approved has ended, but for its follow-ups. */
  windDown(): void {
    this.until = Date.now() + FOLLOW_UP_MS;
  }

  addShown(sent: Sent): void {
    this.hasShownRequests = true;
    this.add(sent);
  }

  expect(key: string): void {
    this.awaited.add(key);
  }

  answered(key: string): void {
    if (this.awaited.delete(key)) this.until = Math.min(Math.max(this.until, Date.now() + FOLLOW_UP_MS), this.limit);
  }

  /** Takes the request in, unless it repeats one or has a sum that was not shown. cameEarly says that it was made before the yes. */
  admit(sent: Sent, kind: Risk["kind"], serial: number | undefined, cameEarly: boolean): boolean {
    if (this.kind === "evaluate") return true;
    if (RANKS.indexOf(kind) > RANKS.indexOf(this.kind) || (serial ?? this.serial) !== this.serial) return false;
    const alike = this.sent.filter((other) => endpointOf(other) === endpointOf(sent));
    const repeats = alike.filter((other) => other.body !== null && exactly(other) === exactly(sent));
    // Firefox shows a request again as a service worker passes it on.
    const isPassedOn = sent.isShared && repeats.length > 0 && !repeats.some(({ isShared }) => isShared);
    const shown = this.sent.flatMap(amountsIn);
    const hasNewSum = this.hasShownRequests && amountsIn(sent).some((amount) => !shown.includes(amount));
    const isAnother = alike.length > 0 && (cameEarly || kind === "pay" || repeats.length > 0);
    if (kind !== "download" && !isPassedOn && (hasNewSum || isAnother)) return false;
    this.add(sent);
    return true;
  }

  private add(sent: Sent): void {
    this.sent.push(sent);
    this.expect(sent.key);
  }
}
