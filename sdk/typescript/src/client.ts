import process from "node:process";
import type { Arguments, CallOptions, Result } from "./call.js";
import type * as api from "./commands.gen.js";
import { type Daemon, daemonAt, localDaemon } from "./daemon.js";
import { TabwireError } from "./error.js";
import { readEvents, type TabwireEvent } from "./events.js";
import { Exchange, isFailure } from "./exchange.js";
import { Methods } from "./methods.gen.js";

export interface TabwireOptions {
  /** Default: `TABWIRE_URL`, else the daemon that is running on this machine. */
  url?: string | undefined;
  /** Default: `TABWIRE_KEY`, else, without a URL, the key of this machine's agents. */
  key?: string | undefined;
  /** Gives the client a current tab of its own. Without one, commands act on the active tab. */
  session?: string | undefined;
  /** A name from `browser.list`. */
  browser?: string | undefined;
  /** Gets each warning of a reply, such as for page text that reads like instructions. */
  onWarning?: ((warning: string) => void) | undefined;
}

/** A client of one daemon. It starts none, and never repeats a call. */
export class Tabwire extends Methods {
  readonly #options: TabwireOptions;
  readonly #findDaemon: () => Daemon | Promise<Daemon>;

  constructor(options: TabwireOptions = {}) {
    super();
    this.#options = { ...options };
    const url = (options.url ?? process.env.TABWIRE_URL)?.trim();
    const key = (options.key ?? process.env.TABWIRE_KEY)?.trim();
    // The local agent's key, which would stand in, may allow more than the one that was meant.
    if (key === "")
      throw new TabwireError({
        code: "bad_request",
        message: "The key is blank.",
        hint: "Give one, or leave it out. Is a variable unset?",
      });
    const named = url ? daemonAt(url, key) : undefined;
    // The local daemon is found anew each time, since it may have restarted on another port.
    this.#findDaemon = () => named ?? localDaemon(key);
  }

  /** Runs a command by name. One that this package does not know, such as a plugin's, has an `unknown` result. */
  override async send<Name extends string>(command: Name, ...rest: Arguments<Name>): Promise<Result<Name>> {
    const [params, options = {}] = rest as [params?: object, options?: CallOptions];
    const { session, browser } = this.#options;
    const daemon = await this.#findDaemon();
    const exchange = new Exchange(daemon, options.signal);
    const request = { command, params, session, browser, workingDir: daemon.workingDir };
    const response = await exchange.post("command", request, options.idempotencyKey);
    const reply = await exchange.json<api.Response>(response, (body) => isSuccess(body) || isFailure(body));
    const onWarning = options.onWarning ?? this.#options.onWarning;
    for (const warning of reply.warnings ?? []) onWarning?.(warning);
    if (reply.error) throw new TabwireError(reply.error);
    return reply.result as Result<Name>;
  }

  /** Asks the daemon which browsers answer. */
  async status(options: Pick<CallOptions, "signal"> = {}): Promise<api.Status> {
    const exchange = new Exchange(await this.#findDaemon(), options.signal);
    const response = await exchange.get("status");
    if (!response.ok) throw await exchange.refusal(response);
    return exchange.json<api.Status>(response, (body) => typeof body.connected === "boolean" && "browsers" in body);
  }

  /**
   * Streams the events that the key may see, until the loop is left or the signal aborts. It connects when the loop
   * starts, and calls `onOpen` once no later event can be missed. It throws if the feed ends, and does not reconnect.
   */
  async *events(
    options: Pick<CallOptions, "signal"> & { onOpen?: (() => void) | undefined } = {},
  ): AsyncGenerator<TabwireEvent, void> {
    yield* readEvents(new Exchange(await this.#findDaemon(), options.signal), options.onOpen);
  }
}

function isSuccess(reply: Partial<api.Response>): boolean {
  return reply.ok === true && typeof reply.id === "string" && typeof reply.duration === "number";
}
