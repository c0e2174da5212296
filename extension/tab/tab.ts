// One tab that an agent has touched: its driver, its frames, its logs, and what has happened in it.

import { platform } from "#platform";
import type { Held } from "../actions/consent";
import { type Refusal, refusal } from "../base/failure";
import { clip } from "../base/text";
import { Signal } from "../base/time";
import type { ConsoleMessage, Dialog, NetworkRequest } from "../base/wire.gen";
import { type Driver, DriverLost, type FileChooser, type TabEvents } from "../platform/platform";
import { pausedRefusal, setControls } from "../policy/controls";
import { memory, remember, type TabMemory } from "../policy/memory";
import type { Rights } from "../policy/rights";
import { Secrets } from "../policy/secrets";
import type { Frame } from "./frame";
import { Frames } from "./frames";
import { ConsoleLog, NetworkLog } from "./logs";

const IDLE_DETACH_MS = 120_000;
const REF_BLOCK = 100;
const MAX_NEWS = 5;

/** A line of news, and the addresses that it tells of. */
export interface Item {
  text: string;
  from: string[];
}

/** What has happened since the last reply. */
export class News {
  readonly since = Date.now();
  newTabs: { id: number; url: string }[] = [];
  expectedTabs = 0;
  downloadURLs: string[] = [];
  consoleErrors: Item[] = [];
  failedRequests: Item[] = [];
  blockedPopup: { url: string; frameId: number | undefined } | undefined;
  chooser: FileChooser | undefined;
  /** Why the top frame's last navigation failed. */
  failure: { url: string; error: string } | undefined;
  /** "document" if the top frame has a new one, "url" if only its address changed. */
  moved: "" | "url" | "document" = "";
}

export class Tab implements TabEvents {
  readonly frames: Frames;
  readonly messages = new ConsoleLog();
  readonly requests = new NetworkLog();
  readonly secrets = new Secrets();
  readonly signal = new Signal();
  readonly memory: TabMemory;
  news = new News();
  nextRef: number;
  driver: Driver | undefined;
  /** The agent that last worked here, until the tab goes idle. */
  who: string | undefined;
  /** Why there is no driver. */
  driverLoss = "";
  openDialog: Dialog | undefined;
  /** The address of the frame that shows the dialog. */
  dialogSite = "";
  /** A dialog that came of an approved action. */
  sanctioned: { dialog: Dialog | undefined; mayPay: boolean } | undefined;
  /** The frames that hold back what was not approved, and what one of them has held. */
  readonly watched = new Set<Frame>();
  held: Held | undefined;
  hasCrashed = false;
  /** A navigation of the top frame that the page has asked for, or that the browser has begun. */
  leaving: "" | "expected" | "begun" = "";
  headingFor = "";
  /** Ends the operation that is running. */
  interrupt: ((why: Refusal) => void) | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private pagesQueue: Promise<unknown> = Promise.resolve();
  private idle: ReturnType<typeof setTimeout> | undefined;
  private attachedAt = 0;
  private detachedAt = 0;

  constructor(
    readonly id: number,
    public url: string,
  ) {
    this.memory = memory.tabs[id] ??= { refsFrom: 1 };
    this.nextRef = this.memory.refsFrom;
    this.frames = new Frames(id, this);
  }

  /** Runs work after all earlier work on this tab. A page's own has a queue of its own, since an agent may be waiting for it. */
  enqueue<T>(work: () => Promise<T>, isForPage = false): Promise<T> {
    const queue = isForPage ? "pagesQueue" : "queue";
    const result = this[queue].then(() => {
      clearTimeout(this.idle);
      return work();
    });
    this[queue] = result.then(
      () => this.restartIdle(),
      () => this.restartIdle(),
    );
    return result;
  }

  private restartIdle(): void {
    clearTimeout(this.idle);
    // Without the debugger, an open dialog could not be answered.
    this.idle = setTimeout(
      () => void (this.openDialog || this.enqueue(() => this.letGo()).then(() => clearTimeout(this.idle))),
      IDLE_DETACH_MS,
    );
  }

  /** Takes control if the browser allows it. One try for each operation. */
  async attach(): Promise<void> {
    if (this.driver) return;
    try {
      this.attachedAt = Date.now();
      this.driver = await platform.attach(this.id, this);
      if (this.memory.viewport) void this.driver.setViewport(this.memory.viewport).catch(() => undefined);
    } catch (error) {
      if (!(error instanceof DriverLost)) throw error;
      this.driverLoss = error.message;
    }
  }

  letGo(): Promise<void> {
    this.who = undefined;
    return this.release("it was let go");
  }

