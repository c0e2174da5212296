// Pasting. The clipboard is the person's too, so a paste reaches the page only if it holds what the agent wrote.

import { quirks } from "#quirks";
import { fromBase64 } from "../../base/text";
import type { Clipboard } from "../../base/wire.gen";
import { codeEditorOf } from "../dom/code-editors";
import { focusedElement, squeeze } from "../dom/dom";
import { mutations } from "../dom/mutations";
import { expectCaretScroll } from "../input/caret-scroll";
import { pause } from "../input/pending";
import { fieldValue } from "../snapshot/values";

export type Pasted = "pasted" | "other content" | "unseen" | "no event";

/** The person's own paste must never be caught by a watch that was left behind. */
const LIFETIME_MS = 5000;

let outcome = Promise.withResolvers<Pasted>();
let watching: AbortController | undefined;
let hasTakenEffect = (): boolean => false;

export function watchPaste(content: Clipboard | null): void {
  watching?.abort();
  watching = new AbortController();
  outcome = Promise.withResolvers();
  const check = (event: ClipboardEvent): void => {
    const isWanted = !content || holds(event.clipboardData, content);
    outcome.resolve(isWanted ? "pasted" : "other content");
    if (isWanted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  // A page can keep the paste event to itself, and is then known to have got it by what it changes.
  const [field, changes] = [focusedElement(), mutations.count];
  const before = field && fieldValue(field);
  hasTakenEffect = () => mutations.count !== changes || (field && fieldValue(field)) !== before;
  const signal = AbortSignal.any([watching.signal, AbortSignal.timeout(LIFETIME_MS)]);
  addEventListener("paste", check, { capture: true, once: true, signal });
}

export async function pasteOutcome(patience: number): Promise<Pasted> {
  const pasted = await Promise.race([outcome.promise, pause(patience).then((): Pasted => "no event")]);
  watching?.abort();
  return pasted === "no event" && hasTakenEffect() ? "unseen" : pasted;
}

// Browsers encode an image anew and clean HTML up, so those are known only by their kind and their words.
function holds(data: DataTransfer | null, { text, html, png }: Clipboard): boolean {
  if (!data) return false;
  if (png) return [...data.files].some(({ type }) => type === "image/png");
  if (html && (wordsOf(data.getData("text/html")) !== wordsOf(html) || !data.getData("text/html"))) return false;
  const plain = data.getData("text/plain");
  if (!html) return plain.replaceAll("\r", "") === text?.replaceAll("\r", "");
  // A plain field takes nothing from HTML alone.
  return plain !== "" || !focusedElement()?.matches("input,textarea");
}

function wordsOf(html: string): string {
  return squeeze(new DOMParser().parseFromString(html, "text/html").body.textContent);
}

function formsOf({ text, html, png }: Clipboard): Record<string, string | Uint8Array<ArrayBuffer>> {
  if (png) return { "image/png": fromBase64(png) };
  return html ? { "text/html": html, "text/plain": text || wordsOf(html) } : { "text/plain": text ?? "" };
}

/** False where the browser allows no such write, as on a page without TLS. */
export async function writeClipboard(content: Clipboard): Promise<boolean> {
  try {
    const blobs = Object.entries(formsOf(content)).map(([type, data]) => [type, new Blob([data], { type })] as const);
    await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
    return true;
  } catch {
    return false;
  }
}

/** A browser that lets an extension do this makes it a real paste. */
export function commandPaste(): void {
  document.execCommand("paste");
  expectCaretScroll();
}

/** False if the page did not handle it, in which case nothing has been inserted. */
function firePaste(field: Element, content: Clipboard): boolean {
  const clipboardData = quirks.newTransfer();
  for (const [type, data] of Object.entries(formsOf(content))) {
    if (typeof data === "string") clipboardData.setData(type, data);
    else clipboardData.items.add(new File([data], "image.png", { type }));
  }
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  // Firefox ignores clipboardData there.
  const { wrappedJSObject } = event as { wrappedJSObject?: object };
  if (wrappedJSObject) Object.defineProperty(wrappedJSObject, "clipboardData", { value: clipboardData });
  return !field.dispatchEvent(event);
}

/** False if the content went nowhere. */
export function syntheticPaste(content: Clipboard): boolean {
  const field = focusedElement() ?? document.documentElement;
  expectCaretScroll();
  if (firePaste(field, content)) return true;
  const { html, png } = content;
  const isRich = field instanceof HTMLElement && field.isContentEditable;
  if (png) return isRich && document.execCommand("insertImage", false, `data:image/png;base64,${png}`);
  // HTML is not inserted as such: a real paste would have stripped its scripts.
  return document.execCommand("insertText", false, content.text || wordsOf(html ?? ""));
}

/** These editors indent lines and close brackets in whatever is not pasted. False for any other field. */
export function pasteInCode(field: Element, text: string): boolean {
  return codeEditorOf(field) !== undefined && (firePaste(field, { text }) || field.closest(".monaco-editor") !== null);
}
