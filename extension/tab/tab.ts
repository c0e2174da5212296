// One tab that an agent has touched: its lease, its frames, its logs, and what has happened in it.

import { type Refusal, refusal } from "../base/failure";
import type { Cause, Risk } from "../base/intent";
import { clip } from "../base/text";
import { Mutex, Signal } from "../base/time";
import type { ConsoleMessage, Dialog, NetworkRequest } from "../base/wire.gen";
import type { Driver, FileChooser, TabEvents } from "../platform/platform";
import { pausedRefusal, setControls } from "../policy/controls";
import { memory, remember, type TabMemory } from "../policy/memory";
import type { Rights } from "../policy/rights";
import { noteSecrets } from "../policy/secrets";
import type { Deadline } from "./deadline";
import type { Frame } from "./frame";
import { Frames } from "./frames";
import { Guard } from "./guard";
import { Lease } from "./lease";
import { ConsoleLog, NetworkLog } from "./logs";

const REF_BLOCK = 100;
const MAX_ITEMS = 5;

/** What an action may set off without a further question, and the frames that hold back downloads. */
export interface Permit {
  /** The action has been approved, and so is a download that comes of it. */
  isSanctioned: boolean;
  watched: Set<Frame>;
  cause?: Cause;
  approved?: Risk["kind"];
}

/** A line for the next reply, and the addresses that it tells of. */
export interface Item {
  text: string;
  from: string[];
  request?: NetworkRequest;
}

/** What has happened since the last reply. */
export class Effects {
  readonly since = Date.now();
  newTabs: { id: number; url: string }[] = [];
  expectedTabs = 0;
  downloads: { url: string }[] = [];
  consoleErrors: Item[] = [];
  failedRequests: Item[] = [];
  blockedPopup: { url: string; frameId: number | undefined } | undefined;
  chooser: FileChooser | undefined;
  /** Why the top frame's last navigation failed. */
  failure: { url: string; error: string } | undefined;
  /** "document" if the top frame has a new one, "url" if only its address changed. */
  moved: "" | "url" | "document" = "";
  /** The new addresses of the child frames that an agent had seen. */
  frames = new Map<number, string>();
  expectsFrame = false;
  messages: Item[] = [];
  notes: string[] = [];

  get isEmpty(): boolean {
    const lists = [this.newTabs, this.downloads, this.consoleErrors, this.failedRequests, this.messages, this.notes];
    return !this.moved && this.frames.size === 0 && lists.every(({ length }) => length === 0);
  }
}

export class Tab implements TabEvents {
  readonly frames: Frames;
  readonly messages = new ConsoleLog();
  readonly requests = new NetworkLog();
  readonly signal = new Signal();
  readonly memory: TabMemory;
  readonly lease = new Lease(this);
  readonly guard = new Guard(this);
  /** Operations take turns. A page's own have a queue of their own, since an agent may be waiting for one. */
  readonly turns = new Mutex();
  readonly pagesTurns = new Mutex();
  /** The operations whose turn it is. */
  readonly running = new Set<Deadline>();
  effects = new Effects();
  nextRef: number;
  openDialog: Dialog | undefined;
  /** The address of the frame that shows the dialog. */
  dialogSite = "";
  /** What the action that opened the dialog was permitted, and where it is watched. The answer goes on with that. */
  interrupted: { dialog: Dialog | undefined; permit: Permit } | undefined;
  hasCrashed = false;
  /** A navigation of the top frame that the page has asked for, or that the browser has begun. */
  leaving: "" | "expected" | "begun" = "";
  /** Where the last few navigations were heading, the latest first. */
  destinations: string[] = [];

  constructor(
    readonly id: number,
    public url: string,
  ) {
    this.memory = memory.tabs[id] ??= { refsFrom: 1 };
    this.nextRef = this.memory.refsFrom;
    this.frames = new Frames(id, this);
  }

  get driver(): Driver | undefined {
    return this.lease.driver;
  }

  /** Ends the operations that are running. */
  interrupt(why: Refusal): void {
    for (const deadline of this.running) deadline.end(why);
  }

  sawSecrets(url: string, values: string[]): void {
    noteSecrets(this.id, url, values);
  }

  sawMessages(url: string, texts: string[]): void {
    const { messages } = this.effects;
    for (const text of this.lease.who ? texts : []) {
      // A count that goes up is one message.
      const earlier = messages.findIndex((item) => item.text.replace(/\d+/g, "") === text.replace(/\d+/g, ""));
      if (earlier >= 0 || messages.length === MAX_ITEMS) messages.splice(Math.max(earlier, 0), 1);
      messages.push({ text, from: [url] });
    }
  }

