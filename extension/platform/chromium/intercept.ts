// Holds requests through the Fetch domain. Chromium sends a paused request when its debugger detaches, so each is
// failed before that, also one that an earlier worker has left behind.

import { fromBase64, toBase64 } from "../../base/text";
import { sleep, within } from "../../base/time";
import type { Route } from "../../base/wire.gen";
import { mockHeaders, preflightFor } from "../mock";
import type { Interceptor, Outgoing, Router } from "../platform";
import { headersOf, isFile } from "../requests";
import { type Connection, type Events, isConnected } from "./cdp";

type Paused = Events["Fetch.requestPaused"];
interface Place {
  tabId: number;
  sessionId?: string;
  requestId: string;
}

const HELD = ["Document", "XHR", "Fetch", "Ping", "Other"];
const PATTERNS = [
  ...HELD.map((resourceType) => ({ resourceType })),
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
  private router: Router | undefined;
  /** The origin of the top frame's last request for a page, which comes before any of that page's own. */
  private page = "";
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

  async route(router: Router | undefined, page: string): Promise<void> {
    [this.router, this.page] = [router, page];
    // What is in the cache makes no request.
    await this.cdp.send("Network.setCacheDisabled", { cacheDisabled: router !== undefined });
    await this.cdp.send("Network.setBypassServiceWorker", { bypass: router !== undefined });
    await (router || this.decide ? this.enable(undefined) : this.cdp.send("Fetch.disable"));
  }

  async failHeld(): Promise<void> {
    const own = [...waiting].filter(({ tabId }) => tabId === this.cdp.tabId);
    await Promise.all(own.map((place) => waiting.delete(place) && answer(place, false)));
    record();
  }

  private enable(session: string | undefined): Promise<unknown> {
    if (session && !this.sessions.get(session)) void this.cdp.autoAttach(session, true);
    return this.cdp.tell(
      "Fetch.enable",
      { patterns: [...PATTERNS, ...(this.router && !session ? [{ urlPattern: "*" }] : [])] },
      session,
    );
  }

  private async hear(paused: Paused, sessionId: string | undefined): Promise<void> {
    const place = { tabId: this.cdp.tabId, sessionId, requestId: paused.requestId };
    const request = this.outgoingOf(paused, sessionId);
    const route =
      sessionId || paused.responseStatusCode || paused.responseErrorReason ? undefined : this.routeFor(paused);
    if (route && (await this.follow(route, paused, place))) return;
    const verdict = !request || !HELD.includes(paused.resourceType) || (this.decide?.(request) ?? true);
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

  private routeFor({ frameId, resourceType, request: { method, url, headers } }: Paused): Route | undefined {
    if (!this.isTop(frameId)) return undefined;
    if (resourceType === "Document") this.page = new URL(url).origin;
    const asked = headers["Access-Control-Request-Method"];
    const route = this.router?.({ method: asked ?? method, url, page: this.page, isPreflight: asked !== undefined });
    return asked ? preflightFor(route, asked, headers["Access-Control-Request-Headers"]) : route;
  }

  /** False if the request was only delayed, and has yet to be decided. */
  private async follow(route: Route, { request }: Paused, place: Place): Promise<boolean> {
    const { requestId } = place;
    if (route.delay) {
      waiting.add(place);
      record();
      await sleep(route.delay);
      const isFailed = !waiting.delete(place);
      record();
      if (isFailed) return true;
    }
    if (route.abort) await this.cdp.tell("Fetch.failRequest", { requestId, errorReason: "Failed" });
    else if (route.status) {
      const responseHeaders = mockHeaders(route, request.headers.Origin ?? this.page).map(([name, value]) => ({
        name,
        value,
      }));
      const body = toBase64(new TextEncoder().encode(route.body));
      await this.cdp.tell("Fetch.fulfillRequest", { requestId, responseCode: route.status, responseHeaders, body });
    }
    return Boolean(route.abort || route.status);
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
