// Debounced searches and staged dialogs wait on short timers, which only the page's own world can see.

export const TIMER_EVENTS = { watch: "tabwire-watch-timers", ask: "tabwire-timers-due", stop: "tabwire-stop-timers" };

/**
 * Notes the page's timers, but only during an action. Cancelling the ask event says that one is still
 * due. This is sent to the page as source, so it uses nothing outside itself.
 */
export function listenForTimers(events: typeof TIMER_EVENTS): void {
  const MAX_DELAY_MS = 500;
  const installed = Symbol.for("tabwire.timers");
  if (installed in window) return;
  Object.defineProperty(window, installed, {});
  const now = performance.now.bind(performance);
  const due = new Map<unknown, number>();
  let unwrap: (() => void)[] = [];
  const observe = (name: "setTimeout" | "clearTimeout", note: (result: unknown, args: unknown[]) => void): void => {
    const original = window[name];
    const proxy = new Proxy(original, {
      apply(target, self, args) {
        const result = Reflect.apply(target, self, args);
        if (unwrap.length > 0) note(result, args);
        return result;
      },
    });
    Reflect.set(window, name, proxy);
    unwrap.push(() => window[name] === proxy && Reflect.set(window, name, original));
  };
  const stop = (): void => {
    for (const undo of unwrap) undo();
    unwrap = [];
    due.clear();
  };
  addEventListener(events.stop, stop);
  addEventListener(events.watch, () => {
    stop();
    observe(
      "setTimeout",
      (id, [, delay]) => Number(delay) <= MAX_DELAY_MS && due.size < 1000 && due.set(id, now() + Number(delay)),
    );
    observe("clearTimeout", (_, [id]) => due.delete(id));
  });
  addEventListener(events.ask, (event) => {
    for (const [id, at] of due) if (at < now()) due.delete(id);
    if (due.size > 0) event.preventDefault();
  });
}
