// Holds requests in blocking webRequest listeners, for whose promises Firefox waits.

import type { Interceptor, Outgoing } from "../platform";
import { postedText } from "../requests";

const MAX_BODY = 4 << 20;
const TYPES: Record<string, Outgoing["type"]> = {
  main_frame: "page",
  sub_frame: "frame",
  xmlhttprequest: "data",
  other: "data",
  beacon: "beacon",
  ping: "beacon",
};
const NO_TAB = -1;

export type Verdict = { cancel: boolean } | Promise<{ cancel: boolean }> | undefined;
type Details = chrome.webRequest.OnBeforeRequestDetails & { originUrl?: string };

/** The tab's own listeners ask it, so that a request is logged and held in one step. */
export class Interception {
  private decide: Interceptor | undefined;
  private readonly held = new Set<(goesOn: boolean) => void>();

  get isOn(): boolean {
    return this.decide !== undefined;
  }

  start(decide: Interceptor): void {
    this.decide = decide;
    const filter = { urls: ["http://*/*", "https://*/*"], tabId: NO_TAB };
    chrome.webRequest.onBeforeRequest.addListener(this.onShared as () => undefined, filter, [
      "blocking",
      "requestBody",
    ]);
  }

  stop(): void {
    this.failHeld();
    chrome.webRequest.onBeforeRequest.removeListener(this.onShared as () => undefined);
  }

  /** False if there were none. */
  failHeld(): boolean {
    for (const settle of this.held) settle(false);
    return this.held.size > 0;
  }

  ofRequest({ requestId: key, type, method, url, originUrl: from, requestBody, tabId }: Details): Verdict {
    const kind = TYPES[type];
    if (!kind || !this.decide) return undefined;
    const body = requestBody ? (postedText(requestBody, MAX_BODY) ?? null) : undefined;
    return this.of({ key, type: kind, method, url, from, body, isShared: tabId === NO_TAB });
  }

  of(request: Outgoing): Verdict {
    const goesOn = this.decide?.(request) ?? true;
    if (typeof goesOn === "boolean") return goesOn ? undefined : { cancel: true };
    const { promise, resolve } = Promise.withResolvers<boolean>();
    this.held.add(resolve);
    goesOn.then(resolve, () => resolve(false));
    return promise.then((isAllowed) => {
      this.held.delete(resolve);
      return { cancel: !isAllowed };
    });
  }

  private readonly onShared = (details: Details): Verdict =>
    details.originUrl?.startsWith("http") ? this.ofRequest(details) : undefined;
}
