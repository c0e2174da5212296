// Takes credentials out of what is reported, wherever a site repeats them.

import { Redactor } from "../base/redact";
import { MASKED, type Piece } from "../base/wire.gen";
import { isSecretHeader, secretsOf } from "./logins";
import type { Place } from "./outbox";
import { watchAt } from "./watches";

/** How much of a text's end could be the start of a secret. */
function suspectLength(text: string, secrets: string[]): number {
  let length = 0;
  for (const secret of secrets) {
    const first = secret.charAt(0);
    let at = text.indexOf(first, text.length - secret.length + 1);
    while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
    if (at >= 0) length = Math.max(length, text.length - at);
  }
  return length;
}

/** Returns the end of the text that is held back, to go before the next piece's. */
export function scrub(piece: Piece, place: Place, heldBack = ""): string {
  const { hide: clean, spellings: secrets } = new Redactor(secretsOf(place));
  for (const headers of [piece.requestHeaders, piece.responseHeaders])
    for (const [name, value] of Object.entries(headers ?? {}))
      if (headers) headers[name] = isSecretHeader(name, watchAt(place.site)) ? MASKED : clean(value);
  for (const message of piece.messages ?? []) message.data = clean(message.data);
  const { origin } = new URL(piece.url);
  piece.url = origin + clean(piece.url.slice(origin.length));
  piece.requestBody &&= clean(piece.requestBody);
  const text = clean(heldBack + (piece.text ?? ""));
  const sure = text.length - (piece.end ? 0 : suspectLength(text, secrets));
  piece.text = text.slice(0, sure) || undefined;
  return text.slice(sure);
}
