// Keeps one action within what the person has approved: by looking ahead, and by holding back
// what could not be foreseen.

import type { Risk } from "../base/intent";
import type { Download, DownloadStartParams } from "../base/wire.gen";
import type { Gesture } from "../page/risk/risk";
import { offLimits } from "../policy/rights";
import { fetchAgain, withdraw } from "../tab/downloads";
import type { Frame } from "../tab/frame";
import { CHILD_PATIENCE_MS } from "../tab/frames";
import type { Job } from "../tab/operation";
import type { Spot } from "./locate";

const HELD_KINDS = ["submit", "pay", "download"] as const;
const UNREADABLE: Risk = { kind: "submit", action: "Give input to an embedded page that Tabwire cannot read." };

/** Something that an operation set off and that waits for approval. The same operation lets it go. */
export type Held = { call: string } & ({ frame: Frame } | { site: string; downloads: DownloadStartParams[] });

export class Consent {
  /** The action was foreseen and permitted, and so is all that comes of it but a payment. */
  isSanctioned = false;
  mayPay = false;
  /** The address of the page that got the input, or that a navigation was for. */
  site: string | undefined;

  constructor(private readonly job: Job) {}

  async need(url: string, risk: Risk): Promise<void> {
    await this.job.rights.need(url, risk);
    this.isSanctioned ||= risk.kind !== "clipboard";
    this.mayPay ||= risk.kind === "pay";
  }

  /** Throws unless the gesture may be made at the spot. */
  async vet(spot: Spot, gesture: Gesture): Promise<void> {
    const { job } = this;
    const { rights } = job;
    if (!spot.isFrame && !rights.hasSiteRules && rights.isUnasked(spot.frame.site)) return;
    for (let { frame } = spot; ; ) {
      const foreseen = await job.ask(frame, "foresee", gesture);
      if (!("frame" in foreseen)) {
        rights.checkSite(foreseen.link ?? "", "The site that this link leads to");
        if (foreseen.risk) await this.need(frame.site, foreseen.risk);
        return frame === spot.frame ? undefined : this.watch(frame);
      }
      const child = await job.childAt(frame, foreseen.frame);
      if (!child && rights.hasSiteRules) throw offLimits("That frame");
      if (!child) return this.need(frame.site, UNREADABLE);
      if ("at" in gesture) gesture = { ...gesture, at: await job.ask(frame, "pointIn", foreseen.frame, gesture.at) };
      frame = child;
    }
  }

  /** To be awaited before the frame gets input. */
  async watch(frame: Frame): Promise<void> {
    const { job } = this;
    this.site ??= frame.site;
    const isPermitted = (kind: Risk["kind"]): boolean => (kind === "pay" ? this.mayPay : this.isSanctioned);
    const kinds = HELD_KINDS.filter((kind) => !isPermitted(kind) && !job.rights.isUnasked(frame.site, kind));
    if (kinds.length === 0) return this.unwatch();
    if (job.tab.openDialog) return;
    job.tab.watched.add(frame);
    await job.ask(frame, "holdBack", kinds);
  }

  private async unwatch(): Promise<void> {
    if (!this.isSanctioned || this.job.tab.openDialog) return;
    for (const frame of this.job.tab.watched) await this.job.tryAsk(CHILD_PATIENCE_MS, frame, "dropHeld");
    this.job.tab.watched.clear();
  }

  /** For an action that has failed, or is another than the one that was held. */
  drop(): void {
    const { tab } = this.job;
    for (const frame of tab.watched) frame.tell("dropHeld");
    if (tab.held && "frame" in tab.held) tab.held.frame.tell("dropHeld");
    tab.watched.clear();
    tab.held = undefined;
  }

  /** Ends the watches, and notes what one of them has held back. */
  async collect(): Promise<void> {
    const { job } = this;
    for (const frame of job.tab.watched) {
      if (await job.tryAsk(CHILD_PATIENCE_MS, frame, "heldBack")) job.tab.held = { call: job.describe(), frame };
    }
    job.tab.watched.clear();
  }

  get mayDownload(): boolean {
    return this.isSanctioned || !this.site || this.job.rights.isUnasked(this.site, "download");
  }

  /** Only the server's answer shows that a plain link is a download, so that is stopped once it has begun. */
  async takeBack(downloads: Download[]): Promise<void> {
    const withdrawn = await withdraw(downloads.map(({ id }) => id));
    if (withdrawn.length > 0)
      this.job.tab.held = { call: this.job.describe(), site: this.site ?? "", downloads: withdrawn };
  }

  /**
   * Lets go of what this very operation has held, or throws the question about it.
   * Gives nothing if it has held nothing, and else the downloads that it has made.
   */
  async release(begin: (frame?: Frame) => Promise<void>): Promise<Download[] | undefined> {
    const { job } = this;
    const { held } = job.tab;
    if (!held || held.call !== job.describe()) return undefined;
    const risk: Risk | null | undefined =
      "frame" in held
        ? await job.tryAsk(CHILD_PATIENCE_MS, held.frame, "heldBack")
        : { kind: "download", action: "Download a file.", details: held.downloads.map(({ url }) => url) };
    if (!risk) return undefined;
    await this.need("frame" in held ? held.frame.site : held.site, risk);
    job.tab.held = undefined;
    await begin("frame" in held ? held.frame : undefined);
    if (!("frame" in held)) return job.deadline.race(() => fetchAgain(held.downloads));
    await job.tryAsk(CHILD_PATIENCE_MS, held.frame, "releaseHeld");
    return [];
  }
}
