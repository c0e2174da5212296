// Which fields hold values that no reply may show.

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc)/i;
const SECRET_LABEL =
  /pass(word|wd|code|phrase)|\b(pwd|pin|otp|totp|2fa|mfa|cvv2?|cvc|csc|ssn)\b|card ?(number|num|no)\b|cc ?num|(security|verification|one ?time|authentication) ?code/i;

// A "show password" toggle changes the field's type, so a field stays secret once it has been.
const known = new WeakSet<Element>();

export function markSecret(field: Element): void {
  known.add(field);
}

export function isSecret(field: Element): boolean {
  if (known.has(field)) return true;
  if (!(field instanceof HTMLInputElement) || !/^(password|text|tel|number|hidden)$/.test(field.type)) return false;
  const secret =
    field.type === "password" ||
    SECRET_AUTOCOMPLETE.test(field.getAttribute("autocomplete") ?? "") ||
    SECRET_LABEL.test(labelWords(field)) ||
    /disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security"));
  if (secret) known.add(field);
  return secret || isCardNumber(field.value);
}

function labelWords(field: HTMLInputElement): string {
  const identifiers = `${field.name} ${field.id}`.replace(/([a-z])([A-Z])/g, "$1 $2");
  const label = field.ariaLabel ?? field.labels?.[0]?.textContent ?? field.placeholder;
  return `${identifiers} ${label}`.replace(/[-_]/g, " ");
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
