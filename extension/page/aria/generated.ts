// What CSS does to text: ::before, ::after and text-transform.
// Asking for a pseudo-element's style resolves it afresh, so long runs first ask the style sheets who can have one.

import { untilYield } from "../dom/memo";

/** Selectors of elements that may have generated text, by a class or tag that they require, or else by "*". */
type Candidates = Map<string, string>;

const LOOKUPS_BEFORE_INDEXING = 300;
const PSEUDO = /::?(before|after)\b/;
const STRING = /"(?:[^"\\]|\\.)*"/g;

interface Index {
  candidates: Candidates;
  /** For each sheet and group of rules, whether it is as it was. */
  checks: (() => boolean)[];
}

let kept: (Index & { sheets: CSSStyleSheet[] }) | undefined;

const runIn = untilYield((_: Document): { lookups: number; candidates?: Candidates | null } => ({ lookups: 0 }));

export function mayHaveGeneratedText(element: Element): boolean {
  const page = document;
  const run = runIn(page);
  if (++run.lookups === (kept ? 1 : LOOKUPS_BEFORE_INDEXING)) run.candidates = indexSheets(page);
  const candidates = run.candidates;
  // Shadow trees bring their own sheets, which also reach the host and its slotted children.
  if (!candidates || element.getRootNode() !== page || element.assignedSlot || element.shadowRoot) return true;
  const tag = element.localName;
  if (tag === "q" || tag.includes("-")) return true;
  if (isCandidate(element, candidates.get(tag)) || isCandidate(element, candidates.get("*"))) return true;
  const classes = element.getAttribute("class");
  return !!classes && classes.split(/\s+/).some((name) => isCandidate(element, candidates.get(`.${name}`)));
}

export function generatedText(
  element: Element,
  pseudo: "::before" | "::after",
  counter = (_token: string) => "",
): string {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (content === "none" || style.display === "none" || style.visibility !== "visible") return "";
  if (content.endsWith("-quote")) return content === "open-quote" ? "“" : content === "close-quote" ? "”" : "";
  // Functions are matched whole, so that the string in a url() is not taken for text.
  const tokens: string[] = content.match(/"(?:[^"\\]|\\.)*"|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|\//g) ?? [];
  const altAt = tokens.indexOf("/");
  const text = tokens
    .slice(altAt + 1)
    .map((token) => (token.startsWith("counter") ? counter(token) : tokenText(element, token)))
    .join("");
  const cased = altAt < 0 ? inRenderedCase(text, style) : text;
  return text && (altAt >= 0 || style.display !== "inline") ? ` ${cased} ` : cased;
}

export function inRenderedCase(text: string, { textTransform }: CSSStyleDeclaration): string {
  if (textTransform === "uppercase") return text.toUpperCase();
  if (textTransform === "lowercase") return text.toLowerCase();
  if (textTransform !== "capitalize") return text;
  return text.replace(/(?<![\p{L}\p{N}'’_])\p{Ll}/gu, (initial) => initial.toUpperCase());
}

function tokenText(element: Element, token: string): string {
  if (token.startsWith("attr(")) return element.getAttribute(token.slice(5, -1)) ?? "";
  if (!token.startsWith('"')) return "";
  // Computed strings use hex escapes for control characters only.
  return token.slice(1, -1).replace(/\\(?:[\da-f]+ ?|(.))/g, (_, literal?: string) => literal ?? " ");
}

function isCandidate(element: Element, selector: string | undefined): boolean {
  try {
    return selector !== undefined && element.matches(selector);
  } catch {
    return true;
  }
}

/** Null when a sheet is unreadable, as those from other origins are. */
function indexSheets(page: Document): Candidates | null {
  const sheets = [...page.styleSheets, ...Array.from(page.adoptedStyleSheets)];
  const hasSameSheets = kept?.sheets.length === sheets.length && kept.sheets.every((sheet, at) => sheet === sheets[at]);
  if (kept && hasSameSheets && kept.checks.every((isSame) => isSame())) return kept.candidates;
  kept = undefined;
  const index: Index = { candidates: new Map(), checks: [] };
  try {
    for (const sheet of sheets) indexRules(sheet.cssRules, "*", index);
  } catch {
    return null;
  }
  // Until then, an imported sheet may yet arrive.
  if (page.readyState === "complete") kept = { ...index, sheets };
  return index.candidates;
}

function indexRules(rules: CSSRuleList, outer: string, index: Index): void {
  const { length } = rules;
  const last = rules[length - 1];
  index.checks.push(() => rules.length === length && rules[length - 1] === last);
  for (const rule of rules) {
    const { selectorText, cssRules, styleSheet } = rule as Partial<CSSStyleRule & CSSImportRule>;
    const selectors = selectorText?.replace(/&|:scope\b/g, () => `:is(${outer})`) ?? outer;
    if (PSEUDO.test(selectors) && !/^(|none|normal|"")$/.test((rule as Partial<CSSStyleRule>).style?.content ?? "")) {
      indexSelectors(selectors, index.candidates);
    }
    const inner = styleSheet?.cssRules ?? cssRules;
    if (inner && (inner.length > 0 || !selectorText)) indexRules(inner, selectors, index);
  }
}

function indexSelectors(list: string, candidates: Candidates): void {
  // With arguments, strings and escapes masked, each comma and space that is left is a real separator.
  const mask = (text: string) => "%".repeat(text.length);
  let masked = list.replace(/\\[\da-f]+ ?|\\./g, mask).replace(STRING, mask);
  for (let before = ""; before !== masked; ) {
    before = masked;
    masked = masked.replace(/(?<=[([])[^()[\]]*[)\]]/g, mask).replace(/[([]%/g, ":%");
  }
  for (const { 0: shape, index } of masked.matchAll(/[^,]+/g)) {
    const end = shape.search(PSEUDO);
    if (end < 0) continue;
    const subject = shape.slice(0, end).split(" ").at(-1) ?? "";
    const key = (subject.match(/\.[\w-]+(?=$|[.:#])/) ?? subject.match(/^[a-z\d]+(?=$|[.:#])/))?.[0] ?? "*";
    const selector = list.slice(index, index + end) + (subject ? "" : "*");
    candidates.set(key, candidates.has(key) ? `${candidates.get(key)},${selector}` : selector);
  }
}
