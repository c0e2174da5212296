// The background's end of one frame's page runtime.

import { messageOf, Refusal } from "../base/failure";
import type { Answer, Question } from "../page/main";
import type { Methods } from "../page/methods";

/** The frame's document went away, as it does when the frame navigates. */
export class FrameGone extends Error {}

/** The browser lets no extension into this frame. */
export class FrameClosed extends Error {}

/** The page runtime has refused what it was asked, and done none of it. */
export class PageRefusal extends Refusal {}

export type Result<M extends keyof Methods> = Awaited<ReturnType<Methods[M]>>;

/** What the frames of one tab share. */
export interface FrameShared {
  sawSecrets(url: string, values: string[]): void;
  sawMessages(url: string, texts: string[]): void;
  sawInput(at: number): void;
  nextRef: number;
  refsUsed(next: number): void;
}

export class Frame {
  isGone = false;
  /** It has changed since its changes were last taken. */
  isDirty = false;
  isPrinting = false;
  parent: Frame | undefined;
  private lastId = 0;
  private readonly pending = new Map<number, PromiseWithResolvers<unknown>>();

  private constructor(
    readonly id: number,
    readonly url: string,
    private readonly port: chrome.runtime.Port,
    private readonly shared: FrameShared,
  ) {
    port.onMessage.addListener((answer: Answer) => this.receive(answer));
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      this.close();
    });
  }

  static async open(tabId: number, frameId: number, shared: FrameShared): Promise<Frame> {
    const target = { tabId, frameIds: [frameId] };
    const injected = await chrome.scripting
      .executeScript({ target, files: ["page.js"], injectImmediately: true })
      .catch((error) => {
        const why = messageOf(error);
        throw /removed|No frame with/i.test(why) ? new FrameGone(why) : new FrameClosed(why);
      });
    const [{ documentId, result: url } = {}] = injected;
    if (typeof url !== "string") throw new FrameGone("The frame was replaced.");
    return new Frame(frameId, url, chrome.tabs.connect(tabId, documentId ? { documentId } : { frameId }), shared);
  }

  /** The address that says whose frame this is. One without a site of its own is its parent's. */
  get site(): string {
    return /^(blob:)?(https?|file):/.test(this.url) || !this.parent ? this.url : this.parent.site;
  }

  ask<M extends keyof Methods>(method: M, ...args: Parameters<Methods[M]>): Promise<Result<M>> {
    if (this.isGone) return Promise.reject(new FrameGone("The frame has navigated."));
    const question: Question = { id: ++this.lastId, method, args, nextRef: this.shared.nextRef };
    const answer = Promise.withResolvers<unknown>();
    this.pending.set(question.id, answer);
    this.port.postMessage(question);
    return answer.promise as Promise<Result<M>>;
  }

  /** Asks without waiting. The frame takes its questions in order. */
  tell<M extends keyof Methods>(method: M, ...args: Parameters<Methods[M]>): void {
    this.ask(method, ...args).catch(() => undefined);
  }

  private receive({ id, result, failure, nextRef, secrets, timer, messages, isPrinting, inputAt }: Answer): void {
    if (inputAt) this.shared.sawInput(inputAt);
    if (secrets) this.shared.sawSecrets(this.site, secrets);
    if (messages) this.shared.sawMessages(this.site, messages);
    this.isPrinting = isPrinting ?? (this.isPrinting && id === undefined);
    this.shared.refsUsed(nextRef);
    if (id === undefined) {
      if (timer) setTimeout(() => this.isGone || this.port.postMessage({ timer: timer.id }), timer.ms);
      else this.isDirty ||= !inputAt;
      return;
    }
    const answer = this.pending.get(id);
    this.pending.delete(id);
    if (failure) answer?.reject(failure.code === "internal" ? new Refusal(failure) : new PageRefusal(failure));
    else answer?.resolve(result);
  }

  close(): void {
    if (!this.isGone) this.port.disconnect();
    this.isGone = true;
    for (const answer of this.pending.values()) answer.reject(new FrameGone("The frame has navigated."));
    this.pending.clear();
  }
}
