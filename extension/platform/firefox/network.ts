import { clip } from "../../base/text";
import { Signal } from "../../base/time";
import type { NetworkRequest } from "../../base/wire.gen";
import type { TabEvents } from "../platform";
import { headersOf, isFile, postedText } from "../requests";
import { firefox } from "./api";
import type { Interception, Verdict } from "./intercept";
import { DIALOG_PATH } from "./messages";
import type { Pages } from "./pages";
import type { OnMock } from "./routes";

const MAX_BODY = 100_000;
/** A request that a page has announced may never reach the network, as when a service worker answers it. */
const ARRIVAL_MS = 150;
/** An action should ask about its own request, also on a busy machine. */
const GUARDED_ARRIVAL_MS = 600;
const TYPES: Record<string, string> = { main_frame: "document", sub_frame: "document", xmlhttprequest: "fetch" };
const ANNOUNCED = /^(xmlhttprequest|sub_frame|beacon)$/;
const HOLDS_UP = /^(xmlhttprequest|script|stylesheet|sub_frame)$/;

type Details = chrome.webRequest.WebRequestDetails;

export function watchNetwork(
  tabId: number,
  events: TabEvents,
  pages: Pages,
  interception: Interception,
): { flush(): Promise<void>; stop(): void; onMock: OnMock } {
  const { webRequest } = chrome;
  const filter = { urls: ["http://*/*", "https://*/*", "ws://*/*", "wss://*/*"], tabId };
  const began = new Map<string, number>();
  const fetches = new Set<string>();
  /** webRequest is not shown a mocked reply. */
  const mocks = new Map<string, Partial<NetworkRequest>>();
  const arrivals = new Signal();
  let arrived = 0;
  const durationOf = ({ requestId, timeStamp }: Details): number =>
    Math.round(timeStamp - (began.get(requestId) ?? timeStamp));

  function onRequest(details: chrome.webRequest.OnBeforeRequestDetails): Verdict {
    const { requestId, url, method, type, timeStamp, requestBody } = details;
    const [, nonce] = url.split(DIALOG_PATH);
    if (nonce) return pages.whenAnswered(nonce).then(() => ({ cancel: true }));
    began.set(requestId, timeStamp);
    const request = { url: clip(url, 2000), method, type: TYPES[type] ?? type, requestBody: postedText(requestBody) };
    if (type === "websocket") Object.assign(request, { bodyNote: "Firefox does not show a WebSocket's frames." });
    const page = type.endsWith("_frame") ? url : (details as { documentUrl?: string }).documentUrl;
    events.requestBegan(requestId, request, HOLDS_UP.test(type), page);
    if (ANNOUNCED.test(type)) arrived++;
    arrivals.notify();
    if (type === "xmlhttprequest") {
      fetches.add(requestId);
      copyBody(requestId, events);
    }
    return interception.ofRequest(details);
  }

  function onSent({ requestId, requestHeaders }: chrome.webRequest.OnSendHeadersDetails): void {
    events.requestChanged(requestId, { requestHeaders: headersOf(requestHeaders) });
  }

  function onResponse(details: chrome.webRequest.OnHeadersReceivedDetails): Verdict {
    const { requestId, statusCode: status, type, url } = details;
    const responseHeaders = headersOf(details.responseHeaders);
    events.requestChanged(requestId, { status, responseHeaders, duration: durationOf(details) });
    if (responseHeaders["content-type"]?.startsWith("text/event-stream")) {
      fetches.delete(requestId);
      events.requestAnswered(requestId);
    }
    if (!type.endsWith("_frame") || !isFile(responseHeaders)) return undefined;
    const verdict =
      status < 300 && status !== 204
        ? interception.of({ key: requestId, type: "file", method: details.method, url })
        : undefined;
    return Promise.resolve(verdict).then(({ cancel } = { cancel: false }) => {
      if (!cancel) events.expects("download", url);
      if (type === "main_frame" && status < 300) events.stays(url);
      return { cancel };
    });
  }

  /** The tab keeps its page for as long as the sign-in box is open. */
  function onSignIn({ type, url }: Details): undefined {
    if (type === "main_frame") events.stays(url, "AUTH_CREDENTIALS_WANTED");
  }

  function onEnd(details: Details & { error?: string }): void {
    const error = /ABORT|CANCELLED/.test(details.error ?? "") ? "cancelled" : details.error;
    const mocked = `${details.method} ${details.url}`;
    events.requestChanged(details.requestId, { error, duration: durationOf(details), ...mocks.get(mocked) });
    mocks.delete(mocked);
    const answered = (): void => events.requestAnswered(details.requestId);
    if (fetches.delete(details.requestId)) void pages.caughtUp(() => fetches.size).then(answered);
    else answered();
    began.delete(details.requestId);
  }

  // Firefox, unlike Chromium, waits for a promise from a blocking listener.
  const [onBlockingRequest, onBlockingResponse] = [onRequest as () => undefined, onResponse as () => undefined];
  webRequest.onBeforeRequest.addListener(onBlockingRequest, filter, ["blocking", "requestBody"]);
  webRequest.onSendHeaders.addListener(onSent, filter, ["requestHeaders"]);
  // Blocking, so that the log has a response before the page does.
  webRequest.onHeadersReceived.addListener(onBlockingResponse, filter, ["blocking", "responseHeaders"]);
  webRequest.onAuthRequired.addListener(onSignIn, filter, ["blocking"]);
  webRequest.onCompleted.addListener(onEnd, filter);
  webRequest.onErrorOccurred.addListener(onEnd, filter);
  return {
    onMock: (method, url, reply) => void mocks.set(`${method} ${url}`, reply),
    async flush() {
      await arrivals.until(() => arrived >= pages.announced, interception.isOn ? GUARDED_ARRIVAL_MS : ARRIVAL_MS);
      arrived = pages.announced = 0;
    },
    stop() {
      webRequest.onBeforeRequest.removeListener(onBlockingRequest);
      webRequest.onSendHeaders.removeListener(onSent);
      webRequest.onHeadersReceived.removeListener(onBlockingResponse);
      webRequest.onAuthRequired.removeListener(onSignIn);
      webRequest.onCompleted.removeListener(onEnd);
      webRequest.onErrorOccurred.removeListener(onEnd);
    },
  };
}

/** The page gets each chunk as it comes. A long body is let go once enough of it is copied. */
function copyBody(requestId: string, events: TabEvents): void {
  const stream = firefox.webRequest.filterResponseData(requestId);
  const decoder = new TextDecoder();
  let body = "";
  const end = (bodyNote?: string): void => {
    stream.disconnect();
    const isBinary = /[\0\ufffd]/.test(body);
    events.requestChanged(
      requestId,
      isBinary ? { bodyNote: "Binary." } : { responseBody: clip(body, MAX_BODY), bodyNote },
    );
  };
  stream.ondata = ({ data }) => {
    body += decoder.decode(data, { stream: true });
    stream.write(data);
    if (body.length > MAX_BODY) end(`Cut at ${MAX_BODY} characters.`);
  };
  stream.onstop = () => end();
}
