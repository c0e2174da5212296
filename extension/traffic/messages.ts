// What the hook in a page's own world, the relay beside it and the background say to each other.
// A page can forge all that the hook says, and so can only tell lies about its own traffic.

import type { Piece, SiteRequest } from "../base/wire.gen";

/** Events on the window. The first has pieces as JSON, and the second a Command. */
export const FROM_HOOK = "tabwire-traffic";
export const TO_HOOK = "tabwire-traffic-command";
/** A port's name goes on with a number for its document. */
export const PORT = "traffic:";

/** The hook sends nothing further until it is told "more". */
export type Command = "more" | "stop";

export type FromRelay = { page: string } | { own: Piece[] } | { flushed: true };

export type ToRelay = { command: Command } | { flush: true } | { abort: string };

/** The relay is woken with this, since it may have no port. */
export interface RequestMessage {
  siteRequest: SiteRequest;
}

const TEXT = /^$|^text\/|json|xml\b|javascript|graphql|urlencoded/i;

export function isText(contentType: string): boolean {
  return TEXT.test(contentType);
}
