// Shows what a page has answered in the address bar, as text.

import type { Shown } from "../webagent/messages";
import { element, onPress, reporting, setText } from "./shared/dom";

void chrome.storage.session.get<{ shown?: Shown }>("shown").then(({ shown }) => {
  const { site = "", text = "", isCopied } = shown ?? {};
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => setText("copy", "Copied"));
  setText("site", site);
  setText("text", text);
  onPress(element("copy"), copy);
  if (isCopied) void reporting(copy());
});
// The keyboard must be able to scroll it.
element("text").tabIndex = 0;
addEventListener("keydown", ({ key }) => key === "Escape" && close());
