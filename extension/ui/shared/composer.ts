// The box in which the person writes to a model, with Send and, while that works, Stop in its place.

import { arm, element, onPress, onSubmit } from "./dom";

/** The text stays in its box unless send resolves. */
export function compose(send: (text: string) => Promise<unknown>, stop: () => unknown): void {
  const box = element("task");
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!element("send").hidden) element("send").click();
  };
  onSubmit("composer", async () => {
    const text = box.value;
    if (!text.trim()) return;
    await send(text);
    // The person may have gone on typing.
    box.value = box.value.startsWith(text) ? box.value.slice(text.length) : box.value;
    box.dispatchEvent(new Event("input"));
    box.focus();
  });
  onPress(element("stop"), async () => {
    await stop();
    box.focus();
  });
  box.focus();
}

export function showBusy(isBusy: boolean): void {
  const stop = element<HTMLButtonElement>("stop");
  if (isBusy && stop.hidden) arm(stop);
  element("send").hidden = isBusy;
  stop.hidden = !isBusy;
}
