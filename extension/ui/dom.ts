// What the extension's pages share. Text always goes in as text, never as markup.

import type { CallOutcome, PersonCall, PopupState } from "./messages";

export function element<T extends HTMLElement = HTMLInputElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make<T extends keyof HTMLElementTagNameMap>(
  tag: T,
  properties: Partial<HTMLElementTagNameMap[T]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[T] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Writing the same again would make a screen reader repeat it, and take the keyboard's place away.
export function setText(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export function setRows(id: string, data: unknown, rows: () => HTMLElement[]): void {
  const [list, key, focused] = [element(id), JSON.stringify(data), document.activeElement?.id];
  if (list.dataset.shows === key) return;
  list.dataset.shows = key;
  list.replaceChildren(...rows());
  if (focused) document.getElementById(focused)?.focus();
}

/** Runs a command in the daemon, as the person. */
export async function call<R>(command: string, params: object = {}): Promise<R> {
  const outcome: CallOutcome = await chrome.runtime.sendMessage<PersonCall>({ type: "call", command, params });
  if ("error" in outcome) throw new Error(outcome.error);
  return outcome.result as R;
}

/** Shows how the work has failed, if it does. */
export function reporting(work: Promise<unknown>): void {
  work.then(
    () => setText("problem", ""),
    (error: Error) => setText("problem", error.message),
  );
}

export function showLink({ connected, paused, detail }: PopupState): void {
  const status = !connected ? "Disconnected" : paused ? "Paused" : "Connected";
  setText("status", status);
  element("status").className = status.toLowerCase();
  setText("detail", connected ? "" : detail);
}

export function cells(...texts: string[]): HTMLElement[] {
  return texts.map((text) => make("td", {}, text));
}

/** Enter in the box presses the button, while that is shown. Shift+Enter breaks the line. */
export function onEnter(box: HTMLElement, button: HTMLElement): void {
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!button.hidden) button.click();
  };
}
