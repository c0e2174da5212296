// Runs in a watched page's own world, from its first byte.

import { hooked } from "../../platform/wrap";
import { TO_HOOK } from "../messages";
import { hookFetch } from "./fetch";
import { sender } from "./record";
import { hookEventSource, hookWebSocket } from "./sockets";
import { hookXHR } from "./xhr";

const HOOKED = Symbol.for("tabwire.traffic");

function obey(event: Event): void {
  if ((event as CustomEvent).detail === "stop") hooked.abort();
  else sender.flush();
}

if (!(HOOKED in window)) {
  const { signal } = hooked;
  Object.defineProperty(window, HOOKED, { configurable: true });
  signal.addEventListener("abort", () => Reflect.deleteProperty(window, HOOKED));
  for (const type of [TO_HOOK, "pagehide"]) addEventListener(type, obey, { signal });
  hookFetch();
  hookXHR();
  hookEventSource();
  hookWebSocket();
}
