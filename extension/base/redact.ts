// Takes the values of known secrets out of text. internal/policy/mask/known.go has the same rules for the daemon.

import { MASKED } from "./wire.gen";

/** A shorter value would be found by chance, so it is hidden only where it is the whole text. */
const MIN_LENGTH = 4;
const MAY_BE_WORD = /^(\p{L}{1,15}|\p{Nd}{1,15})$/u;

export function mayBeWord(value: string): boolean {
  return value.length < MIN_LENGTH || MAY_BE_WORD.test(value);
}

export class Redactor {
  /** Each value as it can stand in plain text, an address, a form or JSON. The longest come first. */
  readonly spellings: string[];
  private readonly pattern: RegExp | undefined;

  constructor(values: string[]) {
    const all = values.flatMap((value) => [
      value,
      encodeURIComponent(value.toWellFormed()),
      new URLSearchParams({ v: value }).toString().slice(2),
      new URLSearchParams(`v=${value.replaceAll("+", "%2B")}`).get("v") ?? value,
      JSON.stringify(value).slice(1, -1),
      value.replaceAll("/", "\\/"),
    ]);
    this.spellings = [...new Set(all)].filter(Boolean).sort((a, b) => b.length - a.length);
    const sources = this.spellings.filter(({ length }) => length >= MIN_LENGTH).map(sourceOf);
    this.pattern = sources.length > 0 ? new RegExp(sources.join("|"), "g") : undefined;
  }

  readonly hide = (text: string): string => {
    if (this.spellings.includes(text)) return MASKED;
    return this.pattern ? text.replace(this.pattern, MASKED) : text;
  };
}

/** One that may be a word counts only as a whole value, not as a name or a part of a path. */
function sourceOf(value: string): string {
  return MAY_BE_WORD.test(value) ? `(?<![\\w/.?&-])${value}(?![\\w=]|":)` : value.replace(/[^\w\s]/g, "\\$&");
}
