// The DevTools protocol over chrome.debugger, typed as far as it is used.

import { messageOf } from "../../base/failure";
import { DriverLost } from "../platform";

export interface RemoteObject {
  type: string;
  subtype?: string;
  className?: string;
  value?: unknown;
  unserializableValue?: string;
  description?: string;
  objectId?: string;
  preview?: { overflow: boolean; properties: { name: string; type: string; value?: string }[] };
}

export interface CallFrame {
  url: string;
  lineNumber: number;
  columnNumber: number;
}

interface ExceptionDetails extends Partial<CallFrame> {
  text: string;
  exception?: RemoteObject;
  executionContextId?: number;
  stackTrace?: { callFrames: CallFrame[] };
}

export interface Evaluated {
  result: RemoteObject;
  exceptionDetails?: ExceptionDetails;
}

export interface Response {
  status: number;
  mimeType: string;
  headers: Record<string, string>;
  timing?: Record<"dnsStart" | "dnsEnd" | "connectStart" | "connectEnd" | "sendStart" | "receiveHeadersEnd", number>;
}

export interface TraceEvent {
  name: string;
  ph: string;
  pid: number;
  ts: number;
  args?: { frame?: string; data?: { frame?: string; url?: string; headers?: unknown } };
}

interface SocketMessage {
  requestId: string;
  response: { opcode: number; payloadData: string };
}

export interface Context {
  id: number;
  uniqueId: string;
  origin: string;
  auxData?: { isDefault?: boolean; frameId?: string };
}

export interface Events {
  "Audits.issueAdded": {
    issue: {
      details: {
        cookieIssueDetails?: {
          cookie?: { name: string };
          rawCookieLine?: string;
          cookieUrl?: string;
          operation: string;
          cookieExclusionReasons: string[];
        };
      };
    };
  };
  "Network.webSocketCreated": {
    requestId: string;
    url: string;
    initiator?: { url?: string; stack?: { callFrames: CallFrame[] } };
  };
  "Network.webSocketHandshakeResponseReceived": { requestId: string; response: Response };
  "Network.webSocketFrameSent": SocketMessage;
  "Network.webSocketFrameReceived": SocketMessage;
  "Network.webSocketFrameError": { requestId: string; errorMessage: string };
  "Network.webSocketClosed": { requestId: string };
  "Tracing.dataCollected": { value: TraceEvent[] };
  "Tracing.tracingComplete": { dataLossOccurred: boolean };
  "Inspector.targetCrashed": object;
  "Fetch.requestPaused": {
    requestId: string;
    networkId?: string;
    frameId: string;
    resourceType: string;
    request: {
      url: string;
      method: string;
      headers: Record<string, string>;
      hasPostData?: boolean;
      postDataEntries?: { bytes?: string }[];
    };
    responseStatusCode?: number;
    responseErrorReason?: string;
    responseHeaders?: { name: string; value: string }[];
  };
  "Input.dragIntercepted": { data: object };
  "Log.entryAdded": {
    entry: { source: string; level: string; text: string; timestamp: number; url?: string; lineNumber?: number };
  };
  "Network.loadingFailed": { requestId: string; errorText: string; canceled?: boolean; timestamp: number };
  "Network.loadingFinished": { requestId: string; timestamp: number; encodedDataLength: number };
  "Network.requestWillBeSent": {
    requestId: string;
    type?: string;
    frameId?: string;
    loaderId: string;
    documentURL: string;
    timestamp: number;
    redirectResponse?: Response;
    request: { url: string; method: string; headers: Record<string, string>; postData?: string };
  };
  "Network.responseReceived": { requestId: string; type: string; timestamp: number; response: Response };
  "Page.downloadWillBegin": { url: string };
  "Page.fileChooserOpened": { backendNodeId?: number; mode: string };
  "Page.frameRequestedNavigation": { frameId: string; url: string; disposition: string };
  "Page.javascriptDialogClosed": object;
  "Page.javascriptDialogOpening": {
    type: "alert" | "confirm" | "prompt" | "beforeunload";
    message: string;
    defaultPrompt?: string;
    url: string;
  };
  "Page.windowOpen": { url: string };
  "Runtime.consoleAPICalled": {
    type: string;
    args: RemoteObject[];
    executionContextId: number;
    timestamp: number;
    stackTrace?: { callFrames: CallFrame[] };
  };
  "Runtime.exceptionThrown": { timestamp: number; exceptionDetails: ExceptionDetails };
  "Runtime.executionContextCreated": { context: Context };
  "Runtime.executionContextDestroyed": { executionContextUniqueId: string };
  "Runtime.executionContextsCleared": object;
  "Target.attachedToTarget": { sessionId: string; waitingForDebugger: boolean; targetInfo: { type: string } };
  "Target.detachedFromTarget": { sessionId: string };
}

