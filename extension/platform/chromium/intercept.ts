// Holds requests through the Fetch domain. Chromium sends a paused request when its debugger detaches, so each is
// failed before that, also one that an earlier worker has left behind.

import { fromBase64 } from "../../base/text";
import { within } from "../../base/time";
import type { Interceptor, Outgoing } from "../platform";
import { headersOf, isFile } from "../requests";
import { type Connection, type Events, isConnected } from "./cdp";

type Paused = Events["Fetch.requestPaused"];
interface Place {
  tabId: number;
  sessionId?: string;
  requestId: string;
}

const PATTERNS = [
  ...["Document", "XHR", "Fetch", "Ping", "Other"].map((resourceType) => ({ resourceType })),
  { resourceType: "Document", requestStage: "Response" },
];
/** A frame that is hung does not confirm. */
const ENABLE_MS = 500;
/** Most requests are decided sooner than this, and need no record. */
const RECORD_MS = 30;

const waiting = new Set<Place>();
let isRecorded = false;

function record(): void {
  if (waiting.size > 0 || isRecorded) void chrome.storage.session.set({ paused: [...waiting] });
  isRecorded = waiting.size > 0;
}

function answer({ requestId, ...target }: Place, goesOn: boolean): Promise<unknown> {
  const sent = goesOn
    ? chrome.debugger.sendCommand(target, "Fetch.continueRequest", { requestId })
    : chrome.debugger.sendCommand(target, "Fetch.failRequest", { requestId, errorReason: "Aborted" });
  // The page may have given it up.
  return sent.catch(() => undefined);
}

export const orphansFailed = chrome.storage.session
  .get<{ paused?: Place[] }>("paused")
  .then(({ paused = [] }) => Promise.all(paused.map((place) => answer(place, false))));

// An attachment outlives its worker, and goes on pausing the tab's requests.
chrome.debugger.onEvent.addListener(async ({ tabId = -1, sessionId }, name, event) => {
  if (name !== "Fetch.requestPaused" || isConnected(tabId)) return;
  const { requestId, request } = event as Paused;
  await Promise.all([orphansFailed, answer({ tabId, sessionId, requestId }, request.method === "GET")]);
  if (!isConnected(tabId)) await chrome.debugger.detach({ tabId }).catch(() => undefined);
});

export class Interception {
  private decide: Interceptor | undefined;
  /** The sessions of frames and of service workers, and whether each is a worker's. */
  private readonly sessions = new Map<string | undefined, boolean>([[undefined, false]]);

  constructor(
    private readonly cdp: Connection,
    private readonly isTop: (frameId: string) => boolean,
  ) {
    cdp.on("Target.attachedToTarget", ({ sessionId, waitingForDebugger, targetInfo: { type } }) => {
      // A dedicated worker's requests pass through its frame's session.
      if (type !== "worker") this.sessions.set(sessionId, type === "service_worker");
      if (type !== "worker" && this.decide) void this.enable(sessionId);
      if (waitingForDebugger) void cdp.tell("Runtime.runIfWaitingForDebugger", {}, sessionId);
    });
    cdp.on("Target.detachedFromTarget", ({ sessionId }) => this.sessions.delete(sessionId));
    cdp.on("Fetch.requestPaused", (paused, session) => void this.hear(paused, session));
  }

  async start(decide: Interceptor): Promise<void> {
    this.decide = decide;
    // The service workers are announced before the answer comes.
    await within(ENABLE_MS, this.cdp.autoAttach(undefined, true));
    await within(ENABLE_MS, Promise.all([...this.sessions.keys()].map((session) => this.enable(session))));
  }

  async failHeld(): Promise<void> {
    const own = [...waiting].filter(({ tabId }) => tabId === this.cdp.tabId);
    await Promise.all(own.map((place) => waiting.delete(place) && answer(place, false)));
    record();
  }

  private enable(session: string | undefined): Promise<unknown> {
    if (session && !this.sessions.get(session)) void this.cdp.autoAttach(session, true);
    return this.cdp.tell("Fetch.enable", { patterns: PATTERNS }, session);
  }

  private async hear(paused: Paused, sessionId: string | undefined): Promise<void> {
    const place = { tabId: this.cdp.tabId, sessionId, requestId: paused.requestId };
    const request = this.outgoingOf(paused, sessionId);
    const verdict = !request || (this.decide?.(request) ?? true);
    if (typeof verdict === "boolean") return void answer(place, verdict);
    waiting.add(place);
    const timer = setTimeout(record, RECORD_MS);
    const goesOn = await verdict.catch(() => false);
    clearTimeout(timer);
    if (!waiting.has(place)) return;
    await answer(place, goesOn);
    waiting.delete(place);
    record();
  }

  private outgoingOf(paused: Paused, session: string | undefined): Outgoing | undefined {
    const {
      requestId,
      networkId: key = requestId,
      request,
      resourceType,
      frameId,
      responseStatusCode: status,
    } = paused;
    const { method, url, headers, hasPostData, postDataEntries } = request;
    if (status || paused.responseErrorReason) {
      const isSaved = status && status < 300 && status !== 204 && isFile(headersOf(paused.responseHeaders));
      return isSaved ? { key, type: "file", method, url } : undefined;
    }
    const parts = postDataEntries?.map(({ bytes = "" }) => new TextDecoder().decode(fromBase64(bytes)));
    const document = this.isTop(frameId) ? "page" : "frame";
    return {
      key,
      type: resourceType === "Document" ? document : resourceType === "Ping" ? "beacon" : "data",
      method,
      url,
      from: headers.Origin ?? headers.Referer,
      body: hasPostData ? parts?.join("") || null : undefined,
      isShared: this.sessions.get(session),
    };
  }
}
