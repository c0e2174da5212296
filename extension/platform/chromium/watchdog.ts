// Runs in an offscreen document, which outlives the worker. Connecting starts a worker that has ended.

const RETRY_MS = 200;

function hold(): void {
  chrome.runtime.connect({ name: "watchdog" }).onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    setTimeout(hold, RETRY_MS);
  });
}

hold();
