// The frames of one tab, connected as they are needed.

import { within } from "../base/time";
import { Frame, FrameClosed, FrameGone, type FrameShared } from "./frame";

/** How long a child frame may take to answer. One hung advertisement must not hold up the page. */
export const CHILD_PATIENCE_MS = 1500;

export class Frames {
  private readonly opening = new Map<number, Promise<Frame>>();
  private readonly open = new Map<number, Frame>();

  constructor(
    private readonly tabId: number,
    private readonly shared: FrameShared,
  ) {}

  connected(): Frame[] {
    return [...this.open.values()].filter((frame) => !frame.isGone);
  }

  wasSeen(frameId: number): boolean {
    return this.open.has(frameId);
  }

  get(frameId: number): Promise<Frame> {
    if (this.open.get(frameId)?.isGone) this.forget(frameId);
    let opening = this.opening.get(frameId);
    if (opening) return opening;
    opening = Frame.open(this.tabId, frameId, this.shared).then(
      (frame) => {
        if (this.opening.get(frameId) === opening) this.open.set(frameId, frame);
        else frame.close();
        return frame;
      },
      (error) => {
        const isCurrent = this.opening.get(frameId) === opening;
        if (isCurrent) this.opening.delete(frameId);
        throw isCurrent ? error : new FrameGone("The frame has navigated.");
      },
    );
    this.opening.set(frameId, opening);
    return opening;
  }

  /** The frame has a new document. For the top frame, all the others have gone with the old one. */
  forget(frameId: number): void {
    for (const id of frameId === 0 ? [...this.opening.keys()] : [frameId]) {
      this.open.get(id)?.close();
      this.open.delete(id);
      this.opening.delete(id);
    }
  }

  /** The parent's child frames that can be reached, each made known to the parent. */
  async childrenOf(parent: Frame): Promise<Frame[]> {
    const all = (await chrome.webNavigation.getAllFrames({ tabId: this.tabId })) ?? [];
    const ids = all.filter((frame) => frame.parentFrameId === parent.id).map((frame) => frame.frameId);
    const children = await Promise.all(ids.map((id) => within(CHILD_PATIENCE_MS, this.introduce(id, parent))));
    return children.filter((child) => child !== undefined);
  }

  private async introduce(frameId: number, parent: Frame): Promise<Frame | undefined> {
    try {
      const child = await this.get(frameId);
      if (child.parent === parent) return child;
      const badge = await child.ask("badge");
      // The parent must be listening before the message is sent.
      const adopted = parent.ask("adopt", frameId, badge);
      const shown = "nonce" in badge && parent.ask("whereabouts").then(() => child.ask("showBadge", badge.nonce));
      await Promise.all([adopted, shown]);
      child.parent = parent;
      return child;
    } catch (error) {
      if (error instanceof FrameGone || error instanceof FrameClosed) return undefined;
      throw error;
    }
  }
}
