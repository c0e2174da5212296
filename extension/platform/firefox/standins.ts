// Stand-ins for what a page lacks in a background tab, and under a scripted pointer.

import { CAPTURES, RUN_FRAME } from "../listens";
import { hooked, wrap } from "../wrap";

const MAX_DELAY_MS = 1000;

interface Task {
  run(): void;
  dueAt: number;
}

/** A hidden page gets its frames and timers once a second at most. During an action they are run when due. */
export function hookThrottling(): void {
  const now = performance.now.bind(performance);
  const [frames, timers] = [new Map<unknown, Task>(), new Map<unknown, Task>()];
  const standIn = (start: string, tasks: Map<unknown, Task>): void =>
    wrap(window, start, (call, args) => {
      const [callback, delay = 0, ...rest] = args;
      if (!document.hidden || typeof callback !== "function" || Number(delay) > MAX_DELAY_MS) return call();
      const task = {
        dueAt: now() + Number(delay),
        run(): void {
          if (tasks.get(id) !== task) return;
          if (start === "setInterval") task.dueAt = now() + Number(delay);
          else tasks.delete(id);
          Reflect.apply(callback, window, tasks === frames ? [now()] : rest);
        },
      };
      args[0] = task.run;
      const id = call();
      tasks.set(id, task);
      return id;
    });
  const cancels = (name: string, tasks: Map<unknown, Task>): void =>
    wrap(window, name, (call, [id]) => {
      tasks.delete(id);
      return call();
    });
  standIn("requestAnimationFrame", frames);
  cancels("cancelAnimationFrame", frames);
  for (const name of ["setTimeout", "setInterval"]) standIn(name, timers);
  for (const name of ["clearTimeout", "clearInterval"]) cancels(name, timers);
  const runDue = (): void => {
    const due = [...timers.values(), ...frames.values()].filter(({ dueAt }) => dueAt <= now());
    for (const task of due.sort((a, b) => a.dueAt - b.dueAt)) {
      try {
        task.run();
      } catch (error) {
        reportError(error);
      }
    }
  };
  addEventListener(RUN_FRAME, runDue, { signal: hooked.signal });
}

/** The browser refuses to capture a pointer that is not there. */
export function hookPointerCapture(): void {
  let captor: unknown;
  const isScripted = (): boolean => window.event instanceof PointerEvent && !window.event.isTrusted;
  wrap(Element.prototype, "setPointerCapture", (call, _, self) => {
    if (!isScripted()) return call();
    captor = self;
    return void (self as Element).dispatchEvent(new Event(CAPTURES, { composed: true }));
  });
  wrap(Element.prototype, "hasPointerCapture", (call, _, self) => (isScripted() ? captor === self : call()));
  wrap(Element.prototype, "releasePointerCapture", (call) => {
    captor = undefined;
    return isScripted() ? undefined : call();
  });
}