  sawInput(at: number): void {
    this.guard.sawHands(at);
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
    this.lease.lose("the browser detached the debugger");
    if (!byPerson) return;
    void setControls({ paused: true });
    this.interrupt(pausedRefusal());
    void this.lease.dispose(pausedRefusal(), { byPerson: true });
  }

  crashed(): void {
    this.hasCrashed = true;
    this.frames.forget(0);
    // A tab that is being sent elsewhere needs its old page no longer. A new one has none yet.
    if (!this.leaving) this.interrupt(crashRefusal());
  }

  /** A frame without a site of its own counts as the tab's page. */
  private siteOf(page = ""): string {
    return /^(blob:)?https?:/.test(page) ? page : this.url;
  }

  dialog(dialog: Dialog | undefined, page?: string): void {
    this.openDialog = dialog && { ...dialog, message: clip(dialog.message, 1000) };
    this.dialogSite = this.siteOf(page);
    if (this.openDialog) this.interrupt(dialogRefusal(this.openDialog));
    this.signal.notify();
  }

  dialogFor(rights: Rights): Dialog | undefined {
    const dialog = this.openDialog;
    return dialog && !rights.reaches(this.dialogSite) ? { type: dialog.type, message: "(from a closed site)" } : dialog;
  }

  expects(what: "navigation" | "frame" | "tab" | "download", url: string): void {
    if (what === "tab") this.effects.expectedTabs++;
    else if (what === "frame") this.effects.expectsFrame ||= url.startsWith("http");
    else if (what === "download") this.effects.downloads.push({ url });
    else if (/^(https?|file|about|blob):/.test(url)) this.leaving ||= "expected";
    this.signal.notify();
  }

  stays(url: string, error = "ABORTED"): void {
    this.leaving = "";
    this.effects.failure = { url, error };
    this.signal.notify();
  }

  popupBlocked(url: string, frameId: number | undefined): void {
    if (this.running.size > 0) this.effects.blockedPopup = { url, frameId };
  }

  fileChooser(chooser: FileChooser): void {
    this.effects.chooser = chooser;
    this.signal.notify();
  }

  // Attaching replays a page's earlier messages. They are not new, and may be in the log already.
  console(message: ConsoleMessage, isAboutRequest: boolean, page?: string): void {
    if (message.time <= this.lease.detachedAt) return;
    this.messages.add(message, this.siteOf(page));
    if (message.level !== "error" || isAboutRequest || message.time < this.lease.attachedAt) return;
    const text = clip(message.text.split("\n")[0] ?? "", 200) + (message.source ? ` (${message.source})` : "");
    addItem(this.effects.consoleErrors, { text, from: [this.siteOf(page)] });
  }

  requestBegan(key: string, request: Omit<NetworkRequest, "id">, holdsUp: boolean, page?: string): void {
    this.guard.expect(key, request.method);
    this.requests.begin(key, request, holdsUp, this.siteOf(page));
  }

  requestChanged(key: string, change: Partial<NetworkRequest>): void {
    if (change.error || change.status) this.guard.ended(key, !change.status);
    const { request, page = "" } = this.requests.change(key, change) ?? {};
    const failure = (change.status ?? 0) >= 400 ? change.status : change.error;
    if (!request || !failure || failure === "cancelled" || request.url.endsWith("/favicon.ico")) return;
    const text = `${request.method} ${failure} ${clip(request.url, 200)}`;
    addItem(this.effects.failedRequests, { text, from: [page, request.url], request });
  }

  requestAnswered(key: string): void {
    this.requests.awaited.delete(key);
    this.signal.notify();
  }
}

function addItem(list: Item[], item: Item): void {
  if (list.length < MAX_ITEMS && !list.some(({ text }) => text === item.text)) list.push(item);
}

export function dialogRefusal({ type, message }: Dialog): Refusal {
  const what =
    type === "beforeunload"
      ? "asks whether to leave it, as it may hold unsaved changes"
      : `shows a dialog (${type}): ${JSON.stringify(message)}`;
  return refusal("dialog_open", `The page ${what}.`, "Answer it with dialog.handle (handle_dialog).");
}

export function printRefusal(): Refusal {
  const hint = "Only the person can close it: ask them with user.handoff (ask_user). Or navigate away.";
  return refusal("not_actionable", "The browser's print dialog is open, and blocks the tab.", hint);
}

export function crashRefusal(): Refusal {
  return refusal("no_tab", "The tab has crashed.", 'Navigate to "reload" or to a URL, or close it.');
}
