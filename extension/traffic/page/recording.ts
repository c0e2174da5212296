// Collects what happens to requests, and sends it on in batches.

import type { Piece, StreamEvent } from "../../base/wire.gen";

/** In characters. An event that is masked or wrapped must still fit the daemon's limit for a stream. */
const MAX_REPLY = 8 << 20;
const MAX_REQUEST = 64 << 10;
/** A receiver that is slow to ask for more gets a batch anyway once this much is held. */
const MAX_HELD = 1 << 20;
/** A request's body can be a stream that never ends. */
const BODY_MS = 1000;

type Head = Omit<Piece, "seq" | "text" | "messages" | "end" | "error" | "cut">;

/** After a batch it waits to be asked for the next, since a background tab's timers are slowed. */
export class Sender {
  private readonly changed = new Set<Recording>();
  private isAsked = true;
  private held = 0;

  constructor(private readonly send: (pieces: Piece[]) => void) {}

  note(recording: Recording, size: number): void {
    this.changed.add(recording);
    this.held += size;
    if (this.isAsked || this.held > MAX_HELD) this.flush();
  }

  flush(): void {
    const pieces = [...this.changed].map((recording) => recording.take());
    this.changed.clear();
    this.held = 0;
    this.isAsked = pieces.length === 0;
    if (pieces.length > 0) this.send(pieces);
  }
}

export class Recording {
  isOver = false;
  private isAwaitingBody = false;
  private seq = 0;
  private length = 0;
  private news: Partial<Piece> = {};

  constructor(
    private readonly sender: Sender,
    readonly head: Head,
  ) {}

  /** The first piece has the request's body, and so none is sent until that has been read. */
  awaitBody(body: Promise<string>): void {
    this.isAwaitingBody = true;
    const late = new Promise<undefined>((resolve) => setTimeout(resolve, BODY_MS));
    void Promise.race([body.catch(() => undefined), late]).then((text) => {
      this.head.requestBody = text;
      this.isAwaitingBody = false;
      if (Object.keys(this.news).length > 0 || this.head.status) this.sender.note(this, this.length);
    });
  }

  answered(status: number, responseHeaders: Record<string, string>): void {
    Object.assign(this.head, { status, responseHeaders, mediaType: responseHeaders["content-type"] });
    this.add({}, 0);
  }

  /** False once no more is wanted. */
  text(text: string): boolean {
    if (text.includes("\0")) this.stop("binary");
    else if (text) this.add({ text: (this.news.text ?? "") + text.slice(0, MAX_REPLY - this.length) }, text.length);
    return !this.isOver;
  }

  message(message: StreamEvent): void {
    if (this.isOver) return;
    const size = message.event.length + message.data.length;
    this.news.messages ??= [];
    if (this.length + size <= MAX_REPLY) this.news.messages.push(message);
    this.add({}, size);
  }

  /** Leaves out one part, and goes on. */
  skip(cut: Piece["cut"]): void {
    this.add({ cut }, 0);
  }

  /** Leaves out the rest. How the reply ends is then not known. */
  stop(cut: Piece["cut"]): void {
    this.add({ cut, end: "unread" }, 0);
  }

  end(end: Piece["end"], error?: unknown): void {
    this.add({ end, error: end === "error" && error ? String(error) : undefined }, 0);
  }

  private add(news: Partial<Piece>, size: number): void {
    if (this.isOver) return;
    this.length += size;
    Object.assign(this.news, news, this.length > MAX_REPLY ? { cut: "too large", end: "unread" } : {});
    this.isOver = this.news.end !== undefined;
    if (!this.isAwaitingBody) this.sender.note(this, size);
  }

  take(): Piece {
    const { head, news } = this;
    const piece = { ...head, requestBody: head.requestBody?.slice(0, MAX_REQUEST), ...news, seq: ++this.seq };
    head.requestHeaders = head.requestBody = head.responseHeaders = undefined;
    this.news = {};
    return piece;
  }
}

export function headersOf(headers: Headers): Record<string, string> {
  const all: Record<string, string> = {};
  headers.forEach((value, name) => {
    all[name] = value;
  });
  return all;
}
