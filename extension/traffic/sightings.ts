// Requests as the browser sees them. No page can forge these, and they include those of workers.

import { headersOf, postedText } from "../platform/requests";
import type { Piece, Watch } from "../wire.gen";
import { addressOf } from "./forged";
import { forgetAuthorization, learnFields, learnHeaders } from "./logins";
import { type Place, post } from "./outbox";
import { scrub } from "./scrub";
import { isSiteTab } from "./tabs";
import { accountOf, allWatches, mayRecord, onWatches, originOf, watchAt } from "./watches";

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
let listensTo = "";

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
  const [watch, account, url] = [watchOf(details), accountOf(details as Details), addressOf(details.url)];
  if ([...agentRequests].some((own) => own.tabId === tabId && own.method === method && own.url === url))
    agentIds.add(id);
  if (!watch || !account || !url || agentIds.has(id) || pending.size >= MAX_PENDING) return;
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

function onEnd({ requestId }: Details): void {
  pending.delete(requestId);
  agentIds.delete(requestId);
}

// A listener slows every request that it covers, so there is none while nothing is watched.
onWatches(() => {
  const hosts = allWatches().flatMap(({ origins }) => origins.map((origin) => `${origin.replace(/:\d+$/, "")}/*`));
  const urls = [...new Set(hosts.flatMap((pattern) => [pattern, pattern.replace(/^http/, "ws")]))];
  if (urls.join() === listensTo) return;
  listensTo = urls.join();
  const { onBeforeRequest, onSendHeaders, onHeadersReceived, onCompleted, onErrorOccurred, OnSendHeadersOptions } =
    chrome.webRequest;
  onBeforeRequest.removeListener(onRequest);
  onSendHeaders.removeListener(onSent);
  onHeadersReceived.removeListener(onResponse);
  for (const event of [onCompleted, onErrorOccurred]) event.removeListener(onEnd);
  pending.clear();
  if (urls.length === 0) return;
  const filter: chrome.webRequest.RequestFilter = { urls, types: ["main_frame", "xmlhttprequest", "websocket"] };
  // Chromium shows cookies only with this option, which Firefox does not know.
  const withCookies = OnSendHeadersOptions.EXTRA_HEADERS ? (["extraHeaders"] as const) : [];
  onBeforeRequest.addListener(onRequest, filter, ["requestBody"]);
  onSendHeaders.addListener(onSent, filter, ["requestHeaders", ...withCookies]);
  onHeadersReceived.addListener(onResponse, filter, ["responseHeaders"]);
  for (const event of [onCompleted, onErrorOccurred]) event.addListener(onEnd, filter);
});
