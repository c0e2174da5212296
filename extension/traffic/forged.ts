// Cuts what a page's hook says down to its shape, since the page may have said it.

import type { Piece, StreamEvent } from "../base/wire.gen";

const MAX_BATCH = 24 << 20;
const MAX_PIECES = 5000;
const MAX_URL = 8000;
const MAX_HEADERS = 100;
const MAX_HEADER = 4000;
const MAX_REQUEST = 64 << 10;

type Claims = Partial<Record<keyof Piece, unknown>>;

function text(value: unknown, limit: number): string | undefined {
  return typeof value === "string" ? value.slice(0, limit).toWellFormed() : undefined;
}

function oneOf<T extends string>(value: unknown, ...known: T[]): T | undefined {
  return known.find((one) => one === value);
}

function whole(value: unknown, limit: number): number {
  return typeof value === "number" && Number.isInteger(value) && value > 0 && value <= limit ? value : 0;
}

function headers(value: unknown): Record<string, string> | undefined {
  if (!value || typeof value !== "object") return undefined;
  const named = Object.entries(value).filter(([name]) => /^[\w.-]{1,100}$/.test(name));
  return Object.fromEntries(
    named.slice(0, MAX_HEADERS).map(([name, claimed]) => [name.toLowerCase(), text(claimed, MAX_HEADER) ?? ""]),
  );
}

function messages(value: unknown): StreamEvent[] | undefined {
  if (!Array.isArray(value)) return undefined;
  return value.map((claimed?: Partial<StreamEvent>) => ({
    event: text(claimed?.event, 200) ?? "",
    data: text(claimed?.data, MAX_BATCH) ?? "",
  }));
}

/** An address without its user name and fragment, neither of which is sent. */
export function addressOf(claimed: unknown): string | undefined {
  const url = URL.parse(text(claimed, MAX_URL) ?? "");
  return url && /^(http|ws)s?:$/.test(url.protocol) ? url.origin + url.pathname + url.search : undefined;
}

function pieceOf(claims: Claims | null, prefix: string): Piece[] {
  const [url, method] = [addressOf(claims?.url), text(claims?.method, 20)];
  const via = oneOf(claims?.via, "fetch", "xhr", "eventsource", "websocket");
  if (!claims || !url || !via || !method || !/^[A-Z-]+$/.test(method)) return [];
  return [
    {
      id: `${prefix}-${text(claims.id, 20)?.replace(/\W/g, "")}`,
      seq: whole(claims.seq, 2 ** 31),
      via,
      began: whole(claims.began, Number.MAX_SAFE_INTEGER),
      method,
      url,
      status: whole(claims.status, 999),
      mediaType: text(claims.mediaType, 200),
      requestHeaders: headers(claims.requestHeaders),
      requestBody: text(claims.requestBody, MAX_REQUEST),
      responseHeaders: headers(claims.responseHeaders),
      text: text(claims.text, MAX_BATCH),
      messages: messages(claims.messages),
      cut: oneOf(claims.cut, "binary", "too large"),
      end: oneOf(claims.end, "complete", "abort", "error", "unread"),
      error: text(claims.error, 300),
    },
  ];
}

/** Ids get the prefix, so that no page can add to another's streams or to an agent's. */
export function piecesIn(json: string, prefix: string): { pieces: Piece[]; lost: number } {
  try {
    const claimed: unknown = json.length <= MAX_BATCH && JSON.parse(json);
    if (!Array.isArray(claimed)) return { pieces: [], lost: 1 };
    const pieces = claimed.slice(0, MAX_PIECES).flatMap((claims: Claims | null) => pieceOf(claims, prefix));
    return { pieces, lost: Math.max(claimed.length - MAX_PIECES, 0) };
  } catch {
    return { pieces: [], lost: 1 };
  }
}
