import type { PopupRequest, PopupState } from "./messages";

const REFRESH_MS = 1000;

function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

const address = element<HTMLInputElement>("address");
const token = element<HTMLInputElement>("token");

async function ask(request: PopupRequest): Promise<void> {
  const state: PopupState = await chrome.runtime.sendMessage(request);
  const tabs = state.controlled === 1 ? "1 tab" : `${state.controlled} tabs`;
  setText("status", state.connected ? "Connected" : "Disconnected");
  element("status").classList.toggle("connected", state.connected);
  setText(
    "detail",
    state.connected ? `Agents know this browser as “${state.detail}”, and control ${tabs}.` : state.detail,
  );
  element("stopped").hidden = !state.stopped;
  if (request.type === "pair") setText("problem", state.problem ?? "");
  if (element("pairing").hidden) address.value = state.address;
  element("pairing").hidden = state.managed;
  token.placeholder = state.hasToken ? "saved" : "";
}

// Writing the same text again would make a screen reader repeat it.
function setText(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

element("pairing").addEventListener("submit", (event) => {
  event.preventDefault();
  void ask({ type: "pair", address: address.value, token: token.value });
});
element("resume").addEventListener("click", () => void ask({ type: "resume" }));
setInterval(() => void ask({ type: "status" }), REFRESH_MS);
void ask({ type: "status" });
