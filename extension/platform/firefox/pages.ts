// The background's end of the hooks in a tab's frames.

import { clip } from "../../base/text";
import { Signal } from "../../base/time";
import type { ConsoleMessage, Dialog, FileData } from "../../base/wire.gen";
import type { TabEvents } from "../platform";
import { bidi } from "./bidi";
import { type Announcement, type Notice, type Order, RELAY_PORT } from "./messages";

const CATCH_MS = 2500;
const UPLOAD_MS = 30_000;
const MAX_TEXT = 4000;
const DELIVERY_MS = 300;
const SCRIPTS = [
  { id: "relay", js: ["relay.js"], world: "ISOLATED" },
  { id: "hooks", js: ["hooks.js"], world: "MAIN" },
] as const;

type Port = chrome.runtime.Port;

const hookedTabs = new Map<number, Pages>();
let registering: Promise<unknown> = Promise.resolve();

/** Scripts that run before a page's own cannot be registered for one tab, so they are there only while any is driven. */
function registerAsNeeded(): Promise<unknown> {
  registering = registering.then(async () => {
    const ids = SCRIPTS.map(({ id }) => id);
    const isRegistered = (await chrome.scripting.getRegisteredContentScripts({ ids })).length > 0;
    if (isRegistered && hookedTabs.size === 0) await chrome.scripting.unregisterContentScripts({ ids });
    if (isRegistered || hookedTabs.size === 0) return;
    const everywhere = { matches: ["<all_urls>"], allFrames: true, matchOriginAsFallback: true };
    const early = { runAt: "document_start", persistAcrossSessions: false } as const;
    await chrome.scripting.registerContentScripts(
      SCRIPTS.map(({ js, ...script }) => ({ ...script, js: [...js], ...everywhere, ...early })),
    );
  });
  return registering;
}

const RESUME_MS = 2000;

export class Pages {
  /** How many requests pages have announced. */
  announced = 0;
  /** The address of the frame that has last opened a dialog. */
  lastAsker: string | undefined;
  private readonly ports = new Set<Port>();
  private readonly cached = new WeakSet<Port>();
  private readonly signal = new Signal();
  private readonly unanswered = new Map<Port, number>();
  private readonly awaited = new Map<Port, number>();
  private readonly answered = new Set<string>();
  private asking: { port: Port; nonce: string } | undefined;
  private blocked: string | undefined;
  private catchUntil = 0;
  private shownBy = 0;

  constructor(
    private readonly tabId: number,
    private readonly events: TabEvents,
  ) {}

  /** Resolves once the next page will be hooked. The current one is by the time that inner resolves. */
  async hook(): Promise<{ inner: Promise<unknown> }> {
    hookedTabs.set(this.tabId, this);
    await registerAsNeeded();
    const target = { tabId: this.tabId, allFrames: true };
    const injected = SCRIPTS.map(({ js, world }) =>
      chrome.scripting.executeScript({ target, files: [...js], world, injectImmediately: true }),
    );
    return { inner: Promise.allSettled(injected) };
  }

  unhook(): Promise<unknown> {
    this.answer({});
    if (hookedTabs.get(this.tabId) === this) hookedTabs.delete(this.tabId);
    for (const port of this.ports) port.disconnect();
    return registerAsNeeded();
  }

  adopt(port: Port): void {
    this.ports.add(port);
    port.onMessage.addListener((notice: Notice) => this.receive(port, notice));
    port.onDisconnect.addListener(() => {
      this.ports.delete(port);
      this.stopWaitingFor(port);
      if (this.asking?.port === port) this.answer({});
      this.signal.notify();
    });
  }

  /** Any frame can forge a notice, so each is cut to its shape and counts only for that frame. */
  private receive(port: Port, notice: Notice): void {
    const { events } = this;
    const frameId = port.sender?.frameId;
    if ("console" in notice) events.console(checkedMessage(notice.console), false, port.sender?.url);
    else if ("request" in notice) this.count(port, notice.request);
    else if ("expects" in notice) events.expects(notice.expects, String(notice.url));
    else if ("dialog" in notice) void this.ask(port, checkedDialog(notice.dialog), notice.nonce);
    else if ("resumed" in notice) this.blocked = this.blocked === notice.resumed ? undefined : this.blocked;
    else if ("isCached" in notice) this.noteCached(port, notice.isCached);
    else if ("blockedPopup" in notice) events.popupBlocked(String(notice.blockedPopup), frameId);
    else if ("chooser" in notice) {
      const choose = (files: FileData[]): Promise<void> => this.order(port, { files }, UPLOAD_MS);
      events.fileChooser({ multiple: notice.chooser.multiple === true, frameId, choose });
    } else this.unanswered.set(port, Math.max((this.unanswered.get(port) ?? 0) - 1, 0));
    this.signal.notify();
  }

