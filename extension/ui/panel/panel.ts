// The side panel, in which the person gives the agent tasks. Runs and their transcripts are in the daemon.

import { showRequests } from "../cards";
import { element, onEnter, reporting, showLink } from "../dom";
import { PANEL_KEY, type PopupRequest, type PopupState } from "../messages";
import { openConversation, resume, send, stop } from "./conversation";
import { showHistory } from "./history";
import { chosenModel, loadProviders, saveProvider } from "./providers";

const CHECK_MS = 1000;
const VIEWS = ["chat", "history", "settings"] as const;

let wasConnected = false;

function showView(wanted: (typeof VIEWS)[number]): void {
  for (const view of VIEWS) {
    element(view).hidden = view !== wanted;
    document.getElementById(`show-${view}`)?.setAttribute("aria-pressed", String(view === wanted));
  }
  element("composer").hidden = wanted !== "chat";
  if (wanted === "chat") element("task").focus();
}

function open(conversation?: string): void {
  showView("chat");
  reporting(openConversation(conversation));
}

async function checkLink(type: "status" | "connect"): Promise<void> {
  const state = await chrome.runtime.sendMessage<PopupRequest, PopupState>({ type });
  const hasJoined = state.connected && !wasConnected;
  wasConnected = state.connected;
  showLink(state);
  element("send").disabled = !state.connected;
  if (hasJoined) reporting(Promise.all([resume(), loadProviders().then((count) => count || showView("settings"))]));
}

element("new").onclick = () => open();
element("show-history").onclick = () => {
  showView(element("history").hidden ? "history" : "chat");
  reporting(showHistory(open));
};
element("show-settings").onclick = () => {
  showView(element("settings").hidden ? "settings" : "chat");
  reporting(loadProviders());
};
element("stop").onclick = () => reporting(stop());
onEnter(element("task"), element("send"));
element("composer").onsubmit = (event) => {
  event.preventDefault();
  reporting(send(chosenModel()));
};
element("provider").onsubmit = (event) => {
  event.preventDefault();
  reporting(saveProvider().then((isWorking) => isWorking && showView("chat")));
};

chrome.runtime.onMessage.addListener((message: unknown, _, respond: (isInSight: true) => void): undefined => {
  if (message !== PANEL_KEY || document.hidden) return;
  showView("chat");
  respond(true);
});
showRequests(({ key }) => key === PANEL_KEY);
new MutationObserver(() => element("requests").lastElementChild?.scrollIntoView(false)).observe(element("requests"), {
  childList: true,
});
setInterval(() => document.hidden || void checkLink("status"), CHECK_MS);
void checkLink("connect");
element("task").focus();
