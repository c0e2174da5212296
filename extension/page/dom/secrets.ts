// Which fields hold values that no reply may show.

import { labelledBy } from "./attributes";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc)/i;
const SECRET_LABEL =
  /pass(word|wd|code|phrase)|\b(pwd|otp|totp|2fa|mfa|cvv2?|cvc|csc|ssn)\b|\bpin\b(?! +(?!code|num)[a-z])|card ?(number|num|no)\b|cc ?num|(security|verification|one ?time|authentication) ?code/i;
/** A shorter value would be recognised by chance. */
const MIN_RECOGNISED = 4;

// A "show password" toggle changes the field's type or replaces it, so both field and value are remembered.
const known = new WeakSet<Element>();
const values = new Map<string, WeakRef<Element>>();
let fresh: string[] = [];

export function markSecret(field: Element): void {
  known.add(field);
}

export function isSecret(field: Element): boolean {
  if (!(field instanceof HTMLInputElement)) return false;
  const { value } = field;
  if (!known.has(field)) {
    if (!/^(password|text|tel|number|hidden)$/.test(field.type)) return false;
    const isSuccessor = values.has(value) && !values.get(value)?.deref()?.checkVisibility();
    if (isSuccessor || asksForSecret(field)) known.add(field);
    else if (!isCardNumber(value)) return false;
  }
  if (value.length >= MIN_RECOGNISED && !values.has(value)) {
    values.set(value, new WeakRef(field));
    fresh.push(value);
  }
  return true;
}

/** The values seen since the last call. The background keeps them out of addresses and logs. */
export function takeSecrets(): string[] | undefined {
  if (fresh.length === 0) return undefined;
  const taken = fresh;
  fresh = [];
  return taken;
}

/** The boxes that one code is spread over, or none. */
export function codeBoxesOf(field: Element): HTMLInputElement[] {
  if (!(field instanceof HTMLInputElement) || field.maxLength !== 1) return [];
  for (let at = field.parentElement, climbed = 0; at && climbed < 3; at = at.parentElement, climbed++) {
    const boxes = at.querySelectorAll<HTMLInputElement>('input[maxlength="1"]');
    if (boxes.length >= 4) return [...boxes];
  }
  return [];
}

function asksForSecret(field: HTMLInputElement): boolean {
  return (
    field.type === "password" ||
    SECRET_AUTOCOMPLETE.test(field.getAttribute("autocomplete") ?? "") ||
    wordsOn(field).some((words) => SECRET_LABEL.test(words.replace(/[-_]/g, " "))) ||
    codeBoxesOf(field).length > 0 ||
    /disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security"))
  );
}

function wordsOn(field: HTMLInputElement): string[] {
  const identifiers = [field.name, field.id].map((name) => name.replace(/([a-z])([A-Z])/g, "$1 $2"));
  const labels = [...labelledBy(field), ...(field.labels ?? [])].map((label) => label.textContent);
  return [...identifiers, ...labels, field.ariaLabel ?? (labels.length > 0 ? "" : field.placeholder)];
}

/** Card numbers have 13 to 19 digits, begin with 2 to 6, and pass the Luhn check. */
function isCardNumber(value: string): boolean {
  const digits = value.replace(/[ -]/g, "");
  if (!/^[2-6]\d{12,18}$/.test(digits)) return false;
  const sum = [...digits].reverse().reduce((total, digit, at) => {
    const weighted = Number(digit) * (at % 2 ? 2 : 1);
    return total + (weighted > 9 ? weighted - 9 : weighted);
  }, 0);
  return sum % 10 === 0;
}
