// Follows the person in one tab, and in those that it opens. It ends with the panel.

import { within } from "../../base/time";
import type { HandStep } from "../../base/wire.gen";
import type { Recorded } from "../../page/record";

const MAX_STEPS = 200;
const FLUSH_MS = 1000;
/** The ways in which the person, and not a page, makes a tab go somewhere. */
const BY_HAND = /^(typed|auto_bookmark|generated|keyword|reload)$/;

export class Recorder {
  readonly steps: HandStep[] = [];
  private readonly tabs = new Map<number, string>();
  private readonly ports = new Map<string, chrome.runtime.Port>();

  constructor(private readonly onStep: () => void) {}

  async start(tabId: number, url: string): Promise<void> {
    this.tabs.set(tabId, url);
    this.steps.push({ command: "navigate", params: { url }, url, tabId });
    chrome.webNavigation.onCommitted.addListener(this.committed);
    chrome.webNavigation.onCreatedNavigationTarget.addListener(this.opened);
    const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
    await Promise.all(frames.map(({ frameId }) => this.enter(tabId, frameId)));
    if (this.ports.has(`${tabId} 0`)) return;
    await this.stop();
    throw new Error("The browser keeps extensions out of this page.");
  }

  /** Takes in what is still being typed. */
  async stop(): Promise<void> {
    chrome.webNavigation.onCommitted.removeListener(this.committed);
    chrome.webNavigation.onCreatedNavigationTarget.removeListener(this.opened);
    const flushed = [...this.ports.values()].map(async (port) => {
      const answered = new Promise((resolve) => port.onMessage.addListener((step) => step || resolve(null)));
      port.postMessage("flush");
      await within(FLUSH_MS, answered);
      port.disconnect();
    });
    await Promise.allSettled(flushed);
  }

  get isFull(): boolean {
    return this.steps.length > MAX_STEPS;
  }

  private readonly opened = ({
    sourceTabId,
    tabId,
    url,
  }: {
    sourceTabId: number;
    tabId: number;
    url: string;
  }): void => {
    if (this.tabs.has(sourceTabId)) this.tabs.set(tabId, url);
  };

  private readonly committed = (details: chrome.webNavigation.WebNavigationTransitionCallbackDetails): void => {
    const { tabId, frameId, url, transitionType, transitionQualifiers } = details;
    if (!this.tabs.has(tabId)) return;
    const isByHand =
      BY_HAND.test(transitionType) || transitionQualifiers.some((how) => /forward_back|from_address_bar/.test(how));
    if (frameId === 0) this.tabs.set(tabId, url);
    if (frameId === 0 && isByHand && /^https?:/.test(url)) this.add(tabId, { command: "navigate", params: { url } });
    void this.enter(tabId, frameId);
  };

  private async enter(tabId: number, frameId: number): Promise<void> {
    const injection = { target: { tabId, frameIds: [frameId] }, files: ["page.js"], injectImmediately: true };
    if (!(await chrome.scripting.executeScript(injection).catch(() => undefined))) return;
    const [key, port] = [`${tabId} ${frameId}`, chrome.tabs.connect(tabId, { frameId, name: "recorder" })];
    this.ports.get(key)?.disconnect();
    this.ports.set(key, port);
    port.onMessage.addListener((step: Recorded | null) => step && this.add(tabId, step));
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      if (this.ports.get(key) === port) this.ports.delete(key);
    });
  }

  private add(tabId: number, { isDouble, ...step }: Recorded): void {
    if (isDouble) this.steps.splice(-2);
    this.steps.push({ ...step, tabId, url: this.tabs.get(tabId) ?? "" });
    this.onStep();
  }
}
