// Keeps one action within what the person has approved. The requests that it causes are held, and asked about.
// Only where they cannot be is the input itself asked about.

import { isRefusal, NOT_DONE, Refusal, refusal } from "../base/failure";
import { type Cause, INTENTS, type Risk } from "../base/intent";
import { within } from "../base/time";
import type { Download } from "../base/wire.gen";
import type { Gesture } from "../page/risk/risk";
import { offLimits } from "../policy/rights";
import { pauseUntil } from "../tab/downloads";
import type { Frame } from "../tab/frame";
import { CHILD_PATIENCE_MS } from "../tab/frames";
import { askAboutHeld, NOT_SENT } from "../tab/held";
import type { PageOperation } from "../tab/page-operation";
import { hasSocket } from "../tab/sockets";
import type { Permit } from "../tab/tab";
import type { Located } from "./locate";

const UNREADABLE: Risk = { kind: "submit", action: "Give input to an embedded page that Tabwire cannot read." };

const BLOCKED_MS = 1000;

export class Consent {
  permit: Permit = { isSanctioned: false, watched: new Set() };
  /** The address of the page that got the input, or that a navigation was for. */
  site: string | undefined;
  /** What the action's requests are put down to: the step of it that looks meant to do the most. */
  private cause: Cause | undefined;
  /** What is about to be done to the element that was last aimed at, if that is no press. */
  private verb = "";
  private isForField = false;
  /** What has been approved before the input. */
  private approved: Risk["kind"] | undefined;
  private hasSent = false;
  /** Its watch for downloads has only just begun. */
  private justVetted: Frame | undefined;
  /** The frame that gets a press which was aimed at its element. */
  private inner: Frame | undefined;

  constructor(private readonly op: PageOperation) {}

  /** Names the next input. The clicks that set a field are a part of that. */
  willDo(verb: string, isForField = false): void {
    [this.verb, this.isForField] = [verb, isForField];
  }

  putDownTo(cause: Cause): void {
    if (!this.cause || INTENTS.indexOf(cause.intent) >= INTENTS.indexOf(this.cause.intent))
      this.cause = { ...cause, isEdit: cause.isEdit || this.cause?.isEdit };
  }

  /** Throws the question unless it has been answered, so it belongs inside op.consenting. */
  async need(url: string, risk: Risk): Promise<void> {
    await this.op.rights.need(url, risk);
    if (risk.kind === "clipboard") return;
    this.permit.isSanctioned = true;
    this.approved = this.approved === "pay" ? "pay" : risk.kind;
  }

  /** Whether all that the page may send can be held. */
  async canHold(site: string): Promise<boolean> {
    const { tab, rights, deadline } = this.op;
    await deadline.race(() => tab.guard.arm(rights, site));
    return tab.guard.isArmed && !hasSocket(tab.id);
  }

  /** Throws unless the gesture may be made at the element. */
  async vet(found: Located, gesture: Gesture): Promise<void> {
    const { op } = this;
    const { rights } = op;
    if (!found.isFrame && !rights.hasSiteRules && rights.isUnasked(found.frame.site) && !op.tab.guard.isArmed) return;
    for (let { frame } = found; ; ) {
      const foreseen = await op.ask(frame, "foresee", found.ref, gesture, this.watchesDownloads(frame));
      this.justVetted = frame;
      if (!("frame" in foreseen)) {
        const { link = "", risk, ifUnheld, opensTab, cause } = foreseen;
        rights.checkSite(link, "The site that this link leads to");
        if (risk) await this.need(frame.site, risk);
        if (ifUnheld && (opensTab || !(await this.canHold(frame.site)))) await this.need(frame.site, ifUnheld);
        if (cause && !this.isForField) this.putDownTo(cause);
        if (frame === found.frame) return;
        this.inner = frame;
        return this.watch(frame);
      }
      const child = await op.childAt(frame, foreseen.frame);
      if (!child && rights.hasSiteRules) throw offLimits("That frame");
      if (!child) return this.need(frame.site, UNREADABLE);
      if ("at" in gesture) gesture = { ...gesture, at: await op.ask(frame, "pointIn", foreseen.frame, gesture.at) };
      frame = child;
    }
  }

  /** To be awaited before the frame gets input, or before a navigation without one. */
  async watch(frame: Frame | undefined): Promise<void> {
    const { op, permit } = this;
    const { tab, rights } = op;
    this.site ??= frame?.site ?? tab.url;
    await op.deadline.race(() => tab.guard.arm(rights, frame?.site ?? this.site ?? ""));
    if (frame && !tab.openDialog) {
      const holdsDownloads = this.watchesDownloads(frame) && frame !== this.justVetted;
      this.justVetted = undefined;
      const verb = tab.guard.isArmed ? this.verb : "";
      if (permit.isSanctioned) this.dropWatches();
      const cause = (holdsDownloads || verb) && (await op.ask(frame, "watch", holdsDownloads, verb));
      if (cause) this.putDownTo(cause);
      this.verb = "";
    }
    tab.guard.begin(this.site, this.cause);
    if (this.approved) tab.guard.vouch(this.approved);
  }

