import { clip, formatConsole } from "../../base/text";
import type { ConsoleMessage } from "../../base/wire.gen";
import type { TabEvents } from "../platform";
import type { CallFrame, Connection, RemoteObject } from "./cdp";

const LEVELS: Record<string, ConsoleMessage["level"]> = {
  error: "error",
  assert: "error",
  warning: "warning",
  debug: "debug",
  verbose: "debug",
};
const MAX_TEXT = 4000;
const MAX_CONTEXTS = 2000;

export function watchConsole(cdp: Connection, events: TabEvents): void {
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
  ): void => {
    if (at?.url?.startsWith("chrome-extension:")) return;
    const position = [at?.lineNumber, at?.columnNumber].flatMap((n) => (n === undefined ? [] : [n + 1]));
    const source = at?.url ? [clip(at.url, 300), ...position].join(":") : undefined;
    events.console(
      { level: LEVELS[level] ?? "info", text: clip(text, MAX_TEXT), source, time: Math.round(time) },
      isAboutRequest,
      page,
    );
  };
  cdp.on("Runtime.consoleAPICalled", ({ type, args, timestamp, stackTrace, executionContextId }, session) => {
    if (type !== "endGroup" && type !== "clear")
      log(
        type,
        formatConsole(args.map(show), args[0]?.type === "string"),
        timestamp,
        stackTrace?.callFrames[0],
        origins.get(`${session} ${executionContextId}`),
      );
  });
  cdp.on("Runtime.exceptionThrown", ({ timestamp, exceptionDetails: details }, session) => {
    const text = details.exception
      ? `${details.text.replace(/ [A-Z]\w*Error.*/s, "")} ${show(details.exception)}`
      : details.text;
    log(
      "error",
      text,
      timestamp,
      details.stackTrace?.callFrames[0] ?? details,
      origins.get(`${session} ${details.executionContextId}`),
    );
  });
  cdp.on("Log.entryAdded", ({ entry }) =>
    log(entry.level, entry.text, entry.timestamp, entry, entry.url, entry.source === "network"),
  );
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
