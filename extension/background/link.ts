// The WebSocket to the daemon: pairing, heartbeat and reconnection.

import { platform } from "#platform";
import {
  type Challenge,
  HEARTBEAT_SECONDS,
  type Hello,
  type Message,
  PROTOCOL,
  type Request,
  type Welcome,
} from "../wire.gen";
import { loadSettings, reloadIfUpgraded, type Settings } from "./settings";

export interface LinkState {
  connected: boolean;
  /** The browser's name at the daemon, or why there is no link. */
  detail: string;
}

export interface LinkHandler {
  request(request: Request, reply: (message: Message) => void): void;
  dropped(): void;
}

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 1500;
const HANDSHAKE_MS = 5000;
const PING_MS = 2000;

export class Link {
  private state: LinkState = { connected: false, detail: "Connecting…" };
  private socket: WebSocket | undefined;
  private heardAt = 0;
  private onHeard: (() => void)[] = [];
  private retryMs = FIRST_RETRY_MS;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private attempt: Promise<void> = Promise.resolve();

  constructor(private readonly handler: LinkHandler) {
    setInterval(() => this.beat(), HEARTBEAT_SECONDS * 1000);
  }

  /** Drops any link and connects with the stored settings. Resolves when that has worked or failed. */
  connect(): Promise<void> {
    this.attempt = this.attempt.then(() => this.tryOnce());
    return this.attempt;
  }

  send(message: Message): void {
    if (this.state.connected) this.socket?.send(JSON.stringify(message));
  }

  /** The state, after a round trip if it claims to be connected. */
  async check(): Promise<LinkState> {
    if (!this.state.connected) return this.state;
    const answered = await new Promise((resolve) => {
      this.onHeard.push(() => resolve(true));
      setTimeout(resolve, PING_MS, false);
      this.send({});
    });
    return answered ? this.state : { connected: false, detail: "Tabwire is not answering." };
  }

  private beat(): void {
    // Any call keeps the worker alive, which it must be to reconnect.
    void chrome.runtime.getPlatformInfo();
    if (this.state.connected && Date.now() - this.heardAt > 3 * HEARTBEAT_SECONDS * 1000) void this.connect();
    else this.send({});
  }

  private drop(detail: string): void {
    clearTimeout(this.retry);
    if (this.socket) this.socket.onclose = this.socket.onmessage = null;
    this.socket?.close();
    if (this.state.connected) this.handler.dropped();
    this.socket = undefined;
    this.state = { connected: false, detail };
  }

  private retryLater(detail: string): void {
    this.drop(detail);
    this.retry = setTimeout(() => void this.connect(), this.retryMs);
    this.retryMs = Math.min(this.retryMs * 2, LAST_RETRY_MS);
  }

  private async tryOnce(): Promise<void> {
    this.drop(this.state.connected ? "Connecting…" : this.state.detail);
    const settings = await loadSettings();
    const { address, token } = settings;
    if (!address || !token) return this.drop("Run “tabwire serve”, then enter the address and token that it prints.");
    try {
      // The browser slows down WebSockets that keep failing, by seconds. It does not slow down fetch.
      await fetch(`http://${address}/link`, {
        method: "HEAD",
        mode: "no-cors",
        signal: AbortSignal.timeout(HANDSHAKE_MS),
      });
    } catch {
      return this.retryLater(`Nothing answers at ${address}. Is Tabwire running?`);
    }
    await reloadIfUpgraded();
    const socket = new WebSocket(`ws://${address}/link`);
    this.socket = socket;
    try {
      const name = await handshake(socket, settings, token);
      this.serve(socket, settings.managed ? platform.remoteControl?.((remote) => this.send({ remote })) : undefined);
      this.state = { connected: true, detail: name };
    } catch (error) {
      this.retryLater((error as Error).message);
    }
  }

  private serve(socket: WebSocket, onRemote?: (message: string) => void): void {
    this.retryMs = FIRST_RETRY_MS;
    this.heardAt = Date.now();
    socket.onclose = () => this.retryLater("Tabwire closed the connection.");
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      this.heardAt = Date.now();
      for (const heard of this.onHeard.splice(0)) heard();
      const request = JSON.parse(data) as Request;
      if (request.remote) return onRemote?.(request.remote);
      // A reply belongs to this socket: on a later one, its id would mean another call.
      this.handler.request(request, (message) => {
        if (socket === this.socket) this.send(message);
      });
    };
  }
}

/** Each side proves that it has the token, without sending it. Returns the browser's name. */
async function handshake(socket: WebSocket, { profile, run, managed }: Settings, token: string): Promise<string> {
  const stranger = "The program at this address is not Tabwire, or does not have this token.";
  const next = <T>(): Promise<T> =>
    new Promise<string>((resolve, reject) => {
      socket.onmessage = ({ data }: MessageEvent<string>) => resolve(data);
      socket.onclose = () => reject(new Error(stranger));
      setTimeout(reject, HANDSHAKE_MS, new Error(stranger));
    }).then((data) => JSON.parse(data) as T);

  const challenge = await next<Challenge>();
  const nonce = crypto.randomUUID();
  // With the port in the proof, a program that holds this port cannot relay it to a daemon on another.
  const prove = (side: string): Promise<string> =>
    sign(token, [side, new URL(socket.url).port, challenge.nonce, nonce].join(" "));
  const [proof, expected, open] = await Promise.all([prove("extension"), prove("daemon"), chrome.tabs.query({})]);
  const hello: Hello = {
    protocol: PROTOCOL,
    nonce,
    proof,
    profile,
    run,
    managed,
    product: platform.product(),
    tabs: open.flatMap(({ id }) => id ?? []),
  };
  socket.send(JSON.stringify(hello));
  const welcome = await next<Welcome>();
  if (welcome.refusal || welcome.proof !== expected) throw new Error(welcome.refusal ?? stranger);
  return welcome.name ?? "";
}

async function sign(token: string, text: string): Promise<string> {
  const encoder = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", encoder.encode(token), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, encoder.encode(text)));
  return [...signature].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
