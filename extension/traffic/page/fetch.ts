// Watches fetch. The page reads its reply through the recording: a clone or a tee would lose what
// is still unread when the page aborts.

import { wrap } from "../../platform/wrap";
import { isText } from "../messages";
import { record, safely } from "./record";
import { headersOf, type Recording } from "./recording";

/** So many bytes are read before the page asks for them, for the replies that it never reads. */
const READ_AHEAD = 256 << 10;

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
    copy?.text().then(
      (text) => Object.assign(recording.head, { requestBody: text }),
      () => undefined,
    );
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
  if (!body) recording.end("complete");
  else if (!isText(original.headers.get("content-type") ?? "")) recording.stop("binary");
  // The constructor takes no other status.
  else if (original.status > 599) recording.end("unread");
  else
    return posingAs(
      original,
      new Response(tapped(body, recording, signal), { status: original.status, headers: original.headers }),
    );
  return original;
}

function tapped(
  body: ReadableStream<Uint8Array<ArrayBuffer>>,
  recording: Recording,
  signal: AbortSignal | null | undefined,
): ReadableStream {
  const decoder = new TextDecoder();
  let reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>> | undefined;
  let onAbort = (): void => {};
  const source: UnderlyingByteSource = {
    type: "bytes",
    start(controller) {
      // An abort also discards what was read ahead, as it would in the browser's own stream.
      onAbort = () => {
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
function posingAs(original: Response, made: Response): Response {
  const { url, type, redirected, headers, statusText } = original;
  const clone = (): Response => posingAs(original, Response.prototype.clone.call(made));
  for (const [name, value] of Object.entries({ url, type, redirected, headers, statusText, clone }))
    Object.defineProperty(made, name, { value, configurable: true, writable: name === "clone" });
  return made;
}
