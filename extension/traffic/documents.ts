// The background's end of the relays in watched pages.

import { Signal, within } from "../base/time";
import type { Piece } from "../base/wire.gen";
import { allowedSince } from "../policy/controls";
import { departure } from "./departures";
import { wasBrokenOff } from "./endings";
import { addressOf, piecesIn } from "./forged";
import { loginsLoaded } from "./logins";
import { type FromRelay, PORT, type ToRelay } from "./messages";
import { countLoss, type Place, post } from "./outbox";
import { scrub } from "./scrub";
import { accountOf, mayRecord, onWatches, originOf, watchAt, watchesLoaded } from "./watches";

/** A page's chunks are gathered for this long, which keeps a fast stream from slowing it. */
const PACE_MS = 25;
/** A page that hangs or shows a dialog does not answer. */
const FLUSH_MS = 300;
const MAX_OPEN = 1000;

interface Open {
  last: Piece;
  since: number;
  heldBack: string;
}

type Ending = Pick<Piece, "end" | "error">;

const documents = new Set<WatchedDocument>();
const ending = new Set<Promise<unknown>>();
/** Agents' requests that have not ended, by id. */
export const awaited = new Map<string, { tabId: number; ended: () => void }>();

class WatchedDocument {
  private readonly open = new Map<string, Open>();
  private readonly others = new Set<string>();
  private readonly signal = new Signal();
  private unflushed = 0;

  constructor(
    private readonly port: chrome.runtime.Port,
    readonly tabId: number,
    readonly place: Place,
  ) {}

  tell(order: ToRelay): void {
    try {
      this.port.postMessage(order);
    } catch {
      // The page has gone, which leave hears of.
    }
  }

  hear(message: FromRelay): void {
    if ("flushed" in message) {
      this.unflushed--;
      this.signal.notify();
      return;
    }
    if ("own" in message) for (const piece of message.own) this.takeOwn(piece);
    else {
      const { pieces, lost } = piecesIn(message.page, this.port.name.slice(PORT.length));
      for (const piece of pieces) this.take(piece);
      if (lost > 0) countLoss(this.place.site, lost);
    }
    setTimeout(() => this.tell({ command: "more" }), PACE_MS);
  }

  private takeOwn(piece: Piece): void {
    if (awaited.get(piece.id)?.tabId === this.tabId || this.open.has(piece.id)) this.take(piece);
  }

  private take(piece: Piece): void {
    const watch = watchAt(this.place.site);
    const origin = originOf(piece.url);
    const known = this.open.get(piece.id);
    if (!watch) return;
    if (!mayRecord(this.tabId, watch) || (piece.began ?? Infinity) < allowedSince(this.tabId)) {
      // What has begun is ended, with nothing more of it.
      if (known) this.report(known, { ...sequel(known), cut: "lost", end: "unread" });
      awaited.get(piece.id)?.ended();
    } else if (!watch.origins.includes(origin)) {
      if (!this.others.has(origin) && this.others.size < MAX_OPEN) post(this.place, { other: origin });
      this.others.add(origin);
    } else if (!known && this.open.size >= MAX_OPEN) countLoss(watch.site, 1);
    else {
      const open = known ?? { last: piece, since: Date.now(), heldBack: "" };
      const { end, error, url, via } = piece;
      const isDoubtful = end === "error" || (end === "complete" && (via === "fetch" || via === "agent"));
      this.report(open, isDoubtful ? { ...piece, end: undefined } : piece);
      if (isDoubtful) this.endLater(open, end === "error" ? this.failure(open, error) : this.completion(open, url));
    }
  }

  private report(open: Open, piece: Piece): void {
    open.heldBack = scrub(piece, this.place, open.heldBack);
    open.last = piece;
    post(this.place, { piece });
    if (!piece.end) this.open.set(piece.id, open);
    else {
      this.open.delete(piece.id);
      awaited.get(piece.id)?.ended();
    }
  }

  private endLater(open: Open, how: Promise<Ending>): void {
    this.open.delete(open.last.id);
    const found = how.then((end) => {
      this.report(open, { ...sequel(open), ...end });
      ending.delete(found);
    });
    ending.add(found);
  }

  private async completion(open: Open, url: string): Promise<Ending> {
    const isBroken = await wasBrokenOff(this.tabId, addressOf(url) ?? url);
    return isBroken ? this.failure(open, "The browser stopped it.") : { end: "complete" };
  }

  private async failure(open: Open, error: string | undefined, otherwise: Piece["end"] = "error"): Promise<Ending> {
    const cause = await departure(this.tabId, open.since);
    return cause ? { end: cause } : { end: otherwise, error };
  }

  async flush(): Promise<void> {
    // One that has not answered the last time is not waited for again.
    const isStuck = this.unflushed++ > 2;
    this.tell({ flush: true });
    if (!isStuck) await this.signal.until(() => this.unflushed <= 0, FLUSH_MS);
  }

  leave(): void {
    documents.delete(this);
    this.unflushed = 0;
    this.signal.notify();
    const isTop = this.port.sender?.frameId === 0;
    for (const [id, { tabId, ended }] of awaited) if (isTop && tabId === this.tabId && !this.open.has(id)) ended();
    for (const open of this.open.values())
      this.endLater(
        open,
        isTop ? this.failure(open, "The page has gone.") : this.failure(open, undefined, "navigation"),
      );
  }
}

function sequel({ last: { id, seq, via, method, url, status, mediaType } }: Open): Piece {
  return { id, seq: seq + 1, via, method, url, status, mediaType };
}

/** Only a frame of the site in a tab of the site counts: other sites can embed it. */
function adopt(port: chrome.runtime.Port): WatchedDocument | undefined {
  const { tab, url, origin = url, frameId } = port.sender ?? {};
  const [watch, account] = [watchAt(origin), tab && accountOf(tab)];
  if (!watch || !account || !tab?.id || (frameId !== 0 && originOf(tab.url) !== watch.site)) return undefined;
  const adopted = new WatchedDocument(port, tab.id, { site: watch.site, account });
  documents.add(adopted);
  return adopted;
}

chrome.runtime.onConnect.addListener((port) => {
  if (!port.name.startsWith(PORT)) return;
  const adopted = Promise.all([watchesLoaded, loginsLoaded]).then(() => adopt(port));
  port.onMessage.addListener((message: FromRelay) => void adopted.then((page) => page?.hear(message)));
  port.onDisconnect.addListener(() => {
    // Reading it keeps the browser from logging a page's move to its cache as an error.
    void chrome.runtime.lastError;
    void adopted.then((page) => page?.leave());
  });
  adopted.then((page) => page ?? port.postMessage({ command: "stop" } satisfies ToRelay)).catch(() => undefined);
});

onWatches(() => {
  for (const page of documents) if (!watchAt(page.place.site)) page.tell({ command: "stop" });
});

/** Resolves once what pages have seen so far is in the outbox. */
export async function flushDocuments(): Promise<void> {
  await Promise.all([...documents].map((page) => page.flush()));
  await within(2 * FLUSH_MS, Promise.all(ending));
}

export function abortRequest(tabId: number, id: string): void {
  for (const page of documents) if (page.tabId === tabId) page.tell({ abort: id });
}
