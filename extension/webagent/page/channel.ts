// The page's end of the way to the daemon. Nothing here is trusted: the page can do all of it itself.

import type { WebAgentError } from "../../../sdk/web/web-agent";
import type { PageQuestion } from "../../base/wire.gen";
import { FROM_PAGE, type FromPage, type Reply, TO_PAGE, type ToPage } from "../messages";

const listeners = new Map<number, (reply: Reply) => void>();
/** What the daemon can ask of the page. */
export const answerers: Partial<Record<PageQuestion["method"], (args: never) => unknown>> = {};
let lastId = 0;

export function failure(code: string, message: string): Error & WebAgentError {
  // Its message is listed, so that it outlasts JSON.
  return Object.defineProperty(Object.assign(new Error(), { code }), "message", { value: message, enumerable: true });
}

export function invalid(message: string): Error {
  return failure("ERR_INVALID_REQUEST", message);
}

export function messageOf(error: unknown): string {
  return String((error as Error | undefined)?.message || error);
}

function post(message: FromPage): void {
  dispatchEvent(new CustomEvent(FROM_PAGE, { detail: JSON.stringify(message) }));
}

addEventListener(TO_PAGE, async (event) => {
  const message = JSON.parse((event as CustomEvent<string>).detail) as ToPage;
  if (!("asks" in message)) return listeners.get(message.id)?.(message);
  try {
    post({ answers: message.asks, value: await answerers[message.method]?.(message.args as never) });
  } catch (error) {
    post({ answers: message.asks, error: messageOf(error) });
  }
});

/** Yields a call's events, and returns its result. Leaving early cancels the call. */
export async function* stream<Event, Result = unknown>(
  method: string,
  args?: unknown,
  signal?: AbortSignal,
): AsyncGenerator<Event, Result> {
  const id = ++lastId;
  const replies: Reply[] = [];
  let wake = (): void => {};
  const onAbort = (): void => wake();
  signal?.throwIfAborted();
  signal?.addEventListener("abort", onAbort);
  listeners.set(id, (reply) => {
    replies.push(reply);
    wake();
  });
  try {
    try {
      post({ id, method, args });
    } catch (error) {
      throw invalid(`The arguments are not JSON: ${messageOf(error)}`);
    }
    for (;;) {
      signal?.throwIfAborted();
      const reply = replies.shift();
      if (!reply)
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      else if (reply.error) throw failure(reply.error.code, reply.error.message);
      else if (reply.event) yield reply.event as Event;
      else return reply.result as Result;
    }
  } finally {
    signal?.removeEventListener("abort", onAbort);
    listeners.delete(id);
    post({ id, method: "cancel" });
  }
}

export async function call<Result = void>(method: string, args?: unknown, signal?: AbortSignal): Promise<Result> {
  return (await stream<never, Result>(method, args, signal).next()).value;
}
