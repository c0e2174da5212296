// Watches XMLHttpRequest.

import { wrap } from "../../platform/wrap";
import { isText } from "../messages";
import { record, safely } from "./record";
import type { Recording } from "./recording";

interface Call {
  method: string;
  url: string;
  headers: Record<string, string>;
  recording?: Recording;
  /** How much of the reply has been recorded. */
  read: number;
}

const calls = new WeakMap<object, Call>();

export function hookXHR(): void {
  const { prototype } = XMLHttpRequest;
  wrap(prototype, "open", (call, [method, url], self) => {
    safely(() => giveUp(self as XMLHttpRequest));
    const result = call();
    calls.set(self as object, { method: String(method), url: String(url), headers: {}, read: 0 });
    return result;
  });
  wrap(prototype, "setRequestHeader", (call, [name, value], self) => {
    const result = call();
    Object.assign(calls.get(self as object)?.headers ?? {}, { [String(name).toLowerCase()]: String(value) });
    return result;
  });
  wrap(prototype, "send", (call, [body], self) => {
    safely(() => begin(self as XMLHttpRequest, body));
    return call();
  });
  wrap(prototype, "abort", (call, _, self) => {
    safely(() => giveUp(self as XMLHttpRequest));
    return call();
  });
}

function begin(xhr: XMLHttpRequest, body: unknown): void {
  const call = calls.get(xhr);
  if (!call || call.recording) return;
  call.recording = record("xhr", call.method, call.url, call.headers, body);
  for (const type of ["readystatechange", "progress", "error", "abort", "timeout"]) xhr.addEventListener(type, onEvent);
}

function onEvent(this: XMLHttpRequest, { type }: Event): void {
  // The page's own listener may have used the object for its next request by now.
  if (/error|abort|timeout/.test(type) && this.readyState === this.DONE) calls.get(this)?.recording?.end("error", type);
  else safely(() => catchUp(this));
}

/** Aborting and reopening both empty the reply, so it is read first. */
function giveUp(xhr: XMLHttpRequest): void {
  catchUp(xhr);
  calls.get(xhr)?.recording?.end("abort");
}

function catchUp(xhr: XMLHttpRequest): void {
  const call = calls.get(xhr);
  const recording = call?.recording;
  if (!call || !recording || recording.isOver || xhr.status === 0) return;
  if (!recording.head.status) recording.answered(xhr.status, parseHeaders(xhr.getAllResponseHeaders()));
  const isDone = xhr.readyState === xhr.DONE;
  if (!isText(recording.head.mediaType ?? "") || !["", "text", "json"].includes(xhr.responseType))
    recording.stop("binary");
  else if (xhr.responseType !== "json") {
    const text = xhr.responseText;
    recording.text(text.slice(call.read));
    call.read = text.length;
  } else if (isDone) recording.text(JSON.stringify(xhr.response));
  if (isDone) recording.end("complete");
}

function parseHeaders(text: string): Record<string, string> {
  return Object.fromEntries(
    [...text.matchAll(/^([^:\r\n]+): (.*)$/gm)].map(([, name = "", value]) => [name.toLowerCase(), value ?? ""]),
  );
}
