// Setting fields that take no keystrokes.

import { refusal } from "../../base/failure";
import { quote } from "../../base/text";
import { focus } from "../input/focus";
import { mention } from "../snapshot/describe";
import { choose } from "./choices";

const FORMATS: Record<string, string> = {
  date: "2031-12-25",
  time: "13:45",
  "datetime-local": "2031-12-25T13:45",
  month: "2031-12",
  week: "2031-W52",
  color: "#ff8800",
};

export function announce(field: Element): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Sets a select, date, colour or range. Returns the value that the field should now show. */
export function setValue(field: Element, value: string): string {
  focus(field, "keep");
  const shown = field instanceof HTMLSelectElement ? choose(field, value) : setWhole(field as HTMLInputElement, value);
  announce(field);
  return shown;
}

function setWhole(input: HTMLInputElement, value: string): string {
  // A copy shows what the browser would make of the value, without touching the field.
  const trial = input.cloneNode() as HTMLInputElement;
  const wanted = value.trim().replace(" ", "T");
  trial.value = wanted;
  const fits =
    input.type === "range"
      ? Number(trial.value) === Number(wanted)
      : trial.value.toLowerCase() === wanted.toLowerCase();
  if (!fits) {
    const form = FORMATS[input.type] ?? `${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`;
    throw refusal(
      "bad_request",
      `${mention(input)} does not take ${quote(value)}.`,
      `It takes values such as ${form}.`,
    );
  }
  input.value = trial.value;
  return trial.value;
}
