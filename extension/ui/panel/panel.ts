// The side panel, in which the person gives the agent tasks. Runs and their transcripts are in the daemon.

import { PANEL_KEY, PANEL_PORT } from "../messages";
import { showRequests } from "../shared/cards";
import { compose } from "../shared/composer";
import { onState } from "../shared/connection";
import { element, onPress, reporting } from "../shared/dom";
import { followEnd } from "../shared/transcript";
import { onSaving, openConversation, resume, send, showControls, stop } from "./conversation";
import { historyList, runningList } from "./history";
import { modelsLoaded } from "./models";
import { hasProviders, providers, serveProviders } from "./providers";
import { offerToSave, routines, serveRoutines } from "./routines";
import { serveTabs } from "./tabs";

const VIEWS = ["chat", "history", "routines", "settings"] as const;

const history = historyList(open);
const running = runningList(open);
const box = element("task");
const ready = Promise.all([modelsLoaded, serveTabs(showControls), restoreDraft()]);
let port: chrome.runtime.Port | undefined;

function showView(wanted: (typeof VIEWS)[number]): void {
  for (const view of VIEWS) {
    element(view).hidden = view !== wanted;
    document.getElementById(`show-${view}`)?.setAttribute("aria-pressed", String(view === wanted));
  }
  element("writing").hidden = wanted !== "chat";
  // A routine's requests are answered where it runs.
  element(wanted === "routines" ? wanted : "chat").append(element("requests"));
  if (wanted === "chat") box.focus();
}

async function open(conversation?: string): Promise<void> {
  showView("chat");
  await openConversation(conversation);
  await running.load();
}

async function restoreDraft(): Promise<void> {
  box.oninput = () => chrome.storage.session.set({ draft: box.value });
  const { draft = "" } = await chrome.storage.session.get<{ draft?: string }>("draft");
  box.value ||= draft;
}

async function join(): Promise<void> {
  await ready;
  await Promise.all([resume(), providers.load()]);
  if (!(await hasProviders()) && !element("transcript").hasChildNodes() && !element("chat").hidden)
    showView("settings");
}

/** While no panel is in sight, its agent's requests come up in a window. */
function announce(): void {
  port?.disconnect();
  port = document.hidden ? undefined : chrome.runtime.connect({ name: PANEL_PORT });
  port?.onDisconnect.addListener(announce);
}

onPress(element("new"), () => open());
for (const [view, list] of [
  ["history", history],
  ["routines", routines],
  ["settings", providers],
] as const)
  onPress(element(`show-${view}`), () => {
    showView(element(view).hidden ? view : "chat");
    if (!element(view).hidden && document.body.dataset.link !== "disconnected") void list.load();
  });
compose(send, () => stop());
serveProviders(() => showView("chat"));
serveRoutines();
onSaving((conversation) => {
  offerToSave(conversation);
  showView("routines");
  element("routine-name").focus();
});
followEnd();
showRequests(({ key }) => key === PANEL_KEY);
new MutationObserver((changes) => {
  if (!changes.some(({ addedNodes }) => addedNodes.length > 0)) return;
  if (element("chat").hidden && element("routines").hidden) showView("chat");
  element("requests").lastElementChild?.scrollIntoView(false);
}).observe(element("requests"), { childList: true });
onState((state, hasJoined) => {
  showControls();
  running.follow(state);
  if (!element("history").hidden || !state.connected) history.follow(state);
  if (!element("routines").hidden || !state.connected) routines.follow(state);
  if (!state.connected) providers.forget();
  if (hasJoined) void reporting(join());
});
document.addEventListener("visibilitychange", announce);
announce();
