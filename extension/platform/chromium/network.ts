import { clip, fromBase64 } from "../../base/text";
import type { SocketFrame } from "../../base/wire.gen";
import type { Driver, TabEvents } from "../platform";
import type { Connection } from "./cdp";

const MAX_BODY = 100_000;
const MAX_FRAME = 1000;
const MAX_FRAMES = 50;
const MAX_OPEN = 2000;
/** The end of a body that the page does not read is never reported. */
const UNREAD_BODY_MS = 60;

export function watchNetwork(
  cdp: Connection,
  events: TabEvents,
  isTop: (frameId?: string) => boolean,
): Driver["responseBody"] {
  const open = new Map<string, { began: number; isData: boolean; session: string | undefined }>();

  async function responseBody(requestId: string, session?: string): ReturnType<Driver["responseBody"]> {
    const got = await cdp
      .send<{ body: string; base64Encoded: boolean }>("Network.getResponseBody", { requestId }, session)
      .catch(() => undefined);
    if (!got)
      return {
        bodyNote: "The browser does not hold this body: it is too large, unread, unfinished or from an earlier page.",
      };
    const body = got.base64Encoded ? new TextDecoder().decode(fromBase64(got.body)) : got.body;
    if (got.base64Encoded && /[\0\ufffd]/.test(body))
      return { bodyNote: `Binary, about ${Math.round(got.body.length * 0.75)} bytes.` };
    return {
      responseBody: clip(body, MAX_BODY),
      bodyNote: body.length > MAX_BODY ? `Cut from ${body.length} characters.` : undefined,
    };
  }

  const durationOf = (requestId: string, now: number): number =>
    Math.round((now - (open.get(requestId)?.began ?? now)) * 1000);

  cdp.on(
    "Network.requestWillBeSent",
    ({ requestId, request, type = "Other", frameId, loaderId, documentURL, timestamp, redirectResponse }, session) => {
      if (!/^(https?|file):/.test(request.url)) return;
      if (redirectResponse) {
        const { status, headers } = redirectResponse;
        events.requestChanged(requestId, {
          status,
          responseHeaders: headers,
          duration: durationOf(requestId, timestamp),
          bodyNote: "A redirect.",
        });
      }
      if (open.size >= MAX_OPEN) open.delete(open.keys().next().value ?? "");
      const isData = type === "XHR" || type === "Fetch";
      open.set(requestId, { began: timestamp, isData, session });
      const { url, method, headers, postData } = request;
      const holdsUp = isData || type === "Script" || type === "Stylesheet" || (type === "Document" && !isTop(frameId));
      // The reply to a worker's own script goes to the worker, and a shared one is not attached.
      const isWorker = type === "Script" && frameId && !loaderId;
      if (isWorker) setTimeout(() => events.requestAnswered(requestId), UNREAD_BODY_MS);
      events.requestBegan(
        requestId,
        {
          url: clip(url, 2000),
          method,
          type: isWorker ? "worker" : type.toLowerCase(),
          requestHeaders: headers,
          requestBody: postData,
        },
        holdsUp,
        documentURL,
      );
    },
  );

  cdp.on(
    "Network.responseReceived",
    ({ requestId, type, timestamp, response: { status, headers, mimeType, timing: t } }) => {
      const timing = t && {
        dns: t.dnsEnd - t.dnsStart,
        connect: t.connectEnd - t.connectStart,
        wait: Math.max(t.receiveHeadersEnd - t.sendStart, 0),
      };
      events.requestChanged(requestId, {
        status,
        responseHeaders: headers,
        duration: durationOf(requestId, timestamp),
        timing,
      });
      const length = Object.entries(headers).find(([name]) => name.toLowerCase() === "content-length")?.[1];
      if (length === "0" || status === 204 || mimeType === "text/event-stream") events.requestAnswered(requestId);
      else if ((type === "Fetch" && Number(length) < MAX_BODY) || type === "Document") {
        setTimeout(() => events.requestAnswered(requestId), UNREAD_BODY_MS);
      }
    },
  );

  cdp.on("Network.loadingFinished", ({ requestId, timestamp, encodedDataLength: size }, session) => {
    events.requestChanged(requestId, { duration: durationOf(requestId, timestamp), size });
    events.requestAnswered(requestId);
    // The browser forgets bodies when the tab navigates, and an app's own data is what gets asked for.
    if (open.get(requestId)?.isData)
      void responseBody(requestId, session).then((body) => events.requestChanged(requestId, body));
    open.delete(requestId);
  });

  cdp.on("Network.loadingFailed", ({ requestId, errorText, canceled, timestamp }) => {
    events.requestChanged(requestId, {
      error: canceled ? "cancelled" : errorText,
      duration: durationOf(requestId, timestamp),
    });
    events.requestAnswered(requestId);
    open.delete(requestId);
  });

  watchSockets(cdp, events);
  return responseBody;
}

function watchSockets(cdp: Connection, events: TabEvents): void {
  // The log has the same lists, which grow without its being told.
  const open = new Map<string, SocketFrame[]>();
  cdp.on("Network.webSocketCreated", ({ requestId, url, initiator }) => {
    const frames: SocketFrame[] = [];
    open.set(requestId, frames);
    const request = { url: clip(url, 2000), method: "GET", type: "websocket", frames, bodyNote: "It is open." };
    events.requestBegan(requestId, request, false, initiator?.url ?? initiator?.stack?.callFrames[0]?.url);
  });
  cdp.on("Network.webSocketHandshakeResponseReceived", ({ requestId, response: { status, headers } }) =>
    events.requestChanged(requestId, { status, responseHeaders: headers }),
  );
  for (const name of ["Network.webSocketFrameSent", "Network.webSocketFrameReceived"] as const)
    cdp.on(name, ({ requestId, response: { opcode, payloadData } }) => {
      const frames = open.get(requestId) ?? [];
      const text =
        opcode === 1 ? clip(payloadData, MAX_FRAME) : `(binary, about ${Math.round(payloadData.length * 0.75)} bytes)`;
      if (frames.push({ sent: name.endsWith("Sent"), time: Date.now(), text }) > MAX_FRAMES) frames.shift();
    });
  cdp.on("Network.webSocketFrameError", ({ requestId, errorMessage: error }) =>
    events.requestChanged(requestId, { error }),
  );
  const close = (requestId: string): void => {
    open.delete(requestId);
    events.requestChanged(requestId, { bodyNote: "It is closed." });
  };
  cdp.on("Network.webSocketClosed", ({ requestId }) => close(requestId));
  // No end is reported for the sockets of a page that has gone.
  cdp.on("Runtime.executionContextsCleared", (_, session) => session ?? [...open.keys()].map(close));
}
