// What styles add to text: lines through it, list numbers, and the words and signs of ::before and ::after.

import { generatedText, mayHaveGeneratedText } from "../aria/generated";
import { childElements, isSmall } from "../dom/dom";
import { untilYield } from "../dom/memo";

const MAX_COUNTED = 3000;
const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

/** What stands on both sides of an element's text: ~~ if it is struck out, ++ if it is inserted. */
export function markOf(element: Element, style: CSSStyleDeclaration): "~~" | "++" | "" {
  if (element.localName === "del" || style.textDecorationLine.includes("line-through")) return "~~";
  return element.localName === "ins" && element.firstChild instanceof Text && !element.className ? "++" : "";
}

export function marked(text: string, mark: string): string {
  return mark ? text.replace(/\S(.*\S)?/g, (run) => mark + run + mark) : text;
}

/** Raised digits would read as a part of the number before them. */
export function isExponent(element: Element): boolean {
  return (
    element.localName === "sup" &&
    /^[-−]?\d/.test(element.textContent) &&
    /\d$/.test(element.previousSibling?.textContent ?? "")
  );
}

export function keepsSpaces(style: CSSStyleDeclaration): boolean {
  return /^(preserve|break-spaces)$/.test(style.whiteSpaceCollapse);
}

/** Asking for generated text is slow, so only elements that hold text themselves, or nothing, are asked. */
export function mayHaveBadges(element: Element): boolean {
  const holdsText =
    !element.firstElementChild ||
    element.localName === "li" ||
    (element.firstChild instanceof Text && /\S/.test(element.firstChild.data));
  return holdsText && mayHaveGeneratedText(element);
}

export function badgeOf(element: Element, pseudo: "::before" | "::after"): string {
  const text = generatedText(element, pseudo, (token) => counterText(element, token));
  // A single letter is an icon font's, and so is a digit or a sign in one.
  if (/[\p{L}\p{N}]{2}|[$€£¥✓✔✗✘☑☒☐★☆⚠]/u.test(text)) return text;
  return /[\d*+−%!-]/.test(text) && !/icon|awesome/i.test(getComputedStyle(element, pseudo).fontFamily) ? text : "";
}

/** A list item's number or sign, unless it is a plain bullet. */
export function markerOf(item: Element, style: CSSStyleDeclaration): string {
  const type = style.listStyleType;
  if (!style.display.includes("list-item") || /^(none|disc|circle|square|disclosure)/.test(type)) return "";
  if (type.startsWith('"')) return type.slice(1, -1).trim();
  const number = item.parentElement && numbersIn(item.parentElement).get(item);
  return typeof number === "number" ? `${spell(number, type)}.` : "";
}

const numbersIn = untilYield((list: Element): Map<Element, number> => {
  const items = childElements(list).filter((item) => item instanceof HTMLLIElement && item.checkVisibility());
  const step = list.hasAttribute("reversed") ? -1 : 1;
  let number = Number(list.getAttribute("start") ?? (step < 0 ? items.length : 1)) - step;
  const numbers = new Map<Element, number>();
  for (const item of items) {
    number = Number(item.getAttribute("value") ?? number + step);
    numbers.set(item, number);
  }
  return numbers;
});

function spell(number: number, style: string): string {
  let text = String(number);
  if (/alpha|latin/.test(style) && number >= 1 && number <= 26) text = String.fromCharCode(96 + number);
  if (style.includes("roman") && number >= 1 && number < 4000) {
    text = "";
    for (const [letters, worth] of Object.entries(ROMAN)) for (; number >= worth; number -= worth) text += letters;
  }
  return style.startsWith("upper") ? text.toUpperCase() : text;
}

/** The browser does not tell a counter's value, so the document is counted through. */
function counterText(element: Element, token: string): string {
  const [, all, name = "", separator = "", style = ""] =
    /^counter(s?)\(([\w-]+)(?:, "(.*)")?(?:, ([\w-]+))?\)$/.exec(token) ?? [];
  if (name === "list-item")
    return String((element.parentElement && numbersIn(element.parentElement).get(element)) ?? "");
  const values = countersNamed(name).get(element) ?? [];
  return (all ? values : values.slice(-1)).map((value) => spell(value, style)).join(separator);
}

const countersNamed = untilYield((name: string): Map<Element, number[]> => {
  const values = new Map<Element, number[]>();
  const amountIn = (list: string): number | undefined => {
    const parts = list.split(" ");
    return parts.includes(name) ? Number(parts[parts.indexOf(name) + 1]) : undefined;
  };
  // A counter lasts to the end of the parent of the element that has reset it.
  const open: { value: number; scope: Element | null }[] = [];
  for (const element of isSmall(document.documentElement, MAX_COUNTED)
    ? document.querySelectorAll("body,body *")
    : []) {
    if (!element.checkVisibility()) continue;
    while (open.length > 0 && !open.at(-1)?.scope?.contains(element)) open.pop();
    for (const style of [getComputedStyle(element), getComputedStyle(element, "::before")]) {
      const [reset, step] = [amountIn(style.counterReset), amountIn(style.counterIncrement)];
      if (reset !== undefined && open.at(-1)?.scope === element.parentElement) open.pop();
      if (reset !== undefined || (step !== undefined && open.length === 0))
        open.push({ value: reset ?? 0, scope: element.parentElement });
      const counter = open.at(-1);
      if (counter) counter.value = amountIn(style.counterSet) ?? counter.value + (step ?? 0);
    }
    values.set(
      element,
      open.map(({ value }) => value),
    );
  }
  return values;
});
