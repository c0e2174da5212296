// Watches EventSource and WebSocket, whose messages the browser has split already.

import { wrap, wrapConstructor } from "../../platform/wrap";
import { record } from "./record";
import type { Recording } from "./recording";

const GOING_AWAY = 1001;

const recordings = new WeakMap<object, Recording>();
const { addEventListener: listen } = EventTarget.prototype;

function note(source: object, event: string, data: unknown): void {
  if (typeof data === "string") recordings.get(source)?.message({ event, data });
  else recordings.get(source)?.skip("binary");
}

function onEvent(this: EventSource, event: Event): void {
  if (event instanceof MessageEvent) note(this, event.type, event.data);
}

export function hookEventSource(): void {
  wrapConstructor<EventSource>("EventSource", (source) => {
    const start = (): Recording => record("eventsource", "GET", source.url);
    recordings.set(source, start());
    listen.call(source, "open", () => {
      if (recordings.get(source)?.isOver) recordings.set(source, start());
      recordings.get(source)?.answered(200, { "content-type": "text/event-stream" });
    });
    listen.call(source, "message", onEvent);
    listen.call(source, "error", function (this: EventSource, event) {
      const recording = recordings.get(source);
      // It tries again after the server has ended the reply.
      const hasEnded = recording?.head.status && source.readyState === source.CONNECTING;
      if (event instanceof MessageEvent) onEvent.call(this, event);
      else recording?.end(hasEnded ? "complete" : "error");
    });
  });
  // There is no way to hear events of every name, so those that the page listens for are heard.
  wrap(EventSource.prototype, "addEventListener", (call, [type], self) => {
    if (recordings.has(self as object) && type !== "error") listen.call(self, String(type), onEvent);
    return call();
  });
  wrap(EventSource.prototype, "close", (call, _, self) => {
    recordings.get(self as object)?.end("abort");
    return call();
  });
}

export function hookWebSocket(): void {
  wrapConstructor<WebSocket>("WebSocket", (socket) => {
    const recording = record("websocket", "GET", socket.url);
    recordings.set(socket, recording);
    socket.addEventListener("open", () => recording.answered(101, {}));
    socket.addEventListener("message", ({ data }) => note(socket, "received", data));
    socket.addEventListener("close", ({ wasClean, code }) =>
      recording.end(wasClean && code !== GOING_AWAY ? "complete" : "error", `closed with code ${code}`),
    );
  });
  wrap(WebSocket.prototype, "send", (call, [data], self) => {
    const result = call();
    if ((self as WebSocket).readyState === WebSocket.OPEN) note(self as object, "sent", data);
    return result;
  });
}
