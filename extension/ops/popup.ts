// Answers the popup, which speaks for the person.

import type { Link } from "../link/link";
import { loadSettings, pairingOf, saveName } from "../link/settings";
import { controls, controlsLoaded, isShared, setControls, share } from "../policy/controls";
import { remembered } from "../policy/memory";
import { refuse, requests } from "../policy/permissions";
import { knownTab } from "../tab/tabs";
import { allWatches } from "../traffic/watches";
import type { PopupRequest, PopupState, PopupTab } from "../ui/messages";
import { reopenPrompts, waitingApprovals } from "./approvals";
import { enforceControls } from "./run";

export async function answerPopup(link: Link, request: PopupRequest): Promise<PopupState> {
  await Promise.all([remembered, controlsLoaded]);
  const problem = await carryOut(link, request);
  const [{ pairing, managed }, state] = await Promise.all([loadSettings(), link.check()]);
  const tabs = await listTabs(state.connected);
  return {
    ...state,
    ...controls,
    problem,
    address: pairing?.address ?? "",
    managed,
    tabs,
    requests: requests(),
    waiting: (await waitingApprovals()).length,
    watched: allWatches().map(({ site }) => site),
  };
}

/** Returns what is wrong with the request. */
async function carryOut(link: Link, request: PopupRequest): Promise<string | undefined> {
  switch (request.type) {
    case "pair": {
      const pairing = pairingOf(request.address, request.token);
      if (pairing) return link.pair(pairing);
      return "Enter the whole code. A token also needs its address on this machine, such as 127.0.0.1:7891.";
    }
    case "rename":
      return rename(link, request.name.trim().replace(/\s+/g, " "));
    case "start":
      await link.connect(true);
      break;
    case "set": {
      const { paused = controls.paused, sharedOnly = controls.sharedOnly } = request;
      await setControls({ paused, sharedOnly });
      break;
    }
    case "share":
      share(request.tabId, request.isShared ? (await chrome.tabs.get(request.tabId)).url : undefined);
      enforceControls();
      break;
    case "review":
      reopenPrompts();
      break;
    case "refuse":
      refuse(request.permission);
  }
  return undefined;
}

async function rename(link: Link, name: string): Promise<string | undefined> {
  const before = (await link.check()).detail;
  await saveName(name);
  await link.connect();
  const { connected, detail } = await link.check();
  if (!connected || detail === name) return undefined;
  await saveName(before);
  return `Another browser is called “${name}”.`;
}

async function listTabs(isLinked: boolean): Promise<PopupTab[]> {
  const [all, front] = await Promise.all([chrome.tabs.query({}), chrome.windows.getLastFocused()]);
  const tabs = all.map(({ id = 0, url = "", title, active, windowId }) => ({
    id,
    title: title || url,
    who: isLinked ? knownTab(id)?.lease.who : undefined,
    isShared: isShared(id, url),
    isCurrent: active && windowId === front.id && /^https?:/.test(url),
  }));
  return tabs.filter((tab) => tab.who || (controls.sharedOnly && (tab.isShared || tab.isCurrent)));
}
