// The controls that the extension's pages share. Text always goes in as text, never as markup.

/** A click that was aimed at something else must not land on a button that has just come under it. */
const ARMING_MS = 500;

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

// Writing the same again would make a screen reader repeat it.
export function setText(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export function cells(...texts: string[]): HTMLElement[] {
  return texts.map((text) => make("td", {}, text));
}

/** Shows how the work has failed, if it does. That stays until the person does something else. */
export function reporting(work: Promise<unknown>): Promise<unknown> {
  return work.catch((error: Error) => setText("problem", error.message));
}

/** Does what a control stands for, unless it is still at it. Unlike disabled, this keeps the keyboard's place. */
export function once(control: HTMLElement, work: () => unknown): void {
  if (control.ariaDisabled === "true") return;
  control.ariaDisabled = "true";
  setText("problem", "");
  void reporting((async () => work())()).finally(() => {
    control.ariaDisabled = null;
  });
}

export function onPress(control: HTMLElement, work: () => unknown): void {
  control.onclick = () => once(control, work);
}

export function button(
  label: string,
  work: () => unknown,
  properties: Partial<HTMLButtonElement> = {},
): HTMLButtonElement {
  const made = make("button", { type: "button", className: "plain", ...properties }, label);
  onPress(made, work);
  return made;
}

/** What was entered stays in the form unless the work clears it. */
export function onSubmit(id: string, work: (form: HTMLFormElement) => unknown): void {
  const form = element<HTMLFormElement>(id);
  form.onsubmit = (event) => {
    event.preventDefault();
    once(form.querySelector("[type=submit]") ?? form, () => work(form));
  };
}

const arming = new WeakMap<HTMLButtonElement, ReturnType<typeof setTimeout>>();

/** For a button that has come in the place of another. It keeps the keyboard's place, or takes it if asked to. */
export function arm(control: HTMLButtonElement, takesFocus = document.activeElement === control): void {
  clearTimeout(arming.get(control));
  control.disabled = true;
  const enable = (): void => {
    control.disabled = false;
    if (takesFocus && [document.body, control].includes(document.activeElement as HTMLElement)) control.focus();
  };
  arming.set(control, setTimeout(enable, ARMING_MS));
}

/** The second half of a double click, like a key that is held down, would act on whatever has taken the first one's place. */
function ignoreRepeat(event: MouseEvent | KeyboardEvent): void {
  const isRepeat = "repeat" in event ? event.repeat && event.key === "Enter" : event.detail > 1;
  if (!isRepeat || !(event.target as Element).closest("button, label:has([type=checkbox])")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", ignoreRepeat, true);
addEventListener("keydown", ignoreRepeat, true);

export function timeOf(moment: string | number): string {
  const time = new Date(moment);
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString(undefined, { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}

export async function showTab(tabId: number): Promise<void> {
  const tab = await chrome.tabs.update(tabId, { active: true }).catch(() => undefined);
  if (!tab) throw new Error("That tab is closed.");
  await chrome.windows.update(tab.windowId, { focused: true });
}
