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
