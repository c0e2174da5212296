// The pages that no agent may see or drive, whatever the daemon asks.

import { NeedsDecision, refusal } from "../base/failure";

export function isOpenToAgents(url: string): boolean {
  return /^(https?:|file:|blob:https?:|about:blank($|[#?]))/.test(url);
}

/** Whether a local file may be touched is the daemon's decision, which it gives by listing it. */
export function checkURL(url: string, files: string[]): void {
  if (!isOpenToAgents(url)) {
    throw refusal(
      "forbidden",
      "The tab shows one of the browser's own pages, which agents may not use.",
      "Open another tab with tab.create (tabs_create).",
    );
  }
  const file = url.replace(/[?#].*/, "");
  if (url.startsWith("file:") && !files.includes(file)) throw new NeedsDecision({ file });
}