type Listener<E> = (event: E, session: string | undefined) => void;

const LOST = /not attached|Detached while|Cannot access|Cannot attach|No tab with|No target with|Another debugger/i;
const connections = new Map<number, Connection>();

export function isConnected(tabId: number): boolean {
  return connections.has(tabId);
}

/** One tab's debugger. A session id names a frame or worker in another process. */
export class Connection {
  private readonly listeners = new Map<string, Listener<never>[]>();

  private constructor(
    readonly tabId: number,
    readonly onDetach: (byPerson: boolean) => void,
  ) {}

  static async open(tabId: number, onDetach: (byPerson: boolean) => void): Promise<Connection> {
    const attach = (): Promise<void> => chrome.debugger.attach({ tabId }, "1.3");
    await attach()
      // An attachment outlives the worker that made it, but the worker's knowledge of it does not.
      .catch((error) =>
        /Another debugger/.test(messageOf(error))
          ? chrome.debugger.detach({ tabId }).then(attach)
          : Promise.reject(error),
      )
      .catch((error) => Promise.reject(new DriverLost(messageOf(error))));
    const connection = new Connection(tabId, onDetach);
    connections.set(tabId, connection);
    return connection;
  }

  async send<R = unknown>(method: string, params: object = {}, sessionId?: string): Promise<R> {
    try {
      return (await chrome.debugger.sendCommand({ tabId: this.tabId, sessionId }, method, { ...params })) as R;
    } catch (error) {
      throw LOST.test(messageOf(error)) ? new DriverLost(messageOf(error)) : error;
    }
  }

  /** For commands whose target may be gone by the time they arrive, with no harm done. */
  tell(method: string, params: object = {}, sessionId?: string): Promise<unknown> {
    return this.send(method, params, sessionId).catch(() => undefined);
  }

  /** New frames wait for the debugger only while requests are held, where a worker's death leads to a detach. */
  autoAttach(session: string | undefined, isHolding = false): Promise<unknown> {
    const filter = ["iframe", "worker", ...(isHolding ? ["service_worker"] : [])].map((type) => ({ type }));
    return this.tell(
      "Target.setAutoAttach",
      { autoAttach: true, flatten: true, waitForDebuggerOnStart: isHolding, filter },
      session,
    );
  }

  on<N extends keyof Events>(name: N, listener: Listener<Events[N]>): void {
    this.listeners.set(name, [...(this.listeners.get(name) ?? []), listener]);
  }

  emit(name: string, event: unknown, session: string | undefined): void {
    for (const listener of this.listeners.get(name) ?? []) listener(event as never, session);
  }

  async close(): Promise<void> {
    connections.delete(this.tabId);
    // It fails only if the browser has detached already.
    await chrome.debugger.detach({ tabId: this.tabId }).catch(() => undefined);
  }
}

chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, name, event) =>
  connections.get(tabId)?.emit(name, event, sessionId),
);

chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
  const connection = connections.get(tabId);
  connections.delete(tabId);
  connection?.onDetach(reason === "canceled_by_user");
});
