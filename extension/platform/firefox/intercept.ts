// Holds requests through blocking webRequest listeners, for whose promises Firefox waits.

import type { Interceptor, Outgoing } from "../platform";
import { headersOf, isFile, postedText } from "../requests";
import { DIALOG_PATH } from "./messages";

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

type Verdict = { cancel: boolean } | Promise<{ cancel: boolean }> | undefined;

/** Returns what stops it. */
export function intercept(tabId: number, decide: Interceptor): () => void {
  const { onBeforeRequest, onHeadersReceived } = chrome.webRequest;
  const stopped = Promise.withResolvers<boolean>();
  const verdictOn = (request: Outgoing): Verdict => {
    const goesOn = decide(request);
    if (typeof goesOn === "boolean") return { cancel: !goesOn };
    return Promise.race([goesOn.catch(() => false), stopped.promise]).then((isAllowed) => ({ cancel: !isAllowed }));
  };

  function onRequest(details: chrome.webRequest.OnBeforeRequestDetails & { originUrl?: string }): Verdict {
    const { requestId: key, method, url, originUrl: from = "", requestBody } = details;
    const isShared = details.tabId === NO_TAB;
    if ((details.tabId !== tabId && !(isShared && from.startsWith("http"))) || url.includes(DIALOG_PATH))
      return undefined;
    const body = requestBody ? (postedText(requestBody, MAX_BODY) ?? null) : undefined;
    return verdictOn({ key, type: TYPES[details.type] ?? "data", method, url, from, body, isShared });
  }

  function onResponse({
    requestId: key,
    method,
    url,
    statusCode,
    responseHeaders,
  }: chrome.webRequest.OnHeadersReceivedDetails): Verdict {
    const isSaved = statusCode < 300 && statusCode !== 204 && isFile(headersOf(responseHeaders));
    return isSaved ? verdictOn({ key, type: "file", method, url }) : undefined;
  }

  const urls = ["http://*/*", "https://*/*"];
  const types = Object.keys(TYPES) as chrome.webRequest.ResourceType[];
  const [blockRequest, blockResponse] = [onRequest, onResponse] as [() => undefined, () => undefined];
  onBeforeRequest.addListener(blockRequest, { urls, types }, ["blocking", "requestBody"]);
  onHeadersReceived.addListener(blockResponse, { urls, types: ["main_frame", "sub_frame"], tabId }, [
    "blocking",
    "responseHeaders",
  ]);
  return () => {
    stopped.resolve(false);
    // Firefox lets a request go whose listener is removed before it has answered.
    setTimeout(() => {
      onBeforeRequest.removeListener(blockRequest);
      onHeadersReceived.removeListener(blockResponse);
    });
  };
}
