// Tells the side panel what the person does by hand, as steps of a routine. What goes into a secret field is left out.

import type { HandStep } from "../base/wire.gen";
import { isControl, roleOf } from "./aria/role";
import { closest, focusedElement, parentOf } from "./dom/dom";
import { isSecret } from "./dom/secrets";
import { fieldValue, kindOf, offersChoices } from "./snapshot/values";
import { type Description, describe } from "./target/lasting";

export type Recorded = Omit<HandStep, "url" | "tabId"> & {
  /** It takes the place of the two clicks before it. */
  isDouble?: boolean;
};

/** A step has one element, which is found again by its description. */
const GIVEN = { ref: "e1" };

export function record(port: chrome.runtime.Port): void {
  const stop = new AbortController();
  let typed: { field: Element; found: Description } | undefined;
  let pressed: Description | undefined;
  let enteredAt = -Infinity;

  const tell = (command: string, found: Description, params: object = {}, more: Partial<Recorded> = {}): void =>
    port.postMessage({
      command,
      params: { ...GIVEN, ...params },
      found: [{ ...found, given: GIVEN }],
      ...more,
    } satisfies Recorded);
  const flush = (): void => {
    if (!typed) return;
    const isPassword = isSecret(typed.field);
    tell("type", typed.found, { text: isPassword ? "" : fieldValue(typed.field), clear: true }, { isPassword });
    typed = undefined;
  };
  const on = <T extends keyof WindowEventMap>(
    type: T,
    hear: (subject: Element, event: WindowEventMap[T]) => void,
  ): void =>
    addEventListener(
      type,
      (event) => {
        const [subject] = event.composedPath();
        if (event.isTrusted && subject instanceof Element) hear(subject, event);
      },
      { capture: true, signal: stop.signal },
    );
  const press = (subject: Element, button: string): void => {
    flush();
    const control = operatedBy(subject);
    pressed = control && describe(control, GIVEN);
    if (pressed) tell("click", pressed, button ? { button } : {});
  };

  on("input", (field) => {
    if (!/^(text|editor)$/.test(kindOf(field)) || typed?.field === field) return;
    flush();
    typed = { field, found: describe(field, GIVEN) };
  });
  on("change", (field) => {
    flush();
    const kind = kindOf(field);
    const value =
      field instanceof HTMLSelectElement && field.multiple
        ? JSON.stringify([...field.selectedOptions].map(({ label }) => label))
        : fieldValue(field);
    if (kind === "toggle" || kind === "radio") tell("check", describe(field, GIVEN), { checked: value === "true" });
    else if (kind === "select") tell("select", describe(field, GIVEN), { value });
    else if (kind === "direct") tell("type", describe(field, GIVEN), { text: value });
    // The page is not told where a file came from.
    else if (kind === "file") tell("file.set", { isLost: true });
  });
  on("focusout", flush);
  // A menu may act, and be gone, before the button is up again.
  on("pointerdown", (subject, { button }) => press(subject, ["", "middle", "right"][button] ?? ""));
  on("click", (subject, { detail, timeStamp }) => {
    // Enter in a field clicks its form's button, and a label its field.
    if (detail === 0 && timeStamp - enteredAt > 100) press(subject, "");
  });
  on("dblclick", (subject) => {
    if (!kindOf(subject))
      tell("click", pressed ?? describe(subject, GIVEN), { clickCount: 2 }, { isDouble: pressed !== undefined });
  });
  on("keydown", (_, { key, ctrlKey, metaKey, isComposing, timeStamp }) => {
    const field = focusedElement();
    const sends =
      key === "Enter" &&
      field &&
      (field instanceof HTMLInputElement ? kindOf(field) === "text" : kindOf(field) !== "" && (ctrlKey || metaKey));
    const chooses =
      /^(Arrow(Up|Down)|Enter)$/.test(key) &&
      field &&
      !(field instanceof HTMLSelectElement) &&
      (kindOf(field) === "choice" || offersChoices(field));
    if (isComposing || !(sends || chooses || key === "Escape")) return;
    flush();
    enteredAt = timeStamp;
    // It goes to where the steps before it have left the focus.
    port.postMessage({
      command: "press",
      params: { key: `${ctrlKey ? "Control+" : metaKey ? "Meta+" : ""}${key}` },
    } satisfies Recorded);
  });
  port.onMessage.addListener(() => {
    flush();
    port.postMessage(null);
  });
  port.onDisconnect.addListener(() => stop.abort());
}

/** What a press operates, unless that tells of itself by an input or a change. A press on plain text operates nothing. */
function operatedBy(subject: Element): Element | undefined {
  const control = closest(subject, (at) => at instanceof HTMLLabelElement || isControl(roleOf(at)));
  const field = control instanceof HTMLLabelElement ? control.control : control;
  const isNative = field?.matches("input,select,textarea,option") || (field && kindOf(field) === "editor");
  if (
    field &&
    isNative &&
    (kindOf(field) || field.localName === "option") &&
    kindOf(field) !== "choice" &&
    !offersChoices(field)
  )
    return undefined;
  const isPointer = (at: Element | null): boolean => at !== null && getComputedStyle(at).cursor === "pointer";
  const outer = closest(subject, (at) => at.hasAttribute("onclick") || (isPointer(at) && !isPointer(parentOf(at))));
  return control ?? (outer && subject.textContent.trim() ? subject : outer) ?? undefined;
}
