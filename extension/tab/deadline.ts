import { type Refusal, refusal } from "../base/failure";

/** Ends an operation at its deadline, or earlier. */
export class Deadline {
  reason: Refusal | undefined;
  private endsAt = 0;
  private hasRunOut = false;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly waiting = new Set<(why: Refusal) => void>();

  constructor(readonly timeout: number) {
    this.extend(timeout);
  }

  get remaining(): number {
    return this.endsAt - performance.now();
  }

  /** Leaves at least this much time. */
  extend(ms: number): void {
    if (ms <= this.remaining) return;
    this.endsAt = performance.now() + ms;
    clearTimeout(this.timer);
    const hint = "The page may be busy or hung. Raise timeout, or navigate away or close the tab.";
    this.timer = setTimeout(() => {
      this.hasRunOut = !this.reason;
      this.end(refusal("timeout", `No answer from the page within ${this.timeout} ms.`, hint));
    }, ms);
  }

  /** Gives more time, also if the time has run out. False if something else has ended the operation. */
  reopen(ms: number): boolean {
    if (this.hasRunOut) this.reason = undefined;
    this.hasRunOut = false;
    if (!this.reason) this.extend(ms);
    return !this.reason;
  }

  end(why: Refusal): void {
    clearTimeout(this.timer);
    this.reason ??= why;
    for (const reject of this.waiting) reject(this.reason);
  }

  /** Stops the clock until the next extend. */
  stop(): void {
    clearTimeout(this.timer);
    this.endsAt = 0;
  }

  /** Starts work unless the operation has ended, and stops waiting for it when the operation does. */
  race<T>(work: () => Promise<T>): Promise<T> {
    if (this.reason) return Promise.reject(this.reason);
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      work()
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }
}
