// The window in which the person talks to their model about a site.

import type { RunEvent } from "../base/wire.gen";
import { CHAT_PORT, type Reply } from "../webagent/messages";
import { element, onEnter, setText } from "./dom";
import { RunView } from "./panel/transcript";

const {
  doc,
  site = "",
  greeting,
  theme = "",
  accentColor = "",
} = Object.fromEntries(new URLSearchParams(location.search));
const port = chrome.runtime.connect({ name: CHAT_PORT + doc });
const view = new RunView();

function showBusy(isBusy: boolean): void {
  element("send").hidden = isBusy;
  element("stop").hidden = !isBusy;
}

setText("site", site);
element("transcript").append(view.root);
if (greeting) view.add({ type: "final", output: greeting, runId: "", seq: 0 });
if (theme === "light" || theme === "dark") document.documentElement.style.colorScheme = theme;
if (/^#?\w+$/.test(accentColor) && CSS.supports("color", accentColor))
  document.documentElement.style.setProperty("--accent", accentColor);

port.onMessage.addListener(({ event, error }: Reply) => {
  const news = event as RunEvent | undefined;
  if (news) view.add(news);
  if (news?.type === "error" || error) setText("problem", (news?.error ?? error)?.message ?? "");
  showBusy(news !== undefined);
  element("chat").scrollTop = element("chat").scrollHeight;
});
element("composer").onsubmit = (event) => {
  event.preventDefault();
  port.postMessage({ text: element("task").value });
  element("task").value = element("problem").textContent = "";
  showBusy(true);
};
element("stop").onclick = () => port.postMessage({});
onEnter(element("task"), element("send"));
element("task").focus();
