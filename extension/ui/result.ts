// Shows what a page has answered in the address bar, as text.

import type { Shown } from "../webagent/messages";
import { element, reporting, setText } from "./dom";

void chrome.storage.session.get<{ shown?: Shown }>("shown").then(({ shown }) => {
  const { site = "", text = "", isCopied } = shown ?? {};
  const copy = (): void => reporting(navigator.clipboard.writeText(text).then(() => setText("copy", "Copied")));
  setText("site", site);
  setText("text", text);
  element("copy").onclick = copy;
  if (isCopied) copy();
});
addEventListener("keydown", ({ key }) => key === "Escape" && close());
