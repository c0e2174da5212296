// The background worker. Listeners attach at once, since an event may be what started it.

import { platform } from "#platform";
import type { PopupRequest, PopupState } from "../ui/messages";
import { Link } from "./link";
import { cancelAll, handle } from "./ops";
import { answerPopup } from "./panel";
import { watchPopups } from "./popups";
import { watchTabs } from "./tabs";

const link = new Link({ request: (request, reply) => void handle(request, reply), dropped: cancelAll });

watchTabs((message) => link.send(message));
watchPopups((message) => link.send(message));

chrome.runtime.onMessage.addListener((request: PopupRequest, sender, respond: (state: PopupState) => void) => {
  // Content scripts can send messages too, and a page may have taken one over.
  if (!sender.url?.startsWith(chrome.runtime.getURL(""))) return false;
  void answerPopup(link, request).then(respond);
  return true;
});

// Each of these starts the worker, which then connects. The alarm is for when all else has failed.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => {});
void chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });
void platform.keepRunning();
void link.connect();
