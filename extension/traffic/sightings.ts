// Requests as the browser sees them. No page can forge these, and they include those of workers.

import type { Piece, Watch } from "../base/wire.gen";
import { headersOf, postedText } from "../platform/requests";
import { noteEnd, noteStart } from "./endings";
import { addressOf } from "./forged";
import { forgetAuthorization, learnFields, learnHeaders } from "./logins";
import { type Place, post } from "./outbox";
import { scrub } from "./scrub";
import { isSiteTab } from "./tabs";
import { accountOf, allWatches, mayRecord, onWatches, originOf, patternOf, watchAt } from "./watches";

const MAX_PENDING = 1000;

type Details = Omit<chrome.webRequest.WebRequestDetails, "documentLifecycle" | "frameType"> & {
  documentUrl?: string;
  originUrl?: string;
  cookieStoreId?: string;
};

const pending = new Map<string, { place: Place; piece: Piece; isPage: boolean }>();
/** The requests that agents are making, which must not teach headers. */
export const agentRequests = new Set<{ tabId: number; method: string; url: string | undefined }>();
/** The browser's ids of those, which stay the same after a redirect. */
const agentIds = new Set<string>();
const lastCalls = new Map<string, number>();
/** How to stop listening, by host pattern. */
const listening = new Map<string, () => void>();

/** When the site last called its API. */
export function lastCallOf(site: string): number {
  return lastCalls.get(site) ?? 0;
}

function watchOf({ type, url, initiator, documentUrl, originUrl, tabId, frameId }: Details): Watch | undefined {
  const watch = watchAt(type === "main_frame" ? url : (initiator ?? originUrl ?? documentUrl));
  const isEmbedded = watch && frameId > 0 && !isSiteTab(tabId, watch.site);
  return watch?.origins.includes(originOf(url)) && !isEmbedded && mayRecord(tabId, watch) ? watch : undefined;
}

function onRequest(details: chrome.webRequest.OnBeforeRequestDetails): undefined {
  const { requestId: id, method, tabId, type } = details;
  const [watch, account, url] = [watchOf(details), accountOf(details), addressOf(details.url)];
  if ([...agentRequests].some((own) => own.tabId === tabId && own.method === method && own.url === url))
    agentIds.add(id);
  if (watch && url && type !== "main_frame") noteStart(id, tabId, url);
  if (!watch || !url || agentIds.has(id) || pending.size >= MAX_PENDING) return;
  const place = { site: watch.site, account };
  const requestBody = postedText(details.requestBody);
  pending.set(id, {
    place,
    piece: { id, seq: 1, via: "worker", method, url, requestBody },
    isPage: type === "main_frame",
  });
  if (requestBody && watch.fields) learnFields(place, new URL(url), new URLSearchParams(requestBody));
}

function onSent({ requestId, requestHeaders }: chrome.webRequest.OnSendHeadersDetails): void {
  const request = pending.get(requestId);
  if (!request) return;
  const { place, piece, isPage } = request;
  piece.requestHeaders = headersOf(requestHeaders);
  lastCalls.set(place.site, Date.now());
  learnHeaders(place, new URL(piece.url.replace(/^ws/, "http")), piece.method, piece.requestHeaders, isPage);
}

function onResponse({ requestId, statusCode, responseHeaders }: chrome.webRequest.OnHeadersReceivedDetails): undefined {
  const { place, piece, isPage } = pending.get(requestId) ?? {};
  pending.delete(requestId);
  if (!place || !piece || isPage) return;
  const { authorization } = piece.requestHeaders ?? {};
  if (statusCode === 401 && authorization) forgetAuthorization(place, originOf(piece.url), authorization);
  const sighting = { ...piece, status: statusCode, mediaType: headersOf(responseHeaders)["content-type"] };
  scrub(sighting, place);
  post(place, { sighting });
}

function onEnd({ requestId, error }: Details & { error?: string }): void {
  noteEnd(requestId, error);
  pending.delete(requestId);
  agentIds.delete(requestId);
}

/** Each host has listeners of its own, so that a change to one watch costs the others no request. */
function listen(pattern: string): () => void {
  const { webRequest } = chrome;
  const filter: chrome.webRequest.RequestFilter = {
    urls: [pattern, pattern.replace(/^http/, "ws")],
    types: ["main_frame", "xmlhttprequest", "websocket"],
  };
  const [request, sent, response, end] = [onRequest.bind(0), onSent.bind(0), onResponse.bind(0), onEnd.bind(0)];
  // Chromium shows cookies only with this option, which Firefox does not know.
  const withCookies = "EXTRA_HEADERS" in webRequest.OnSendHeadersOptions ? (["extraHeaders"] as const) : [];
  const endings = [webRequest.onCompleted, webRequest.onErrorOccurred];
  webRequest.onBeforeRequest.addListener(request, filter, ["requestBody"]);
  webRequest.onSendHeaders.addListener(sent, filter, ["requestHeaders", ...withCookies]);
  webRequest.onHeadersReceived.addListener(response, filter, ["responseHeaders"]);
  for (const event of endings) event.addListener(end, filter);
  return () => {
    webRequest.onBeforeRequest.removeListener(request);
    webRequest.onSendHeaders.removeListener(sent);
    webRequest.onHeadersReceived.removeListener(response);
    for (const event of endings) event.removeListener(end);
    for (const [id, { piece }] of pending) if (patternOf(originOf(piece.url)) === pattern) pending.delete(id);
  };
}

// A listener slows every request that it covers, so there is none while nothing is watched.
onWatches(() => {
  const patterns = allWatches().flatMap(({ origins }) => origins.map(patternOf));
  for (const [pattern, stop] of listening) if (!patterns.includes(pattern) && listening.delete(pattern)) stop();
  for (const pattern of patterns) if (!listening.has(pattern)) listening.set(pattern, listen(pattern));
});
