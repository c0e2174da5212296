// The page runtime. The background injects it into a frame when an agent first needs that frame.

import "./dom/members";
import { failureOf } from "../base/failure";
import type { Failure } from "../base/wire.gen";
import { noteMessages, takeMessages } from "./dom/messages";
import { mutations, watchRootOf } from "./dom/mutations";
import { takeSecrets } from "./dom/secrets";
import { followFocus } from "./input/focus";
import { pause, steadyClock } from "./input/pending";
import { hearPrompts } from "./input/prompts";
import { lastAim } from "./input/take";
import { type Methods, methods } from "./methods";
import { record } from "./record";
import { hearListeners } from "./snapshot/clickable";
import { counter } from "./snapshot/refs";

const MESSAGE_MS = 80;
/** Of keys in quick succession, the first is news enough. */
const INPUT_MS = 50;
/** Input this soon after an action has aimed is that action's. */
const AIMED_MS = 100;

export interface Question {
  id: number;
  method: keyof Methods;
  args: unknown[];
  nextRef: number;
}

/** One without an id asks for a timer, or else says that the frame has changed. */
export interface Answer {
  id?: number;
  timer?: { id: number; ms: number };
  result?: unknown;
  failure?: Failure;
  secrets?: string[];
  messages?: string[];
  /** The browser's print dialog has opened or closed. */
  isPrinting?: boolean;
  /** When a button or a key really went down. */
  inputAt?: number;
  nextRef: number;
}

async function answer({ id, method, args, nextRef }: Question): Promise<Answer> {
  counter.next = Math.max(counter.next, nextRef);
  listen();
  try {
    const result = await (methods[method] as (...args: unknown[]) => unknown)(...args);
    return { id, result, nextRef: counter.next };
  } catch (error) {
    return { id, failure: failureOf(error), nextRef: counter.next };
  }
}

function serve(port: chrome.runtime.Port): void {
  let isOpen = true;
  const send = (message: Answer): void => {
    if (isOpen)
      port.postMessage({
        ...message,
        secrets: takeSecrets(),
        messages: message.messages ?? (message.id ? takeMessages() : undefined),
      });
  };
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    isOpen = false;
  });
  const timers = new Map<number, () => void>();
  let lastTimer = 0;
  steadyClock.after = (ms, callback) => {
    timers.set(++lastTimer, callback);
    send({ timer: { id: lastTimer, ms }, nextRef: counter.next });
  };
  port.onMessage.addListener((message: Question | { timer: number }) => {
    if ("method" in message) return void answer(message).then(send);
    timers.get(message.timer)?.();
    timers.delete(message.timer);
  });
  if (window !== top) mutations.onFirst = () => send({ nextRef: counter.next });
  // A toast takes a moment to be drawn.
  mutations.onBatch = (batch) => {
    if (isOpen && noteMessages(batch)) void pause(MESSAGE_MS).then(tellMessages);
  };
  const tellMessages = (): void => {
    const messages = takeMessages();
    if (messages.length > 0) send({ messages, nextRef: counter.next });
  };
  onPrint = (isPrinting) => send({ isPrinting, nextRef: counter.next });
  let lastInput = 0;
  onInput = () => {
    if (Date.now() - lastInput < INPUT_MS || performance.now() - lastAim.at < AIMED_MS) return;
    lastInput = Date.now();
    send({ inputAt: lastInput, nextRef: counter.next });
  };
  watchRootOf(document);
}

let onPrint = (_: boolean): void => {};
let onInput = (): void => {};
let root: Element | undefined;

/** document.open drops every listener, and comes with a new root. */
function listen(): void {
  if (root === document.documentElement) return;
  root = document.documentElement;
  hearListeners();
  hearPrompts();
  followFocus();
  for (const type of ["pointerdown", "keydown", "drop"])
    addEventListener(type, ({ isTrusted }) => isTrusted && onInput(), true);
  addEventListener("beforeprint", () => onPrint(true));
  addEventListener("afterprint", () => onPrint(false));
}

// A second injection finds the first, with its refs. One from before the extension reloaded is dead.
const world = globalThis as { tabwireIsLive?: () => boolean };
if (typeof world.tabwireIsLive !== "function" || !world.tabwireIsLive()) {
  const { runtime } = chrome;
  world.tabwireIsLive = () => runtime.id !== undefined;
  runtime.onConnect.addListener((port) => (port.name === "recorder" ? record(port) : serve(port)));
  listen();
}
