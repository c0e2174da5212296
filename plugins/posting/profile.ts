// What a plugin knows of its site, with the person's own settings over it.

import { badInput } from "./failure";

export interface Profile<Key extends string> {
  site: string;
  /** In milliseconds. */
  waits: { page: number; step: number; upload: number };
  selectors: Record<Key, string>;
}

/** A setting that is not one of the defaults is a mistake, and would else be ignored. */
export function overriding<T extends object>(defaults: T, settings: unknown, place: string): T {
  const merged = { ...defaults } as Record<string, unknown>;
  for (const [name, value] of Object.entries(settings as object)) {
    const usual = merged[name];
    if (usual === undefined)
      throw badInput(`${place} has no setting "${name}".`, `Its settings are ${Object.keys(defaults).join(", ")}.`);
    if (typeof value !== typeof usual || !value)
      throw badInput(
        `In ${place}, "${name}" is empty or not of the type ${typeof usual}.`,
        "Correct it, or leave it out.",
      );
    merged[name] = typeof usual === "object" ? overriding(usual as object, value, `"${name}" of ${place}`) : value;
  }
  return merged as T;
}

/** @name is short for a test id. */
export function cssOf(selector: string): string {
  return selector.replace(/"[^"]*"|@([\w-]+)/g, (text, id?: string) => (id ? `[data-testid="${id}"]` : text));
}
