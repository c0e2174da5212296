// Whose doing a request is: the person's, the page's own, or that of one of an agent's inputs.

import type { Cause } from "../base/intent";
import type { Outgoing } from "../platform/platform";
import { mayChange } from "../policy/effect";
import { endpointOf, exactly, type Sent } from "../policy/payload";
import { FOLLOW_UP_MS } from "./cover";

/** For so long a timer may still send what an earlier input has begun. */
const LINGER_MS = 30_000;
/** A service worker's request counts as this tab's for so long after an input. */
const SHARED_MS = 10_000;
const SLACK_MS = 100;
const MAX_ROUTINE = 200;

export interface Input extends Cause {
  site: string;
  at: number;
  /** The same for all the steps of one action. */
  serial: number;
}

export class Inputs {
  /** An agent's last input since the page has loaded. */
  last: Input | undefined;
  isActing = false;
  /** The person has given the last input. */
  isPersons = false;
  serial = 0;
  /** The last input that has not only read, and has sent nothing yet. */
  private lingering: Input | undefined;
  /** An edit in the page before, which that may save as it is hidden. */
  private leftEdit: Input | undefined;
  private hasEdited = false;
  private actsUntil = 0;
  /** What the page has sent by itself, and may send again at any time. */
  private readonly routine = new Set<string>();

  /** Without a cause the last input goes on. True if it is a new action's first. */
  begin(site: string, cause: Cause | undefined): boolean {
    const isFirst = !this.isActing;
    [this.isActing, this.isPersons] = [true, false];
    if (!cause) return false;
    if (isFirst) this.serial++;
    this.last = { ...cause, site, at: Date.now(), serial: this.serial };
    this.hasEdited ||= cause.isEdit === true;
    if (cause.intent !== "reads" && (cause.isEdit || !this.lingering?.isEdit)) this.lingering = this.last;
    return isFirst;
  }

  /** Real input for ms more is still the action's own. */
  end(ms = SLACK_MS): void {
    this.isActing = false;
    this.actsUntil = Date.now() + ms;
  }

  /** True if real input at that time was the person's. */
  sawHands(at: number): boolean {
    if (this.isActing || at <= this.actsUntil) return false;
    this.isPersons = true;
    this.last = this.lingering = undefined;
    return true;
  }

  /** A request of that input has been approved. */
  hasSent(cause: Input | undefined): void {
    if (cause === this.lingering || cause === this.last) this.lingering = undefined;
  }

  newDocument(): void {
    this.leftEdit = this.lingering?.isEdit ? { ...this.lingering, at: Date.now() } : undefined;
    this.last = this.lingering = undefined;
    this.hasEdited = false;
    this.routine.clear();
  }

  /** A field may be saved as it is left, which any input can do. */
  causeOf({ type }: Outgoing): Input | undefined {
    const { last, lingering, leftEdit } = this;
    if (type === "beacon" && leftEdit && Date.now() < leftEdit.at + FOLLOW_UP_MS) return leftEdit;
    if (!lingering || !last || last === lingering || type === "page") return last;
    if (lingering.isEdit) return (last.intent === "reads" && !last.takesInput) || last.leadsTo ? lingering : last;
    return last.intent === "reads" && !this.isActing && Date.now() < lingering.at + LINGER_MS ? lingering : last;
  }

  mayHaveWokenWorker({ from = "" }: Outgoing): boolean {
    const isOnSite = URL.parse(from)?.origin === URL.parse(this.last?.site ?? "")?.origin;
    return isOnSite && (this.isActing || Date.now() < this.actsUntil + SHARED_MS);
  }

  /** Whether the request only reads, or is one that the page has sent by itself before. */
  excuses(sent: Sent, cause: Cause | undefined, isLate: boolean): boolean {
    const shape = JSON.stringify([endpointOf(sent), sent.fields.map(([name]) => name)]);
    if (!mayChange(sent, cause, isLate)) {
      if (!cause && this.routine.size < MAX_ROUTINE) this.routine.add(exactly(sent)).add(shape);
      return true;
    }
    if (!isLate && cause?.intent !== "unknown") return false;
    // A poll has another cursor each time, but so has a page's timer that saves what was typed.
    return (
      this.routine.has(exactly(sent)) ||
      (this.routine.has(shape) && !this.hasEdited && !mayChange(sent, undefined, true))
    );
  }
}
