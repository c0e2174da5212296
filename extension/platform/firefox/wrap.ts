// Wraps functions of the page, until the tab is let go.

type Callable = (...args: unknown[]) => unknown;

export const hooked = new AbortController();
const { signal } = hooked;
const { apply } = Reflect;

/** A proxy keeps the function's name and look. One that the page has kept goes on as a plain call. */
export function wrap(
  owner: object,
  name: string,
  around: (call: () => unknown, args: unknown[], self: unknown) => unknown,
): void {
  const holder = owner as Record<string, Callable | undefined>;
  const original = holder[name];
  if (!original) return;
  const proxy = new Proxy(original, {
    apply(target, self, args) {
      const call = (): unknown => apply(target, self, args);
      return signal.aborted ? call() : around(call, args, self);
    },
  });
  holder[name] = proxy;
  signal.addEventListener("abort", () => {
    if (holder[name] === proxy) holder[name] = original;
  });
}
