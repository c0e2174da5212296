// The background worker. Listeners attach at once, since an event may be what started it.

import { platform } from "#platform";
import type { PopupRequest, PopupState } from "../ui/messages";
import { Link } from "./link";
import { memory, remember, remembered } from "./memory";
import { cancelAll, handle } from "./ops";
import { watchPopups } from "./popups";
import { loadSettings, loopbackAddress, savePairing } from "./settings";
import { knownTabs, watchTabs } from "./tabs";

const link = new Link({ request: (request, reply) => void handle(request, reply), dropped: cancelAll });

watchTabs((message) => link.send(message));
watchPopups((message) => link.send(message));

chrome.runtime.onMessage.addListener((request: PopupRequest, sender, respond: (state: PopupState) => void) => {
  // Content scripts can send messages too, and a page may have taken one over.
  if (!sender.url?.startsWith(chrome.runtime.getURL(""))) return false;
  void answerPopup(request).then(respond);
  return true;
});

async function answerPopup(request: PopupRequest): Promise<PopupState> {
  await remembered;
  let problem: string | undefined;
  if (request.type === "pair") {
    const address = loopbackAddress(request.address);
    if (address) await savePairing({ address, token: request.token.trim() }).then(() => link.connect());
    else problem = "Use the address that Tabwire printed, such as 127.0.0.1:7891. It must be on this machine.";
  } else if (request.type === "resume") {
    memory.stopped = false;
    remember();
  }
  const [{ address = "", token, managed }, state] = await Promise.all([loadSettings(), link.check()]);
  const controlled = knownTabs().filter((tab) => tab.driver).length;
  return { ...state, problem, address, hasToken: Boolean(token), managed, stopped: memory.stopped, controlled };
}

// Each of these starts the worker, which then connects. The alarm is for when all else has failed.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => {});
void chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });
void platform.keepRunning();
void link.connect();