  /** Asks about the requests that are held. True if any were let go. */
  async releaseRequests(): Promise<boolean> {
    const { op } = this;
    const { guard } = op.tab;
    if (this.inner && guard.isArmed && !guard.hasNews) {
      await op.tryAsk(CHILD_PATIENCE_MS, this.inner, "settled", false);
      if (!op.tab.leaving)
        await within(
          CHILD_PATIENCE_MS,
          op.drive((driver) => driver.flush(true)),
        );
    }
    await guard.judged();
    try {
      const outcome = await askAboutHeld(op, op.tab);
      if (outcome !== "approved") return outcome === "read";
      this.hasSent = this.permit.isSanctioned = true;
      guard.begin("", undefined);
      return true;
    } catch (error) {
      if (isRefusal(error, "denied")) op.tab.effects.notes.push(NOT_SENT);
      if (error instanceof Refusal && !this.hasSent && !this.approved) Object.assign(error.failure, NOT_DONE);
      throw error;
    }
  }

  /** A page that sends synchronously does not finish with its input until the person has answered. */
  async whileGiving<T>(input: Promise<T>): Promise<T> {
    const { deadline, tab } = this.op;
    if (!tab.guard.isArmed) return input;
    let isGiven = false;
    const end = (): void => {
      isGiven = true;
      tab.signal.notify();
    };
    input.then(end, end);
    await this.op.until(() => isGiven || tab.guard.hasNews);
    if (!(await this.op.until(() => isGiven, BLOCKED_MS))) {
      await this.releaseRequests();
      deadline.extend(deadline.timeout);
    }
    return input;
  }

  /** Ends the watches for downloads, and asks about what they have held. True if any of it was let go. */
  async releaseDownloads(begin: (frame: Frame) => Promise<void>): Promise<boolean> {
    const { op } = this;
    const held = new Map<Frame, number>();
    for (const frame of this.permit.watched) {
      const id = await op.tryAsk(CHILD_PATIENCE_MS, frame, "endWatch");
      if (id) held.set(frame, id);
    }
    this.permit.watched.clear();
    try {
      for (const [frame, id] of held) {
        await op.consenting(async () => {
          const risk = await op.tryAsk(CHILD_PATIENCE_MS, frame, "describeHeld", id);
          if (!risk)
            throw refusal(
              "stale_ref",
              "The page changed, and what it had tried to save is gone.",
              "Take a new snapshot.",
            );
          if (!this.permit.isSanctioned) await this.need(frame.site, risk);
        });
        await begin(frame);
        await op.tryAsk(CHILD_PATIENCE_MS, frame, "settleHeld", id, true);
      }
    } finally {
      for (const [frame, id] of held) frame.tell("settleHeld", id, false);
    }
    return held.size > 0;
  }

  /** The action has opened a dialog, and what comes of its answer is still this action's. */
  leaveToAnswer(): void {
    const { tab } = this.op;
    tab.interrupted = {
      dialog: tab.openDialog,
      permit: { ...this.permit, cause: this.cause, approved: this.approved },
    };
    this.permit = { ...this.permit, watched: new Set() };
  }

  /** Goes on with the action that has opened the dialog. */
  resume(permit: Permit): void {
    [this.permit, this.cause, this.approved] = [permit, permit.cause, permit.approved];
  }

  end(): void {
    this.dropWatches();
    this.op.tab.guard.end();
  }

  private watchesDownloads(frame: Frame): boolean {
    const isNeeded = !this.permit.isSanctioned && !this.op.rights.isUnasked(frame.site, "download");
    if (isNeeded) this.permit.watched.add(frame);
    return isNeeded;
  }

  private dropWatches(): void {
    for (const frame of this.permit.watched) frame.tell("dropWatch");
    this.permit.watched.clear();
  }

  get mayDownload(): boolean {
    return this.permit.isSanctioned || !this.site || this.op.rights.isUnasked(this.site, "download");
  }

  /** A download that could not be held, such as a popup's, has begun. It is paused, and deleted unless it is approved. */
  vetDownloads(made: Download[]): Promise<Download[]> {
    const risk: Risk = { kind: "download", action: "Download a file.", details: made.map(({ url }) => url) };
    return pauseUntil(made, () => this.op.consenting(() => this.need(this.site ?? "", risk)));
  }
}
