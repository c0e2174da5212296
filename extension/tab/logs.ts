// A tab's console messages and requests, in buffers that are capped in size and outlast navigation.

import type {
  ConsoleMessage,
  ConsoleReadParams,
  ConsoleReadResult,
  NetworkReadParams,
  NetworkReadResult,
  NetworkRequest,
} from "../base/wire.gen";

import type { Rights } from "../policy/rights";

const LEVELS = ["debug", "info", "warning", "error"];
/** Characters of messages in one reply. */
const MAX_REPLY = 30_000;

/** Drops its oldest entries once they exceed so many characters as JSON. */
class Buffer<T> {
  private readonly sizes = new Map<T, number>();
  private total = 0;
  private dropped = 0;
  private since = new Date().toISOString();

  constructor(
    private readonly capacity: number,
    private readonly onDrop: (entry: T) => void = () => {},
  ) {}

  /** Adds the entry, or counts it again after it has grown. */
  put(entry: T): void {
    const size = JSON.stringify(entry).length;
    this.total += size - (this.sizes.get(entry) ?? 0);
    this.sizes.set(entry, size);
    for (const [oldest, oldSize] of this.sizes) {
      if (this.total <= this.capacity) break;
      this.sizes.delete(oldest);
      this.total -= oldSize;
      this.dropped++;
      this.onDrop(oldest);
    }
  }

  newest(
    limit: number,
    keep: (entry: T) => boolean,
    sizeOf: (entry: T) => number = () => 0,
  ): { entries: T[]; since: string; omitted: number } {
    const kept = [...this.sizes.keys()].filter(keep);
    const entries = kept.slice(-limit);
    let size = entries.reduce((sum, entry) => sum + sizeOf(entry), 0);
    while (size > MAX_REPLY && entries.length > 1) size -= sizeOf(entries.shift() as T);
    return { entries, since: this.since, omitted: this.dropped + kept.length - entries.length };
  }

  clear(): void {
    this.sizes.clear();
    this.total = this.dropped = 0;
    this.since = new Date().toISOString();
  }
}

function matcher(pattern = ""): (text: string) => boolean {
  let expression: RegExp | undefined;
  try {
    expression = new RegExp(pattern, "i");
  } catch {
    // It is plain text.
  }
  return (text) => text.toLowerCase().includes(pattern.toLowerCase()) || (expression?.test(text) ?? false);
}

export class ConsoleLog {
  /** page is the address of the page or frame that an entry came from. */
  private readonly buffer = new Buffer<{ message: ConsoleMessage; page: string }>(1_000_000);

  add(message: ConsoleMessage, page: string): void {
    this.buffer.put({ message, page });
  }

  read({ level = "debug", pattern, clear, limit = 0 }: ConsoleReadParams, { reaches }: Rights): ConsoleReadResult {
    const matches = matcher(pattern);
    const wanted = ({ message, page }: { message: ConsoleMessage; page: string }): boolean =>
      LEVELS.indexOf(message.level) >= LEVELS.indexOf(level) && reaches(page) && matches(message.text);
    const { entries, ...capture } = this.buffer.newest(limit, wanted, ({ message }) => message.text.length);
    if (clear) this.buffer.clear();
    return { messages: entries.map(({ message }) => message), ...capture };
  }
}

interface Entry {
  key: string;
  page: string;
  request: NetworkRequest;
}

export class NetworkLog {
  /** Requests that the page is waiting for, with their ids. */
  readonly awaited = new Map<string, number>();
  lastId = 0;
  private lastHoldingId = 0;
  private documents: NetworkRequest[] = [];
  private readonly byKey = new Map<string, Entry>();
  private readonly buffer = new Buffer<Entry>(4_000_000, (entry) => {
    if (this.byKey.get(entry.key) !== entry) return;
    this.byKey.delete(entry.key);
    this.awaited.delete(entry.key);
  });

  /** A redirect begins a new request under the same key. */
  begin(key: string, request: Omit<NetworkRequest, "id">, holdsUp: boolean, page: string): void {
    const entry = { key, page, request: { ...request, id: ++this.lastId, started: Date.now() } };
    this.byKey.set(key, entry);
    this.buffer.put(entry);
    if (request.type === "document") this.documents = [...this.documents.slice(-20), entry.request];
    if (!holdsUp || this.awaited.has(key)) return;
    this.awaited.set(key, this.lastId);
    this.lastHoldingId = this.lastId;
  }

  /** Whether the page has waited for any request from this id on. */
  heldUpSince(id: number): boolean {
    return this.lastHoldingId >= id;
  }

  change(key: string, change: Partial<NetworkRequest>): Entry | undefined {
    const entry = this.byKey.get(key);
    if (!entry) return undefined;
    Object.assign(entry.request, change);
    this.buffer.put(entry);
    return entry;
  }

  get(key: string): NetworkRequest | undefined {
    return this.byKey.get(key)?.request;
  }

  hasLoaded(url: string): boolean {
    return [...this.byKey.values()].some(({ request }) => request.url === url && /script|worker/.test(request.type));
  }

  awaits(method: string, url: string): boolean {
    return [...this.awaited.keys()].some((key) => this.get(key)?.method === method && this.get(key)?.url === url);
  }

  /** The last request for a page at that address. */
  documentAt(url: string): NetworkRequest | undefined {
    return this.documents.findLast((request) => request.url === url.replace(/#.*/, ""));
  }

  byId(id: number, { reaches }: Rights): Entry | undefined {
    return this.buffer.newest(1, ({ request, page }) => request.id === id && reaches(page) && reaches(request.url))
      .entries[0];
  }

  /** With isWhole, each has its headers and bodies. */
  list({ pattern, limit = 0 }: NetworkReadParams, { reaches }: Rights, isWhole = false): NetworkReadResult {
    const matches = matcher(pattern);
    const { entries, ...capture } = this.buffer.newest(
      limit,
      ({ request, page }) =>
        reaches(page) &&
        reaches(request.url) &&
        matches(`${request.method} ${request.status ?? request.error} ${request.url}`),
    );
    if (isWhole) return { requests: entries.map(({ request }) => request), ...capture };
    const requests = entries.map(({ request: { id, method, url, type, status, error, duration } }) => ({
      id,
      method,
      url,
      type,
      status,
      error,
      duration,
    }));
    return { requests, ...capture };
  }
}
