// Starts the recordings of the page's own requests.

import type { Piece } from "../../base/wire.gen";
import { FROM_HOOK } from "../messages";
import { Recording, Sender } from "./recording";

// Pages replace built-ins.
const { stringify } = JSON;
const Custom = CustomEvent;
const dispatch = window.dispatchEvent.bind(window);

export const sender = new Sender((pieces) => dispatch(new Custom(FROM_HOOK, { detail: stringify(pieces) })));

/** A document that is watched a second time must not use its ids again. */
let lastId = Math.floor(performance.now()) * 1000;

export function record(
  via: Piece["via"],
  method: string,
  url: unknown,
  headers: Record<string, string> = {},
  body?: unknown,
): Recording {
  const head = {
    id: (++lastId).toString(36),
    via,
    began: Date.now(),
    method: method.toUpperCase(),
    url: new URL(String(url), document.baseURI).href,
  };
  return new Recording(sender, { ...head, ...requestOf({ ...headers }, body) });
}

function requestOf(requestHeaders: Record<string, string>, body: unknown): Partial<Piece> {
  if (body instanceof FormData) {
    const fields = [...body].map(([name, value]) => [name, typeof value === "string" ? value : "(file)"]);
    requestHeaders["content-type"] ??= "multipart/form-data";
    return { requestHeaders, requestBody: new URLSearchParams(fields).toString() };
  }
  if (body instanceof URLSearchParams) requestHeaders["content-type"] ??= "application/x-www-form-urlencoded";
  const isText = typeof body === "string" || body instanceof URLSearchParams;
  return { requestHeaders, requestBody: isText ? String(body) : body ? "(binary)" : undefined };
}

/** A fault in watching must never become the page's. */
export function safely<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
