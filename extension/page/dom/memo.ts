/** Keeps a page-wide index until the running script yields, after which the page may have changed. */
export function untilYield<Key, Value>(build: (key: Key) => Value): (key: Key) => Value {
  const built = new Map<Key, Value>();
  return (key) => {
    let value = built.get(key);
    if (value === undefined) {
      value = build(key);
      if (built.size === 0) queueMicrotask(() => built.clear());
      built.set(key, value);
    }
    return value;
  };
}
