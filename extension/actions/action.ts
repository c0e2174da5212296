// The state of one action: whether it has given input, where, and what it has to say.

import type { Report } from "../base/wire.gen";
import { type Frame, PageRefusal } from "../tab/frame";
import type { PageOperation } from "../tab/page-operation";
import { noteInput } from "../tab/popups";
import { Consent } from "./consent";

export const REQUEST_CAP_MS = 1000;
export const SETTLE_CAP_MS = 1500;
/** Time for the reply, kept back from the deadline once input has been given. */
export const REPORT_MS = 1500;

export class Action {
  readonly report: Report = { trusted: true };
  readonly consent: Consent;
  /** The input may scroll, which the page hears of only in its next frame. */
  mayScroll = false;
  /** The frame that got the input. */
  frame: Frame | undefined;
  /** The id of the first request that can be its doing. */
  firstRequest: number;
  /** The tab's downloads from before its input. */
  earlierDownloads: object[] = [];
  private beforeInput = { hasGivenInput: false, remaining: 0 };
  private check: (() => Promise<void>) | undefined;

  constructor(readonly op: PageOperation) {
    this.consent = new Consent(op);
    this.firstRequest = op.tab.requests.lastId + 1;
  }

  /** To be awaited right before input is given. */
  async begin(frame?: Frame): Promise<void> {
    const { op } = this;
    await this.consent.watch(frame);
    this.beforeInput = { hasGivenInput: op.hasGivenInput, remaining: op.deadline.remaining };
    op.deadline.extend(REQUEST_CAP_MS + SETTLE_CAP_MS + REPORT_MS);
    this.frame = frame;
    if (!op.hasGivenInput) {
      this.firstRequest = op.tab.requests.lastId + 1;
      this.earlierDownloads = [...op.tab.effects.downloads];
    }
    op.hasGivenInput = true;
    noteInput(op.tab);
  }

  /** The input since the last begin was stopped before the page got it. */
  retract(): void {
    const { op, beforeInput } = this;
    op.hasGivenInput = beforeInput.hasGivenInput;
    op.deadline.stop();
    op.deadline.extend(Math.max(beforeInput.remaining, 1));
  }

  /** For input that the page runtime gives, which refuses before it does anything. */
  async giveInPage<T>(frame: Frame, give: () => Promise<T>): Promise<T> {
    await this.begin(frame);
    return give().catch((error) => {
      if (error instanceof PageRefusal) this.retract();
      throw error;
    });
  }

  /** The page has got the input, and its effect cannot be seen. */
  unconfirmed(whatToCheck: string): void {
    this.report.isUnconfirmed = true;
    this.note(whatToCheck);
  }

  note(text: string): void {
    this.report.notes = [...(this.report.notes ?? []), text];
  }

  /** Sets what runs when the page has come to rest, and throws if the action has not held. */
  onceSettled(check: () => Promise<void>): void {
    this.check = check;
  }

  async verify(): Promise<void> {
    const { check } = this;
    this.check = undefined;
    await check?.();
  }
}