  private noteCached(port: Port, isCached: boolean): void {
    if (isCached) this.cached.add(port);
    else this.cached.delete(port);
    this.stopWaitingFor(port);
  }

  private stopWaitingFor(port: Port): void {
    this.unanswered.delete(port);
    this.awaited.delete(port);
  }

  private count(port: Port, request: Announcement): void {
    if (request !== "ended" && request !== "reading") this.announced++;
    if (request === "frame") this.events.expects("frame", port.sender?.url ?? "");
    else if (request !== "beacon")
      this.awaited.set(port, Math.max((this.awaited.get(port) ?? 0) + (request === "ended" ? -1 : 1), 0));
  }

  /** Resolves once pages wait for no more requests than are open. They hear of an end later than the background does. */
  async caughtUp(open: () => number): Promise<void> {
    await this.signal.until(
      () => [...this.awaited.values()].reduce((sum, count) => sum + count, 0) <= open(),
      DELIVERY_MS,
    );
  }

  private async order(port: Port, order: Order, patience: number): Promise<void> {
    this.unanswered.set(port, (this.unanswered.get(port) ?? 0) + 1);
    port.postMessage(order);
    await this.signal.until(() => !this.unanswered.get(port), patience);
  }

  async catchFileChoosers(): Promise<void> {
    this.catchUntil = Date.now() + CATCH_MS;
    const { catchUntil } = this;
    const live = [...this.ports].filter((port) => !this.cached.has(port));
    await Promise.all(live.map((port) => this.order(port, { catchUntil }, DELIVERY_MS)));
  }

  /** A dialog is the person's if they are looking at the tab and no agent has just acted in it. */
  private async ask(port: Port, dialog: Dialog, nonce: string): Promise<void> {
    this.answer({});
    this.asking = { port, nonce };
    this.blocked = nonce;
    this.lastAsker = port.sender?.url;
    const isAgents = !bidi.isOpen && (Date.now() < this.catchUntil || !(await chrome.tabs.get(this.tabId)).active);
    if (isAgents) this.events.dialog(dialog, port.sender?.url);
    else this.answer({});
    if (bidi.isOpen) this.shownBy = Date.now() + 3 * DELIVERY_MS;
  }

  /** WebDriver reports a dialog a moment after the page has announced it, and that ends the operation. */
  async whenDialogShown(): Promise<void> {
    if (Date.now() < this.shownBy) await this.signal.until(() => this.shownBy === 0, this.shownBy - Date.now());
  }

  dialogShown(): void {
    this.shownBy = 0;
    this.signal.notify();
  }

  /** False if no dialog waits here. */
  answer(answer: { accept?: boolean; text?: string }): boolean {
    const { asking } = this;
    if (!asking) return false;
    this.asking = undefined;
    if (this.ports.has(asking.port)) asking.port.postMessage({ answer });
    this.answered.add(asking.nonce);
    this.signal.notify();
    if (!bidi.isOpen) this.events.dialog(undefined);
    return true;
  }

  /** The page runtime answers while a dialog still blocks the page's script, and would find that nothing has changed. */
  async whenResumed(): Promise<void> {
    const { blocked } = this;
    await this.signal.until(() => !blocked || this.blocked !== blocked, RESUME_MS);
  }

  /** Resolves when the request that blocks a dialog's page may end. */
  async whenAnswered(nonce: string): Promise<void> {
    await this.signal.until(() => this.asking?.nonce === nonce || this.answered.has(nonce), 10 * DELIVERY_MS);
    await this.signal.until(() => this.asking?.nonce !== nonce, 2 ** 30);
    this.answered.delete(nonce);
  }
}

function checkedMessage({ level, text, source }: ConsoleMessage): ConsoleMessage {
  return {
    level: ["error", "warning", "debug"].includes(level) ? level : "info",
    text: clip(String(text), MAX_TEXT),
    source: source ? clip(String(source).replace(/\s/g, ""), 300) : undefined,
    time: Date.now(),
  };
}

function checkedDialog({ type, message, default: preset }: Dialog): Dialog {
  const known = type === "confirm" || type === "prompt" ? type : "alert";
  return { type: known, message: String(message), default: preset ? clip(String(preset), MAX_TEXT) : undefined };
}

chrome.runtime.onConnect.addListener((port) => {
  if (port.name !== RELAY_PORT) return;
  const pages = hookedTabs.get(port.sender?.tab?.id ?? -1);
  if (pages) pages.adopt(port);
  else port.disconnect();
});

// The person has come to look, so they get the real dialog.
chrome.tabs.onActivated.addListener(({ tabId }) => void hookedTabs.get(tabId)?.answer({}));
