// Reads what webRequest says of a request.

import { clip } from "../base/text";

const MAX_POST = 64 << 10;

export function headersOf(headers: chrome.webRequest.HttpHeader[] = []): Record<string, string> {
  return Object.fromEntries(headers.map(({ name, value = "" }) => [name.toLowerCase(), value]));
}

export function postedText(body: chrome.webRequest.OnBeforeRequestDetails["requestBody"]): string | undefined {
  const fields = Object.entries(body?.formData ?? {}).flatMap(([name, all]) =>
    all.map((value) => [name, String(value)]),
  );
  const raw = body?.raw?.map(({ bytes }) => new TextDecoder().decode(bytes?.slice(0, MAX_POST))).join("");
  return clip(raw ?? new URLSearchParams(fields).toString(), MAX_POST) || undefined;
}
