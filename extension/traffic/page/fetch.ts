// Watches fetch. The page reads its reply through the recording: a clone or a tee would lose what
// is still unread when the page aborts.

import { wrap } from "../../platform/wrap";
import { isText } from "../messages";
import { record, safely } from "./record";
import { headersOf, type Recording } from "./recording";

/** So many bytes are read before the page asks for them, for the replies that it never reads. */
const READ_AHEAD = 256 << 10;
/** Chromium gives these an empty body, which the Response constructor refuses. */
const BODYLESS = [204, 205, 304];

const READERS = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"] as const;

interface Outcome {
  /** Why the body broke off. */
  failure?: unknown;
}

export function hookFetch(): void {
  wrap(window, "fetch", (call, [input, options]) => {
    const init = (options ?? {}) as RequestInit;
    const request = input instanceof Request ? input : undefined;
    const copy = safely(() => copyOfBody(request, init));
    const reply = call() as Promise<Response>;
    const recording = safely(() => {
      const headers = headersOf(new Headers(init.headers ?? request?.headers));
      return record("fetch", init.method ?? request?.method ?? "GET", request?.url ?? input, headers, init.body);
    });
    if (!recording) return reply;
    if (copy) recording.awaitBody(copy.text());
    const signal = init.signal === undefined ? request?.signal : init.signal;
    return reply.then(
      (response) => safely(() => passThrough(response, recording, signal)) ?? response,
      (error) => {
        recording.end(signal?.aborted ? "abort" : "error", error);
        throw error;
      },
    );
  });
}

function copyOfBody(request: Request | undefined, init: RequestInit): Request | undefined {
  const type = request?.headers.get("content-type");
  return type && isText(type) && init.body === undefined ? request?.clone() : undefined;
}

function passThrough(original: Response, recording: Recording, signal: AbortSignal | null | undefined): Response {
  recording.answered(original.status, headersOf(original.headers));
  const { body } = original;
  if (!body || BODYLESS.includes(original.status)) recording.end("complete");
  else if (!isText(original.headers.get("content-type") ?? "")) recording.stop("binary");
  // The constructor takes no other status.
  else if (original.status > 599) recording.end("unread");
  else {
    const outcome: Outcome = {};
    const { status, headers } = original;
    return posingAs(original, new Response(tapped(body, recording, signal, outcome), { status, headers }), outcome);
  }
  return original;
}

function tapped(
  body: ReadableStream<Uint8Array<ArrayBuffer>>,
  recording: Recording,
  signal: AbortSignal | null | undefined,
  outcome: Outcome,
): ReadableStream {
  const decoder = new TextDecoder();
  let reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>> | undefined;
  let onAbort = (): void => {};
  const source: UnderlyingByteSource = {
    type: "bytes",
    start(controller) {
      // An abort also discards what was read ahead, as it would in the browser's own stream.
      onAbort = () => {
        outcome.failure ??= signal?.reason;
        controller.error(signal?.reason);
        recording.end("abort");
      };
      signal?.addEventListener("abort", onAbort, { once: true });
    },
    async pull(controller) {
      reader ??= body.getReader();
      try {
        let { value } = await reader.read();
        while (value?.length === 0) ({ value } = await reader.read());
        if (!recording.isOver) recording.text(decoder.decode(value, { stream: value !== undefined }));
        if (value) return controller.enqueue(value);
        recording.end("complete");
        controller.close();
        controller.byobRequest?.respond(0);
      } catch (error) {
        recording.end(signal?.aborted ? "abort" : "error", error);
        outcome.failure ??= error;
        controller.error(error);
      }
      signal?.removeEventListener("abort", onAbort);
    },
    cancel(reason) {
      recording.end("abort");
      signal?.removeEventListener("abort", onAbort);
      return (reader ?? body).cancel(reason);
    },
  };
  return new ReadableStream(source as UnderlyingByteSource & { type: "bytes" }, { highWaterMark: READ_AHEAD });
}

/** Gives a constructed response, and its clones, what only the browser's own has. */
function posingAs(original: Response, made: Response, outcome: Outcome): Response {
  const { url, type, redirected, headers, statusText } = original;
  const clone = (): Response => posingAs(original, Response.prototype.clone.call(made), outcome);
  // Chromium turns any failure of a constructed body into a TypeError, and pages look for AbortError.
  const readers = READERS.map((name): [string, unknown] => [
    name,
    (): Promise<unknown> => {
      const wasUsed = made.bodyUsed;
      return (Response.prototype[name] as () => Promise<unknown>).call(made).catch((error) => {
        throw wasUsed ? error : (outcome.failure ?? error);
      });
    },
  ]);
  for (const [name, value] of [...Object.entries({ url, type, redirected, headers, statusText, clone }), ...readers])
    Object.defineProperty(made, name, { value, configurable: true, writable: typeof value === "function" });
  return made;
}
