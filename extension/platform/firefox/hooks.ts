// Runs in the page's own world, from its first byte. Firefox tells an extension nothing of a page's
// console, dialogs, listeners or file choosers, so the functions behind those are wrapped.

import { clip, formatConsole } from "../../base/text";
import type { ConsoleMessage, Dialog, FileData } from "../../base/wire.gen";
import { receiveFiles } from "../files";
import { LISTENS, POINTER_EVENTS, WHO_LISTENS } from "../listens";
import { listenForPrompts, PROMPT_EVENTS } from "../prompts";
import { serialize } from "../serialize";
import { listenForTimers, TIMER_EVENTS } from "../timers";
import { hooked, wrap } from "../wrap";
import { type Announcement, fire, hear, NOTICE, type Notice, ORDER, type Order } from "./messages";
import { hookPointerCapture, hookThrottling } from "./standins";

const LEVELS: Record<string, ConsoleMessage["level"]> = {
  error: "error",
  warn: "warning",
  info: "info",
  log: "info",
  debug: "debug",
};
const MAX_TEXT = 4000;
const MAX_LISTENING = 20_000;
const HOOKED = Symbol.for("tabwire.hooks");

const { signal } = hooked;
const { stringify } = JSON;
let catchUntil = 0;
let answer: { accept?: boolean; text?: string } = {};
let chooser: HTMLInputElement | undefined;

function log(level: ConsoleMessage["level"], text: string, source?: string): void {
  fire(NOTICE, { console: { level, text: clip(text, MAX_TEXT), source, time: Date.now() } });
}

function show(value: unknown): string {
  try {
    return typeof value === "object" && !(value instanceof Error) ? stringify(serialize(value)) : String(value);
  } catch {
    return "[unreadable]";
  }
}

function sourceIn(error: unknown): string | undefined {
  return /@((?:https?|file):\S+:\d+:\d+)/.exec(error instanceof Error ? (error.stack ?? "") : "")?.[1];
}

function stackOf(error: unknown): string {
  const frames = (error instanceof Error ? (error.stack ?? "") : "")
    .split("\n")
    .filter((frame) => /@(https?|file):/.test(frame));
  return frames
    .slice(0, 10)
    .map((frame) => `\n    at ${frame.replace("@", " (")})`)
    .join("");
}

function hookConsole(): void {
  for (const [name, level] of Object.entries(LEVELS)) {
    wrap(console, name, (call, args) => {
      log(level, formatConsole(args.map(show), typeof args[0] === "string"), sourceIn(new Error()));
      return call();
    });
  }
  const onError = ({ message, filename, lineno, colno, error }: ErrorEvent): void =>
    log("error", `Uncaught ${message}${stackOf(error)}`, filename ? `${filename}:${lineno}:${colno}` : undefined);
  const onRejection = ({ reason }: PromiseRejectionEvent): void =>
    log("error", `Uncaught (in promise) ${show(reason)}${stackOf(reason)}`, sourceIn(reason));
  const onViolation = ({
    effectiveDirective,
    blockedURI,
    sourceFile,
    lineNumber,
    columnNumber,
  }: SecurityPolicyViolationEvent): void => {
    if (!sourceFile.includes("-extension"))
      log(
        "error",
        `The Content Security Policy's ${effectiveDirective} forbids ${blockedURI}.`,
        sourceFile ? `${sourceFile}:${lineNumber}:${columnNumber}` : undefined,
      );
  };
  addEventListener("securitypolicyviolation", onViolation, { signal });
  addEventListener("error", onError, { signal });
  addEventListener("unhandledrejection", onRejection, { signal });
}

function hookDialogs(): void {
  for (const type of ["alert", "confirm", "prompt"] as const) {
    wrap(window, type, (call, [message = "", preset]) => {
      const dialog: Dialog = { type, message: String(message), default: preset ? String(preset) : undefined };
      answer = {};
      // This returns once the relay has given the answer.
      fire(NOTICE, { dialog, nonce: "" });
      if (answer.accept === undefined) return call();
      return { alert: undefined, confirm: answer.accept, prompt: answer.accept ? (answer.text ?? "") : null }[type];
    });
  }
}

