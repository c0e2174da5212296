export function clip(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1).toWellFormed()}…` : text;
}

/** Text from a page or a caller, fit to stand inside a message. */
export function quote(text: string): string {
  return JSON.stringify(clip(text, 80));
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

export function fromBase64(data: string): Uint8Array<ArrayBuffer> {
  const binary = atob(data);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** Several values come as a JSON array. */
export function listOf(value: string): string[] {
  try {
    const list: unknown = JSON.parse(value);
    return Array.isArray(list) ? list.map(String) : [value];
  } catch {
    return [value];
  }
}

/** The letters and digits of a text, which an input mask keeps. */
export function coreOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Applies the console's %s substitutions if the first part is a template, and drops its %c styles. */
export function formatConsole([first = "", ...rest]: string[], isTemplate: boolean): string {
  const substitute = (mark: string): string => {
    const part = rest.shift();
    return part === undefined ? mark : mark === "%c" ? "" : part;
  };
  return [isTemplate ? first.replace(/%[sdifoOc]/g, substitute) : first, ...rest].join(" ");
}

export function toBase64(bytes: Uint8Array): string {
  let binary = "";
  // A call takes only so many arguments.
  for (let at = 0; at < bytes.length; at += 0x8000) binary += String.fromCharCode(...bytes.subarray(at, at + 0x8000));
  return btoa(binary);
}

const UNSEEN = /\p{Default_Ignorable_Code_Point}/gu;
/** Characters that a person reads as the first of each, and that a keyboard types as that. */
const LOOKALIKES = ["'‘’‚‛ʼ´′", '"“”„«»″', "-‐‑‒–—−"];

/** Text as it is compared with what a caller has typed. */
export function fold(text: string): string {
  const plain = /[^\0-\x7f]/.test(text)
    ? LOOKALIKES.reduce(
        (sofar, kin) => sofar.replace(new RegExp(`[${kin}]`, "g"), kin.charAt(0)),
        text.replace(UNSEEN, ""),
      ).normalize("NFKC")
    : text;
  return plain.replace(/\s+/g, " ").trim().toLowerCase();
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Whether the part is in the text, and neither begins nor ends inside a word or a number. */
export function hasWholeWords(text: string, part: string): boolean {
  const isSeam = (at: number): boolean => {
    const pair = text.slice(Math.max(at - 1, 0), at + 1);
    return !/^([\p{L}\p{M}]{2}|\d\d)$/u.test(pair) || UNSPACED.test(pair) || at === 0;
  };
  for (let at = part ? text.indexOf(part) : -1; at >= 0; at = text.indexOf(part, at + 1))
    if (isSeam(at) && isSeam(at + part.length)) return true;
  return false;
}

/** Where a piece stands in a text: as it is spelt or, failing that, as it looks. */
export function occurrences(text: string, piece: string): [start: number, end: number][] {
  const escaped = (char: string): string => `\\u{${char.codePointAt(0)?.toString(16)}}`;
  const alike = (char: string): string =>
    /\s/.test(char) ? "\\s+" : `[${[...(LOOKALIKES.find((kin) => kin.includes(char)) ?? char)].map(escaped).join("")}]`;
  const loose = [...piece.replace(UNSEEN, "").replace(/\s+/g, " ")].map(alike).join(`${UNSEEN.source}*`);
  for (const [source, flags] of [
    [[...piece].map(escaped).join(""), "gu"],
    [loose, "gu"],
    [loose, "giu"],
  ]) {
    const found = source ? [...text.matchAll(new RegExp(source, flags))] : [];
    if (found.length > 0) return found.map(({ index, 0: match }) => [index, index + match.length]);
  }
  return [];
}
