// Carries the hook's pieces to the background, and makes agents' requests where the page cannot see them.

import type { SiteRequest } from "../../base/wire.gen";
import {
  type Command,
  FROM_HOOK,
  type FromRelay,
  isText,
  PORT,
  type RequestMessage,
  TO_HOOK,
  type ToRelay,
} from "../messages";
import { headersOf, Recording, Sender } from "./recording";

const world = globalThis as { tabwireTraffic?: boolean };
const portName = PORT + crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36);
const own = new Sender((pieces) => send({ own: pieces }));
const requests = new Map<string, AbortController>();
const relaying = new AbortController();
let port: chrome.runtime.Port | undefined;

function command(detail: Command): void {
  dispatchEvent(new CustomEvent(TO_HOOK, { detail }));
  if (detail === "more") own.flush();
  else stop();
}

function stop(): void {
  world.tabwireTraffic = false;
  relaying.abort();
  for (const request of requests.values()) request.abort();
  chrome.runtime?.onMessage.removeListener(onMessage);
  port?.disconnect();
}

function connect(): chrome.runtime.Port {
  const opened = chrome.runtime.connect({ name: portName });
  opened.onMessage.addListener((order: ToRelay) => {
    if ("abort" in order) requests.get(order.abort)?.abort();
    else command("command" in order ? order.command : "more");
    if ("flush" in order) send({ flushed: true });
  });
  // The background has ended. The next piece starts it again.
  opened.onDisconnect.addListener(() => {
    port = undefined;
    for (const request of requests.values()) request.abort();
    command(chrome.runtime.lastError?.message?.includes("not exist") ? "stop" : "more");
  });
  return opened;
}

function send(message?: FromRelay): void {
  if (relaying.signal.aborted) return;
  try {
    port ??= connect();
    if (message) port.postMessage(message);
  } catch {
    // The extension has been removed or reloaded. A new relay may be using the hook by now.
    stop();
  }
}

async function request({ id, method, url, headers, body }: SiteRequest): Promise<void> {
  const recording = new Recording(own, { id, via: "agent", method, url, requestHeaders: headers, requestBody: body });
  const aborter = new AbortController();
  requests.set(id, aborter);
  // The headers must not follow a redirect to another site.
  const bounds: RequestInit = new URL(url).origin === location.origin ? { mode: "same-origin" } : { redirect: "error" };
  try {
    const credentials = headers.authorization && !bounds.mode ? "same-origin" : "include";
    const response = await fetch(url, { method, headers, body, credentials, signal: aborter.signal, ...bounds });
    recording.answered(response.status, headersOf(response.headers));
    if (response.body && !isText(response.headers.get("content-type") ?? "")) recording.stop("binary");
    const [reader, decoder] = [response.body?.getReader(), new TextDecoder()];
    while (!recording.isOver) {
      const { value } = (await reader?.read()) ?? {};
      recording.text(decoder.decode(value, { stream: value !== undefined }));
      if (!value) recording.end("complete");
    }
  } catch (error) {
    recording.end(aborter.signal.aborted ? "abort" : "error", error);
  }
  aborter.abort();
  requests.delete(id);
}

function onMessage(message: Partial<RequestMessage>, _: unknown, respond: (isTaken: boolean) => void): undefined {
  const { siteRequest } = message;
  if (!siteRequest) return;
  const isHere = siteRequest.site === location.origin;
  if (isHere) {
    send({ own: [] });
    void request(siteRequest);
  }
  respond(isHere);
}

if (!world.tabwireTraffic) {
  world.tabwireTraffic = true;
  const forward = (event: Event): void => send({ page: String((event as CustomEvent).detail) });
  addEventListener(FROM_HOOK, forward, { signal: relaying.signal });
  chrome.runtime.onMessage.addListener(onMessage);
  send();
  command("more");
}
