// What differs between browsers. The bundler points "#platform" at one browser's folder.

import type {
  ConsoleMessage,
  Dialog,
  Emulation,
  FileData,
  Key,
  NetworkRequest,
  PagePDFParams,
  Point,
  Route,
  TraceEvents,
  Traits,
  ViewportSetParams,
} from "../base/wire.gen";

export type Permission = NonNullable<Traits["permission"]> | "userScripts" | "credentials" | "searchTerms";

export interface Platform {
  /** Such as "Chromium 156". */
  product(): string;
  /** Sees to it that the background is started again if the browser ends it, or stops seeing to that. */
  keepRunning(isWanted: boolean): Promise<void>;
  /** Takes control of a tab. Throws DriverLost where the browser will not allow it. */
  attach(tabId: number, events: TabEvents): Promise<Driver>;
  /** Whether a tab tells the address that it is on its way to. */
  readonly showsPendingURL: boolean;
  /** Whether a screenshot has what was last drawn, so that a change is in it only after the next frame. */
  readonly capturesLastFrame: boolean;
  /** Whether the address bar takes XML, and shows the first suggestion in a row of its own. */
  readonly hasRichAddressBar: boolean;
  /** What cookies.getAll must be given to look in every partition. */
  readonly everyCookiePartition: object;
  /** Whether the person has yet to switch on the extension's access to file: URLs. */
  lacksFileAccess(): Promise<boolean>;
  /** Names the error of a navigation. One that was stopped, and did not fail, has ABORTED in its name. */
  navigationError(error: string): string;
  /** Connects to a browser that Tabwire started, through the daemon. Returns the receiver of its messages. */
  remoteControl?(send: (message: string) => void): (message: string) => void;
}

/** The browser has taken control of the tab away, or never gave it. The page runtime may still work. */
export class DriverLost extends Error {}

/** The person has yet to grant one of the extension's optional permissions. Nothing was done. */
export class NeedsPermission extends Error {
  constructor(readonly permission: Permission) {
    super(permission);
  }
}

export interface TabEvents {
  detached(byPerson: boolean): void;
  crashed(): void;
  /** Here and below, page is the address of the frame that it comes from, where that is known. */
  dialog(dialog: Dialog | undefined, page?: string): void;
  /** The page means to navigate, to send a frame elsewhere, to open a tab or to download. The browser's own events follow. */
  expects(what: "navigation" | "frame" | "tab" | "download", url: string): void;
  /** The tab's navigation has turned out to be a download, where the browser reports no end of it. */
  stays(url: string, error?: string): void;
  /** The browser let no scripted click open this address. */
  popupBlocked(url: string, frameId: number | undefined): void;
  fileChooser(chooser: FileChooser): void;
  console(message: ConsoleMessage, isAboutRequest: boolean, page?: string): void;
  /** holdsUp says that the page is likely to render something once the request ends. */
  requestBegan(key: string, request: Omit<NetworkRequest, "id">, holdsUp: boolean, page?: string): void;
  requestChanged(key: string, change: Partial<NetworkRequest>): void;
  /** The page has what it was waiting for, although the request may go on. */
  requestAnswered(key: string): void;
}

/** A request before it leaves or, for a "file", a response before it is saved. */
export interface Outgoing {
  /** As in requestBegan. */
  key: string;
  type: "page" | "frame" | "data" | "beacon" | "file";
  method: string;
  url: string;
  /** The address or origin of what has made it, where the browser tells. */
  from?: string;
  /** Undefined if there is none, and null if the browser does not show it. */
  body?: string | null;
  /** A service worker makes it, which may be for another tab. */
  isShared?: boolean;
}

/** True lets the request go on, and false fails it. */
export type Interceptor = (request: Outgoing) => boolean | Promise<boolean>;

/** Gives the route for a request of the top frame, whose page has that origin. A preflight does not use it up. */
export type Router = (request: {
  method: string;
  url: string;
  page: string;
  isPreflight: boolean;
}) => Route | undefined;

/** A child frame to run a script in. Its page runtime cancels an event that has the badge for its type. */
export interface ScriptFrame {
  id: number;
  url: string;
  badge: string;
}

export interface FileChooser {
  multiple: boolean;
  /** The frame that claims to have opened it, where the browser does not vouch for that. */
  frameId?: number;
  choose(files: FileData[]): Promise<void>;
}