function hookListeners(): void {
  let untold: WeakRef<Element>[] = [];
  wrap(EventTarget.prototype, "addEventListener", (call, [type], self) => {
    if (self instanceof Element && POINTER_EVENTS.test(String(type)) && untold.length < MAX_LISTENING)
      untold.push(new WeakRef(self));
    return call();
  });
  const tell = (): void => {
    untold = untold.filter((kept) =>
      kept.deref()?.dispatchEvent(new Event(LISTENS, { composed: true, cancelable: true })),
    );
  };
  addEventListener(WHO_LISTENS, tell, { signal });
}

/** What a click on the element is about to do. True if that has been taken over. */
function intercept(element: unknown): boolean {
  if (element instanceof HTMLAnchorElement && element.hasAttribute("download"))
    fire(NOTICE, { expects: "download", url: element.href });
  else if (element instanceof HTMLAnchorElement && element.target === "_blank") {
    fire(NOTICE, { expects: "tab", url: element.href });
    const isBlocked = Date.now() <= catchUntil && !navigator.userActivation.isActive;
    if (isBlocked) fire(NOTICE, { blockedPopup: element.href });
    return isBlocked;
  }
  if (!(element instanceof HTMLInputElement) || element.type !== "file" || Date.now() > catchUntil) return false;
  chooser = element;
  fire(NOTICE, { chooser: { multiple: element.multiple || element.webkitdirectory } });
  return true;
}

function hookIntentions(): void {
  const onClick = (event: Event): void => {
    if (!event.defaultPrevented && event.composedPath().some(intercept)) event.preventDefault();
  };
  addEventListener("click", onClick, { signal });
  wrap(HTMLElement.prototype, "click", (call, _, self) => {
    const isUnheard = self instanceof HTMLInputElement || !(self as Element).isConnected;
    return isUnheard && intercept(self) ? undefined : call();
  });
  wrap(HTMLInputElement.prototype, "showPicker", (call, _, self) => (intercept(self) ? undefined : call()));
  wrap(window, "open", (call, [url = "about:blank", target]) => {
    const href = URL.parse(String(url), location.href)?.href ?? "";
    if (!/^_(self|top|parent)$/.test(String(target))) fire(NOTICE, { expects: "tab", url: href });
    const opened = call();
    if (!opened && Date.now() <= catchUntil) fire(NOTICE, { blockedPopup: href });
    return opened;
  });
  const leaving: Notice = window === top ? { expects: "navigation", url: location.href } : { request: "frame" };
  addEventListener("beforeunload", () => fire(NOTICE, leaving), { signal });
}

function hookRequests(): void {
  // The end is told a task later, by when the page has gone on to read the body. A hidden tab's timers would be late.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => fire(NOTICE, { request: "ended" });
  const ended = (): void => port2.postMessage(null);
  const awaited = (request: Announcement) => (call: () => unknown) => {
    fire(NOTICE, { request });
    return (call() as Promise<unknown>).finally(ended);
  };
  wrap(window, "fetch", awaited("began"));
  for (const name of ["text", "json", "blob", "bytes", "arrayBuffer", "formData"])
    wrap(Response.prototype, name, awaited("reading"));
  wrap(Navigator.prototype, "sendBeacon", (call) => {
    const isQueued = call();
    if (isQueued) fire(NOTICE, { request: "beacon" });
    return isQueued;
  });
  wrap(XMLHttpRequest.prototype, "send", (call, _, self) => {
    fire(NOTICE, { request: "began" });
    (self as XMLHttpRequest).addEventListener("loadend", ended, { once: true });
    return call();
  });
}

function choose(files: FileData[]): void {
  if (!chooser) return;
  receiveFiles.call(chooser, files);
  chooser = undefined;
}

function obey(order: Order): void {
  if ("catchUntil" in order) catchUntil = order.catchUntil;
  else if ("answer" in order) answer = order.answer;
  else if ("files" in order) choose(order.files);
  else hooked.abort();
}

if (!(HOOKED in window)) {
  Object.defineProperty(window, HOOKED, { configurable: true });
  signal.addEventListener("abort", () => Reflect.deleteProperty(window, HOOKED));
  hear(ORDER, obey, signal);
  hookConsole();
  hookDialogs();
  hookIntentions();
  hookListeners();
  hookRequests();
  hookThrottling();
  hookPointerCapture();
  listenForTimers(TIMER_EVENTS);
  listenForPrompts(PROMPT_EVENTS);
}
