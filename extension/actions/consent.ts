// Keeps one action within what the person has approved: by looking ahead, and by holding back
// what could not be foreseen.

import { refusal } from "../base/failure";
import type { Risk } from "../base/intent";
import type { Download } from "../base/wire.gen";
import type { Gesture } from "../page/risk/risk";
import { offLimits } from "../policy/rights";
import { fetchAgain, withdraw } from "../tab/downloads";
import type { Frame } from "../tab/frame";
import { CHILD_PATIENCE_MS } from "../tab/frames";
import type { PageOperation } from "../tab/page-operation";
import type { Permit } from "../tab/tab";
import type { Located } from "./locate";

const HELD_KINDS = ["submit", "pay", "download"] as const;
const UNREADABLE: Risk = { kind: "submit", action: "Give input to an embedded page that Tabwire cannot read." };

export class Consent {
  permit: Permit = { isSanctioned: false, mayPay: false, watched: new Set() };
  /** The address of the page that got the input, or that a navigation was for. */
  site: string | undefined;

  constructor(private readonly op: PageOperation) {}

  /** Throws the question unless it has been answered, so it belongs inside op.consenting. */
  async need(url: string, risk: Risk): Promise<void> {
    await this.op.rights.need(url, risk);
    this.permit.isSanctioned ||= risk.kind !== "clipboard";
    this.permit.mayPay ||= risk.kind === "pay";
  }

  /** Throws unless the gesture may be made at the element. */
  async vet(found: Located, gesture: Gesture): Promise<void> {
    const { op } = this;
    const { rights } = op;
    if (!found.isFrame && !rights.hasSiteRules && rights.isUnasked(found.frame.site)) return;
    for (let { frame } = found; ; ) {
      const foreseen = await op.ask(frame, "foresee", found.ref, gesture);
      if (!("frame" in foreseen)) {
        rights.checkSite(foreseen.link ?? "", "The site that this link leads to");
        if (foreseen.risk) await this.need(frame.site, foreseen.risk);
        return frame === found.frame ? undefined : this.watch(frame);
      }
      const child = await op.childAt(frame, foreseen.frame);
      if (!child && rights.hasSiteRules) throw offLimits("That frame");
      if (!child) return this.need(frame.site, UNREADABLE);
      if ("at" in gesture) gesture = { ...gesture, at: await op.ask(frame, "pointIn", foreseen.frame, gesture.at) };
      frame = child;
    }
  }

  /** To be awaited before the frame gets input. */
  async watch(frame: Frame): Promise<void> {
    const { op } = this;
    this.site ??= frame.site;
    const { isSanctioned, mayPay, watched } = this.permit;
    const isPermitted = (kind: Risk["kind"]): boolean => (kind === "pay" ? mayPay : isSanctioned);
    const kinds = HELD_KINDS.filter((kind) => !isPermitted(kind) && !op.rights.isUnasked(frame.site, kind));
    if (op.tab.openDialog) return;
    if (kinds.length > 0) {
      watched.add(frame);
      await op.ask(frame, "holdBack", kinds);
    } else if (isSanctioned) {
      for (const other of watched) await op.tryAsk(CHILD_PATIENCE_MS, other, "dropWatch");
      watched.clear();
    }
  }

  /** Ends the watches, and asks about what they have held. True if any of it was let go. */
  async releaseHeld(begin: (frame: Frame) => Promise<void>): Promise<boolean> {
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
              "The page changed, and what it had tried to send is gone.",
              "Take a new snapshot.",
            );
          await this.need(frame.site, risk);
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
    tab.interrupted = { dialog: tab.openDialog, permit: this.permit };
    this.permit = { ...this.permit, watched: new Set() };
  }

  /** Drops whatever is still held. */
  end(): void {
    for (const frame of this.permit.watched) frame.tell("dropWatch");
    this.permit.watched.clear();
  }

  get mayDownload(): boolean {
    return this.permit.isSanctioned || !this.site || this.op.rights.isUnasked(this.site, "download");
  }

  /** Only the server's answer shows that a plain link is a download, so that is stopped once it has begun, and asked about. */
  async vetDownloads(made: Download[]): Promise<Download[]> {
    const { op } = this;
    const withdrawn = await withdraw(made.map(({ id }) => id));
    if (withdrawn.length === 0) return made;
    const details = withdrawn.map(({ url }) => url);
    await op.consenting(() => this.need(this.site ?? "", { kind: "download", action: "Download a file.", details }));
    return op.deadline.race(() => fetchAgain(withdrawn));
  }
}
