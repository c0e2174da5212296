// The page runtime. The background injects it into a frame when an agent first needs that frame.

import { failureOf } from "../failure";
import type { Failure } from "../wire.gen";
import { hearListeners } from "./clickable";
import { type Methods, methods } from "./methods";
import { mutations, watchRootOf } from "./mutations";
import { counter } from "./refs";
import { takeSecrets } from "./secrets";

export interface Question {
  id: number;
  method: keyof Methods;
  args: unknown[];
  nextRef: number;
}

/** One without an id says that the frame has changed. */
export interface Answer {
  id?: number;
  result?: unknown;
  failure?: Failure;
  secrets?: string[];
  nextRef: number;
}

async function answer({ id, method, args, nextRef }: Question): Promise<Answer> {
  counter.next = Math.max(counter.next, nextRef);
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
    if (isOpen) port.postMessage({ ...message, secrets: takeSecrets() });
  };
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    isOpen = false;
  });
  port.onMessage.addListener((question: Question) => void answer(question).then(send));
  if (window !== top) mutations.onFirst = () => send({ nextRef: counter.next });
  watchRootOf(document);
}

// A second injection finds the first, with its refs. One from before the extension reloaded is dead.
const world = globalThis as { tabwireIsLive?: () => boolean };
if (typeof world.tabwireIsLive !== "function" || !world.tabwireIsLive()) {
  const { runtime } = chrome;
  world.tabwireIsLive = () => runtime.id !== undefined;
  runtime.onConnect.addListener(serve);
  hearListeners();
}
