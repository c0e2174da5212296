// Carries messages between the hooks in a page and the background, which lets go of tabs that no agent drives.

import { DIALOG_PATH, fire, hear, NOTICE, type Notice, ORDER, type Order, RELAY_PORT } from "./messages";

function relay(onEnd: () => void): void {
  const port = chrome.runtime.connect({ name: RELAY_PORT });
  const open = new AbortController();
  hear<Notice>(NOTICE, (notice) => ("dialog" in notice ? ask(port, notice) : port.postMessage(notice)), open.signal);
  for (const type of ["pagehide", "pageshow"] as const) {
    const tell = ({ isTrusted, persisted }: PageTransitionEvent): void => {
      if (isTrusted && persisted) port.postMessage({ isCached: type === "pagehide" });
    };
    addEventListener(type, tell, { capture: true, signal: open.signal });
  }
  port.onMessage.addListener((order: Order) => {
    fire(ORDER, order);
    if ("files" in order || "catchUntil" in order) port.postMessage({ done: true });
  });
  port.onDisconnect.addListener(() => {
    open.abort();
    fire(ORDER, { unhook: true });
    onEnd();
  });
}

/**
 * A dialog blocks its page until it is answered, and so does a synchronous request. The background
 * holds this one, and cancels it after it has sent the answer, which Firefox delivers meanwhile.
 */
function ask(port: chrome.runtime.Port, notice: Notice): void {
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("-");
  port.postMessage({ ...notice, nonce });
  try {
    const request = new XMLHttpRequest();
    request.open("HEAD", new URL(DIALOG_PATH + nonce, document.baseURI), false);
    request.send();
  } catch {
    // That is how a cancelled request ends.
  }
  port.postMessage({ resumed: nonce });
}

const world = globalThis as { tabwireRelays?: boolean };
if (!world.tabwireRelays) {
  world.tabwireRelays = true;
  relay(() => {
    world.tabwireRelays = false;
  });
}
