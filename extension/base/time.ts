/** The promise's value, or undefined if it takes longer than that. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Lets waits end on the event that makes their condition true. */
export class Signal {
  private readonly checks = new Set<() => void>();

  notify(): void {
    for (const check of this.checks) check();
  }

  /** True once the condition holds; false if it does not within ms. */
  until(condition: () => unknown, ms: number): Promise<boolean> {
    if (condition()) return Promise.resolve(true);
    return new Promise((resolve) => {
      const end = (held: boolean): void => {
        clearTimeout(timer);
        this.checks.delete(check);
        resolve(held);
      };
      const check = (): void => void (condition() && end(true));
      const timer = setTimeout(end, ms, false);
      this.checks.add(check);
    });
  }
}

export function sleep(ms: number): Promise<void> {
  return new Promise((go) => setTimeout(go, ms));
}

/** Gives turns in the order in which they were asked for. */
export class Mutex {
  private tail: Promise<void> = Promise.resolve();

  /** unlock also gives up a turn that has not come yet. */
  lock(): { turn: Promise<void>; unlock: () => void } {
    const turn = this.tail;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.tail = turn.then(() => promise);
    return { turn, unlock: resolve };
  }

  /** A failure that nobody awaits is passed over. */
  run<T>(work: () => Promise<T>): Promise<T> {
    const { turn, unlock } = this.lock();
    const done = turn.then(work);
    done.then(unlock, unlock);
    return done;
  }
}
