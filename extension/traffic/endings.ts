// Tells a reply that the server ended from one that the browser broke off. When a page is left or
// stopped, Firefox closes the bodies that it is reading as if they were whole.

import { Signal } from "../base/time";

/** The browser's event can follow the page's report, or come this long before it. */
const LAG_MS = 250;
const RECENT_MS = 2000;
const FIREFOX_ERROR = "NS_";

const running = new Map<string, string>();
const ended = new Signal();
let recent: { request: string; time: number; isStopped: boolean }[] = [];

export function noteStart(id: string, tabId: number, url: string): void {
  if (!running.has(id)) running.set(id, `${tabId} ${url}`);
}

export function noteEnd(id: string, error?: string): void {
  const [request, time] = [running.get(id), Date.now()];
  if (!request) return;
  running.delete(id);
  recent = recent.filter((old) => time - old.time < RECENT_MS);
  recent.push({ request, time, isStopped: error?.startsWith(FIREFOX_ERROR) === true });
  ended.notify();
}

export async function wasBrokenOff(tabId: number, url: string): Promise<boolean> {
  const request = `${tabId} ${url}`;
  const endings = (): typeof recent =>
    recent.filter((one) => one.request === request && Date.now() - one.time < RECENT_MS);
  await ended.until(() => ![...running.values()].includes(request), LAG_MS);
  return endings().at(-1)?.isStopped === true;
}
