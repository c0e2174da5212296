import { clip, formatConsole } from "../../base/text";
import type { ConsoleMessage } from "../../base/wire.gen";
import type { TabEvents } from "../platform";
import type { CallFrame, Connection, Evaluated, RemoteObject } from "./cdp";

const LEVELS: Record<string, ConsoleMessage["level"]> = {
  error: "error",
  assert: "error",
  warning: "warning",
  debug: "debug",
  verbose: "debug",
};
const MAX_TEXT = 4000;
const MAX_READING = 50;
const MAX_CONTEXTS = 2000;

/** Returns the wait for the objects that are being read. */
export function watchConsole(cdp: Connection, events: TabEvents): () => Promise<unknown> {
  const reading = new Set<Promise<void>>();
  const origins = new Map<string, string>();
  cdp.on("Runtime.executionContextCreated", ({ context }, session) => {
    if (origins.size >= MAX_CONTEXTS) origins.delete(origins.keys().next().value ?? "");
    origins.set(`${session} ${context.id}`, context.origin);
  });
  const log = (
    level: string,
    text: string,
    time: number,
    at: Partial<CallFrame> | undefined,
    page: string | undefined,
    isAboutRequest = false,
  ): ConsoleMessage | undefined => {
    if (at?.url?.startsWith("chrome-extension:")) return undefined;
    const position = [at?.lineNumber, at?.columnNumber].flatMap((n) => (n === undefined ? [] : [n + 1]));
    const source = at?.url ? [clip(at.url, 300), ...position].join(":") : undefined;
    const message = { level: LEVELS[level] ?? "info", text: clip(text, MAX_TEXT), source, time: Math.round(time) };
    events.console(message, isAboutRequest, page);
    return message;
  };
  // An event has only the first level of each object.
  const complete = (
    message: ConsoleMessage | undefined,
    args: RemoteObject[],
    session: string | undefined,
    format: (parts: string[]) => string,
  ): void => {
    if (!message || !args.some(hasMore) || reading.size >= MAX_READING) return;
    const read = Promise.all(args.map((arg) => (hasMore(arg) ? showWhole(cdp, arg, session) : show(arg)))).then(
      (parts) => {
        message.text = clip(format(parts), MAX_TEXT);
        reading.delete(read);
      },
    );
    reading.add(read);
  };
  cdp.on("Runtime.consoleAPICalled", ({ type, args, timestamp, stackTrace, executionContextId }, session) => {
    if (type === "endGroup" || type === "clear") return;
    const format = (parts: string[]): string => formatConsole(parts, args[0]?.type === "string");
    const message = log(
      type,
      format(args.map(show)),
      timestamp,
      stackTrace?.callFrames[0],
      origins.get(`${session} ${executionContextId}`),
    );
    complete(message, args, session, format);
  });
  cdp.on("Runtime.exceptionThrown", ({ timestamp, exceptionDetails: details }, session) => {
    const text = details.exception
      ? `${details.text.replace(/ [A-Z]\w*Error.*/s, "")} ${show(details.exception)}`
      : details.text;
    const message = log(
      "error",
      text,
      timestamp,
      details.stackTrace?.callFrames[0] ?? details,
      origins.get(`${session} ${details.executionContextId}`),
    );
    if (details.exception) complete(message, [details.exception], session, ([whole]) => `${details.text} ${whole}`);
  });
  // A worker's own session has told of its messages.
  cdp.on(
    "Log.entryAdded",
    ({ entry }) =>
      entry.source === "worker" ||
      log(entry.level, entry.text, entry.timestamp, entry, entry.url, entry.source === "network"),
  );
  // The console says nothing of cookies that were blocked.
  cdp.on(
    "Audits.issueAdded",
    ({
      issue: {
        details: { cookieIssueDetails: about },
      },
    }) => {
      if (!about?.cookieExclusionReasons.length) return;
      const name = about.cookie?.name ?? about.rawCookieLine?.split("=")[0];
      const text = `The cookie "${name}" was not ${about.operation === "SetCookie" ? "stored" : "sent"}: ${about.cookieExclusionReasons.join(", ")}`;
      log("warning", text, Date.now(), { url: about.cookieUrl }, about.cookieUrl);
    },
  );
  return () => Promise.all(reading);
}

function hasMore({ preview, subtype }: RemoteObject): boolean {
  if (!preview || (subtype && !/^(array|map|set|proxy)$/.test(subtype))) return false;
  return (
    preview.overflow ||
    (subtype ?? "array") !== "array" ||
    preview.properties.some(({ type, value = "" }) => type === "object" || type === "function" || value.includes("…"))
  );
}

async function showWhole(cdp: Connection, object: RemoteObject, session: string | undefined): Promise<string> {
  const call = {
    objectId: object.objectId,
    functionDeclaration: String(outline),
    arguments: [{ objectId: object.objectId }],
    silent: true,
  };
  const got = await cdp.send<Evaluated>("Runtime.callFunctionOn", call, session).catch(() => undefined);
  return typeof got?.result.value === "string" ? got.result.value : show(object);
}

/** Runs in the page, and calls none of its getters. */
function outline(root: unknown): string {
  let budget = 300;
  const visit = (value: unknown, path: unknown[]): string => {
    if (typeof value === "string") return JSON.stringify(value.slice(0, 500));
    if (typeof value === "function") return `function ${value.name}`;
    if (typeof value !== "object" || value === null || value instanceof Error || value instanceof RegExp)
      return String(value);
    if (value instanceof Date) return value.toJSON();
    if (value instanceof Node || value === globalThis)
      return `<${(value as Element).localName ?? value.constructor.name}>`;
    if (path.includes(value)) return "[circular]";
    if (path.length > 5) return "{…}";
    const isList = Array.isArray(value) || value instanceof Set || value instanceof Map;
    const parts: string[] = [];
    for (const item of isList ? value : Object.keys(value)) {
      if (budget-- <= 0) return `${isList ? "[" : "{"}${[...parts, "…"].join(", ")}${isList ? "]" : "}"}`;
      const own = isList ? { value: item } : Object.getOwnPropertyDescriptor(value, item);
      parts.push(
        (isList ? "" : `${item}: `) + (own && "value" in own ? visit(own.value, [...path, value]) : "(getter)"),
      );
    }
    return isList ? `[${parts.join(", ")}]` : `{${parts.join(", ")}}`;
  };
  return visit(root, []);
}

function show({ type, subtype, value, description, preview }: RemoteObject): string {
  if (type !== "object" || !preview || (subtype && subtype !== "array")) return description ?? String(value);
  const parts = preview.properties.map((property) => {
    const shown = property.type === "string" ? JSON.stringify(property.value) : property.value;
    return subtype === "array" ? shown : `${property.name}: ${shown}`;
  });
  const list = [...parts, ...(preview.overflow ? ["…"] : [])].join(", ");
  return subtype === "array" ? `[${list}]` : `{${list}}`;
}
