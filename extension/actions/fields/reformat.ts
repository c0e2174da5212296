// Whether what a field has made of a text still says the same.

import { coreOf } from "../../base/text";

/** A mask adds and drops punctuation and changes letter case, but keeps every letter and digit in order. */
export function isReformatted(text: string, value: string): boolean {
  if (coreOf(text) === "") return text === "" && coreOf(value) === "";
  if (isSameDay(text, value)) return true;
  // A number without its sign, or with its decimal point elsewhere, is another number.
  const [, sign, whole, fraction] = /^(-?)(\d*)(?:[.,](\d\d?))?$/.exec(text) ?? [];
  if (sign && !/[-−(]/.test(value)) return false;
  const [, units, cents] = /^\D*(\d{1,3}(?:[.,\s']?\d{3})*)[.,](\d\d?)\D*$/.exec(value) ?? [];
  if (whole !== undefined && units)
    return Number(`${coreOf(units)}.${cents}`) === Number(`${whole || 0}.${fraction ?? 0}`);
  if (fraction && !new RegExp(`${whole?.slice(-1)}\\D+${fraction}`).test(value)) return false;
  return coreOf(value).includes(coreOf(text));
}

/** A date picker writes the day in its own way. */
function isSameDay(text: string, value: string): boolean {
  const [, year, month, day] = (/^(\d{4})-(\d\d)-(\d\d)$/.exec(text) ?? []).map(Number);
  if (!year || !month) return false;
  const numbers = (value.match(/\d+/g) ?? []).map(Number);
  const named = (language: string): string =>
    coreOf(new Date(year, month - 1).toLocaleString(language, { month: "short" }));
  if ([navigator.language, "en"].some((language) => numbers.length === 2 && coreOf(value).includes(named(language))))
    numbers.push(month);
  return String(numbers.sort()) === String([year, month, day].sort());
}
