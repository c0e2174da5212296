import type * as api from "./commands.gen.js";
import type { Daemon } from "./daemon.js";
import { TabwireError } from "./error.js";

/** One HTTP request and its answer. Whatever goes wrong becomes a TabwireError, or the signal's reason. */
export class Exchange {
  readonly #daemon: Daemon;
  readonly #signal: AbortSignal | undefined;

  constructor(daemon: Daemon, signal: AbortSignal | undefined) {
    this.#daemon = daemon;
    this.#signal = signal;
  }

  get(route: string): Promise<Response> {
    return this.#fetch(route, { method: "GET" }, {});
  }

  post(route: string, body: object, idempotencyKey: string | undefined): Promise<Response> {
    const headers = {
      "Content-Type": "application/json",
      ...(idempotencyKey && { "Idempotency-Key": idempotencyKey }),
    };
    return this.#fetch(route, { method: "POST", body: JSON.stringify(body) }, headers);
  }

  #fetch(route: string, init: RequestInit, extraHeaders: Record<string, string>): Promise<Response> {
    const headers = new Headers({ ...extraHeaders, Authorization: `Bearer ${this.#daemon.key}` });
    const url = `${this.#daemon.url}/api/v1/${route}`;
    // A daemon never redirects, and a command must not be sent on to somewhere else.
    return this.guard(fetch(url, { ...init, headers, redirect: "manual", signal: this.#signal ?? null }));
  }

  /** Awaits a step that the network can fail. */
  async guard<T>(step: Promise<T>): Promise<T> {
    try {
      return await step;
    } catch (cause) {
      this.#signal?.throwIfAborted();
      throw new TabwireError(
        {
          code: "unreachable",
          message: `No answer from the daemon at ${this.#daemon.url}: ${reasonOf(cause)}`,
          hint: "Check the address, and that the daemon is running. Read the page before you repeat an action.",
        },
        { cause },
      );
    }
  }

  /** Reads the answer as JSON, if it has the shape that a daemon would give it. */
  async json<T>(response: Response, isExpected: (body: Partial<T>) => boolean): Promise<T> {
    return this.parse(response, await this.guard(response.text()), isExpected);
  }

  /** Like `json`, for text that has been read from the answer already. */
  parse<T>(response: Response, text: string, isExpected: (body: Partial<T>) => boolean): T {
    const body = parseObject(text);
    if (body && isExpected(body)) return body as T;
    const needsTls = text.startsWith("Client sent an HTTP request to an HTTPS server");
    throw new TabwireError({
      code: "not_tabwire",
      message: `The server at ${this.#daemon.url} answered ${response.status}, and not as Tabwire does.`,
      hint: needsTls ? "It speaks only TLS. Use an https:// address." : "tabwire status prints the daemon's address.",
    });
  }

  /** Reads an answer that is not the one that was asked for. */
  async refusal(response: Response): Promise<TabwireError> {
    return new TabwireError((await this.json<Required<api.Response>>(response, isFailure)).error);
  }
}

export function isFailure(reply: Partial<api.Response>): boolean {
  return reply.ok === false && typeof reply.error?.code === "string";
}

function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Node says only "fetch failed", and keeps the reason in the cause. */
function reasonOf(error: unknown): string {
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  if (!(error instanceof Error)) return String(error);
  return error.cause ? reasonOf(error.cause) : error.message;
}
