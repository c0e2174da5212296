// Which tabs have opened a WebSocket. What is sent on one cannot be held, and may be older than the tab's driver.

import { memory, remember } from "../policy/memory";

export function watchSockets(): void {
  const note = (tabId: number, hasSocket: boolean): undefined => {
    if (tabId < 0 || tabId in memory.sockets === hasSocket) return;
    if (hasSocket) memory.sockets[tabId] = true;
    else delete memory.sockets[tabId];
    remember();
  };
  chrome.webRequest.onBeforeRequest.addListener(({ tabId }) => note(tabId, true), { urls: ["ws://*/*", "wss://*/*"] });
  // A page can come back from the browser's cache only without its sockets.
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => frameId === 0 && note(tabId, false));
  chrome.tabs.onRemoved.addListener((tabId) => note(tabId, false));
}

export function hasSocket(tabId: number): boolean {
  return tabId in memory.sockets;
}
