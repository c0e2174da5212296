// Reads what the browser says of a request.

import { clip } from "../base/text";

const MAX_POST = 64 << 10;

export function headersOf(headers: chrome.webRequest.HttpHeader[] = []): Record<string, string> {
  return Object.fromEntries(headers.map(({ name, value = "" }) => [name.toLowerCase(), value]));
}

export function postedText(
  body: chrome.webRequest.OnBeforeRequestDetails["requestBody"],
  limit = MAX_POST,
): string | undefined {
  const fields = Object.entries(body?.formData ?? {}).flatMap(([name, all]) =>
    all.map((value) => [name, String(value)]),
  );
  const raw = body?.raw?.map(({ bytes }) => new TextDecoder().decode(bytes?.slice(0, limit))).join("");
  return clip(raw ?? new URLSearchParams(fields).toString(), limit) || undefined;
}

const NOT_SHOWN = /^(application\/(?!pdf|(x-)?javascript|([\w.-]+\+)?(json|xml))|text\/csv)/i;

/** Whether the browser saves a navigation's response, and does not show it. */
export function isFile(headers: Record<string, string>): boolean {
  return /^attachment/i.test(headers["content-disposition"] ?? "") || NOT_SHOWN.test(headers["content-type"] ?? "");
}
