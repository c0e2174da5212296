// Wraps functions of the page, until hooked is aborted.

type Callable = (...args: unknown[]) => unknown;

export const hooked = new AbortController();
const { signal } = hooked;
const { apply, construct } = Reflect;

/** A proxy keeps the function's name and look. One that the page has kept goes on as a plain call. */
export function wrap(
  owner: object,
  name: string,
  around: (call: () => unknown, args: unknown[], self: unknown) => unknown,
): void {
  replace(owner, name, {
    apply(target, self, args) {
      const call = (): unknown => apply(target, self, args);
      return signal.aborted ? call() : around(call, args, self);
    },
  });
}

/** Shows each new instance of one of the window's classes to made. */
export function wrapConstructor<T extends object>(name: string, made: (instance: T) => void): void {
  replace(window, name, {
    construct(target, args, subclass) {
      const instance: T = construct(target, args, subclass);
      if (!signal.aborted) made(instance);
      return instance;
    },
  });
}

function replace(owner: object, name: string, handler: ProxyHandler<Callable>): void {
  const holder = owner as Record<string, Callable | undefined>;
  const original = holder[name];
  if (!original) return;
  const proxy = new Proxy(original, handler);
  holder[name] = proxy;
  signal.addEventListener("abort", () => {
    if (holder[name] === proxy) holder[name] = original;
  });
}
