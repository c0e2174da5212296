import type { Permission } from "../platform/platform";
import { element, make, setRows, setText, showLink } from "./dom";
import type { PopupRequest, PopupState, PopupTab } from "./messages";
import { openPanel } from "./open-panel";

const REFRESH_MS = 1000;
const PURPOSES: Record<Permission, string> = {
  bookmarks: "read and add bookmarks",
  cookies: "read and set cookies",
  downloads: "see, start and stop downloads",
  history: "read your browsing history",
  userScripts: "run scripts in pages that forbid them",
};

let lastAsked = 0;

async function ask(request: PopupRequest): Promise<void> {
  const asked = ++lastAsked;
  const state: PopupState = await chrome.runtime.sendMessage(request);
  if (request.type !== "status") setText("problem", state.problem ?? "");
  // An older answer would flip back a switch that has just been flipped.
  if (asked === lastAsked) show(state);
}

function show(state: PopupState): void {
  showLink(state);
  element("start").hidden = state.connected || !state.canStart;
  if (element("pairing").hidden) {
    element("address").value = state.address;
    element("token").value = "";
  }
  element("pairing").hidden = state.connected || state.managed;
  if (element("naming").hidden) element("name").value = state.detail;
  element("naming").hidden = !state.connected;
  element("paused").checked = state.paused;
  element("sharedOnly").checked = state.sharedOnly;
  element("panel").hidden = !state.connected;
  element("review").hidden = state.waiting === 0;
  setText("review", `Review ${state.waiting} waiting request${state.waiting === 1 ? "" : "s"}`);
  const hosts = state.watched.map((site) => new URL(site).host).join(", ");
  setText(
    "watched",
    hosts && `${state.paused ? "Not recording during the pause:" : "Recording the traffic of"} ${hosts}`,
  );
  element("idle").hidden = state.tabs.length > 0;
  setRows("tabs", [state.tabs, state.sharedOnly], () => state.tabs.map((tab) => tabRow(tab, state.sharedOnly)));
  setRows("requests", state.requests, () => state.requests.map(requestRow));
}

function tabRow({ id, title, who, isShared, isCurrent }: PopupTab, canShare: boolean): HTMLElement {
  const onclick = (): void => void chrome.tabs.update(id, { active: true });
  const about = who ? `Driven by ${who}` : isShared ? "Shared" : isCurrent ? "This tab" : "";
  const name = make("button", { id: `tab-${id}`, className: "tab", title, onclick }, title, make("small", {}, about));
  const action = isShared ? "Unshare" : "Share";
  const toggle = (): void => void ask({ type: "share", tabId: id, isShared: !isShared });
  const share = make(
    "button",
    { id: `share-${id}`, className: "plain", ariaLabel: `${action} ${title}`, onclick: toggle },
    action,
  );
  return make("li", {}, name, ...(canShare ? [share] : []));
}

function requestRow({ permission, isRefused }: PopupState["requests"][number]): HTMLElement {
  // The browser grants a permission only to the page that got the click.
  const grant = (): void =>
    void chrome.permissions.request({ permissions: [permission] }).then(() => ask({ type: "status" }));
  const refuse = (): void => void ask({ type: "refuse", permission });
  return make(
    "li",
    {},
    make("p", {}, `${isRefused ? "You have not let agents" : "An agent wants to"} ${PURPOSES[permission]}.`),
    make("button", { id: `allow-${permission}`, onclick: grant }, "Allow"),
    make("button", { className: "plain", hidden: isRefused, onclick: refuse }, "Don’t allow"),
  );
}

function onSubmit(id: string, request: () => PopupRequest): void {
  element(id).addEventListener("submit", (event) => {
    event.preventDefault();
    void ask(request());
  });
}

onSubmit("pairing", () => ({ type: "pair", address: element("address").value, token: element("token").value }));
onSubmit("naming", () => ({ type: "rename", name: element("name").value }));
element("start").addEventListener("click", () => void ask({ type: "start" }));
// The panel opens only within the click itself, so the window must be known before.
void chrome.windows.getCurrent().then(({ id = 0 }) => {
  element("panel").addEventListener("click", () => void openPanel(id).then(() => close()));
});
element("review").addEventListener("click", () => void ask({ type: "review" }));
for (const name of ["paused", "sharedOnly"])
  element(name).addEventListener("change", () => void ask({ type: "set", [name]: element(name).checked }));
document.body.classList.toggle("asking", location.hash === "#ask");
setInterval(() => void ask({ type: "status" }), REFRESH_MS);
void ask({ type: "status" });