  async release(why: string): Promise<void> {
    const { driver } = this;
    this.lose(why);
    await driver?.detach();
  }

  private lose(why: string): void {
    if (this.driver) this.detachedAt = Date.now();
    this.driver = this.openDialog = undefined;
    this.driverLoss = why;
    this.requests.awaited.clear();
    this.signal.notify();
  }

  refsUsed(next: number): void {
    this.nextRef = Math.max(this.nextRef, next);
    if (this.nextRef <= this.memory.refsFrom) return;
    this.memory.refsFrom = this.nextRef + REF_BLOCK;
    remember();
  }

  keep(): void {
    if (this.memory.keep) return;
    this.memory.keep = true;
    remember();
  }

  detached(byPerson: boolean): void {
    this.lose("the browser detached the debugger");
    if (!byPerson) return;
    setControls({ paused: true });
    this.interrupt?.(pausedRefusal());
  }

  crashed(): void {
    this.hasCrashed = true;
    this.frames.forget(0);
    // A tab that is being sent elsewhere needs its old page no longer. A new one has none yet.
    if (!this.leaving) this.interrupt?.(crashRefusal());
  }

  /** A frame without a site of its own counts as the tab's page. */
  private siteOf(page = ""): string {
    return /^(blob:)?https?:/.test(page) ? page : this.url;
  }

  dialog(dialog: Dialog | undefined, page?: string): void {
    this.openDialog = dialog && { ...dialog, message: clip(dialog.message, 1000) };
    this.dialogSite = this.siteOf(page);
    if (this.openDialog) this.interrupt?.(dialogRefusal(this.openDialog));
    this.signal.notify();
  }

  dialogFor(rights: Rights): Dialog | undefined {
    const dialog = this.openDialog;
    return dialog && !rights.reaches(this.dialogSite) ? { type: dialog.type, message: "(from a closed site)" } : dialog;
  }

  expects(what: "navigation" | "tab" | "download", url: string): void {
    if (what === "tab") this.news.expectedTabs++;
    else if (what === "download") this.news.downloadURLs.push(url);
    else if (/^(https?|file|about|blob):/.test(url)) this.leaving ||= "expected";
    this.signal.notify();
  }

  stays(url: string): void {
    this.leaving = "";
    this.news.failure = { url, error: "ABORTED" };
    this.signal.notify();
  }

  popupBlocked(url: string, frameId: number | undefined): void {
    if (this.interrupt) this.news.blockedPopup = { url, frameId };
  }

  fileChooser(chooser: FileChooser): void {
    this.news.chooser = chooser;
    this.signal.notify();
  }

  // Attaching replays a page's earlier messages. They are no news, and may be in the log already.
  console(message: ConsoleMessage, isAboutRequest: boolean, page?: string): void {
    if (message.time <= this.detachedAt) return;
    this.messages.add(message, this.siteOf(page));
    if (message.level !== "error" || isAboutRequest || message.time < this.attachedAt) return;
    addNews(
      this.news.consoleErrors,
      clip(message.text.split("\n")[0] ?? "", 200) + (message.source ? ` (${message.source})` : ""),
      this.siteOf(page),
    );
  }

  requestBegan(key: string, request: Omit<NetworkRequest, "id">, holdsUp: boolean, page?: string): void {
    this.requests.begin(key, request, holdsUp, this.siteOf(page));
  }

  requestChanged(key: string, change: Partial<NetworkRequest>): void {
    const { request, page = "" } = this.requests.change(key, change) ?? {};
    const failure = (change.status ?? 0) >= 400 ? change.status : change.error;
    if (!request || !failure || failure === "cancelled" || request.url.endsWith("/favicon.ico")) return;
    addNews(this.news.failedRequests, `${request.method} ${failure} ${clip(request.url, 200)}`, page, request.url);
  }

  requestAnswered(key: string): void {
    this.requests.awaited.delete(key);
    this.signal.notify();
  }
}

function addNews(list: Item[], text: string, ...from: string[]): void {
  if (list.length < MAX_NEWS && !list.some((item) => item.text === text)) list.push({ text, from });
}

export function dialogRefusal({ type, message }: Dialog): Refusal {
  const what =
    type === "beforeunload"
      ? "asks whether to leave it, as it may hold unsaved changes"
      : `shows a dialog (${type}): ${JSON.stringify(message)}`;
  return refusal("dialog_open", `The page ${what}.`, "Answer it with dialog.handle (handle_dialog).");
}

export function crashRefusal(): Refusal {
  return refusal("no_tab", "The tab has crashed.", 'Navigate to "reload" or to a URL, or close it.');
}
