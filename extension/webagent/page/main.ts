// Gives the page its globals. It runs in the page's own world, before its first script.

import { agent } from "./agent";
import { ai, chromeAI } from "./ai";
import { offerModelContext } from "./tools";

declare const VERSION_NAME: string;

/** A page's own variable of that name takes its place. */
function offer(name: string, value: unknown): void {
  if (!(name in window)) Object.defineProperty(window, name, { value, configurable: true, writable: true });
}

function announce(): void {
  for (const name of ["agent-ready", "harbor-provider-ready"])
    dispatchEvent(new CustomEvent(name, { detail: { providers: { harbor: true, chrome: chromeAI !== null } } }));
}

offer("ai", ai);
offer("agent", agent);
offer("harbor", { ai, agent, version: VERSION_NAME.replace(/ .*/, ""), chromeAiDetected: chromeAI !== null });
offerModelContext(navigator);
offerModelContext(document);
// Pages begin to listen as late as in their own handlers of DOMContentLoaded.
if (document.readyState === "loading") addEventListener("DOMContentLoaded", () => setTimeout(announce), { once: true });
else announce();