export interface MouseStep extends Point {
  type: "move" | "down" | "up";
  button?: "left" | "right" | "middle";
  count?: number;
  modifiers?: number;
  /** How long to wait before the step. */
  afterMs?: number;
}

/** A part of the page, in CSS pixels from the document's corner. */
export interface Area extends Point {
  width: number;
  height: number;
}

export interface ShotOptions {
  format: "png" | "jpeg";
  quality: number;
  /** Default: the viewport, in device pixels. */
  area?: Area;
  /** Image pixels for each device pixel of the area. */
  shrink?: number;
}

/** Real input. */
export interface Input {
  /**
   * Complete input takes points of the top frame, inserts text, and carries draggable elements.
   * Other input works within one frame, and does neither.
   */
  readonly isComplete: boolean;
  mouse(steps: MouseStep[]): Promise<void>;
  /** Presses at from, passes via, and releases at the point that to gives once the drag has begun. */
  drag(from: Point, to: () => Promise<Point>, linger: () => Promise<void>, via?: Point[]): Promise<void>;
  keys(keys: Key[]): Promise<void>;
}

/** What only the browser can do to a tab. */
export interface Driver {
  /** Resolves once the page has been set up. A hung page never is. */
  readonly ready: Promise<void>;
  /** None where the browser gives an extension no real input. */
  inputFor(frameId: number): Input | undefined;
  /** For a moment, a file chooser is reported and not shown to the person. Input would overtake this, so await it. */
  catchFileChoosers(): Promise<void>;
  /** Resolves after the events for everything that the page has done so far. */
  flush(inFrames?: boolean): Promise<void>;
  /** Tells the page runtime which elements have pointer listeners. False if it knew them all. */
  pointOutListeners(inFrames: boolean): Promise<boolean>;
  /** False only if it is certain that the top frame has no listener for keys. */
  mayHearKeys?(): Promise<boolean>;
  answerDialog(accept: boolean, text: string | undefined): Promise<void>;
  /** check is given the origin that the script is about to run in, and throws to prevent it. */
  evaluate(
    expression: string,
    check: (origin: string) => Promise<void>,
    stopAfterMs: number,
    frame?: ScriptFrame,
  ): Promise<unknown>;
  /** Steps through history. False if there is no such entry. */
  traverse(step: number, check: (url: string) => void): Promise<boolean>;
  /** Base64. */
  screenshot(options: ShotOptions): Promise<string>;
  pdf(params: PagePDFParams): Promise<string>;
  setViewport(params: ViewportSetParams): Promise<void>;
  /** Puts all of it in force, but for the size, and ends all else. */
  emulate(emulation: Emulation): Promise<void>;
  /** Shows all of a page that is wider than its phone. */
  zoomOut?(): Promise<unknown>;
  /** Without a router, requests go their own way again. */
  route(router: Router | undefined, page: string): Promise<void>;
  startTrace(): Promise<void>;
  /** Also gives the addresses of the documents that it covers. */
  stopTrace(): Promise<TraceEvents & { urls: string[] }>;
  /** Resolves once the objects that were logged have been read. */
  consoleRead(): Promise<unknown>;
  responseBody(key: string): Promise<Pick<NetworkRequest, "responseBody" | "bodyNote">>;
  /** From now on, requests that can carry a change wait for the interceptor. */
  intercept(decide: Interceptor): Promise<void>;
  /** Fails the requests that wait. The browser would send them as their tab closes. */
  failHeld(): Promise<void>;
  /** Fails them too. */
  detach(): Promise<void>;
}

/** What differs inside a page. The bundler points "#quirks" at one browser's. */
export interface Quirks {
  readonly mousePointerId: number;
  /** Whether any blur event makes a field fire its change event. */
  readonly commitsOnBlur: boolean;
  /** Whether a sandboxed frame may take the focus only once its element has it. */
  readonly framesNeedFocus: boolean;
  /** Whether performance.eventCounts has an event as soon as it is dispatched. */
  readonly countsEventsAtOnce: boolean;
  /** Whether an edit scrolls to the caret only in the next frame. */
  readonly scrollsToCaretLate: boolean;
  closedRootOf(element: HTMLElement): ShadowRoot | null;
  /** Whether the page has set a pointer handler as a property, where an extension is shown that. */
  hasHandler(element: HTMLElement): boolean;
  /** One whose content the page can read. */
  newTransfer(): DataTransfer;
}
