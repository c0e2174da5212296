// What the style sheets show only while the pointer is over something else.

import { untilYield } from "./memo";

interface Revealed {
  /** Selectors that match, without a pointer, what :hover displays and what it makes visible. */
  display: string[];
  visibility: string[];
}

const HOVER = /(?<!\\):hover\b/g;
const bySheet = new WeakMap<CSSStyleSheet, Revealed & { size: number }>();

/** The property is the one that hides the element now. */
export function showsOnHover(element: Element, property: keyof Revealed): boolean {
  const selector = revealedIn(element.getRootNode())[property];
  return selector !== "" && element.matches(selector);
}

const revealedIn = untilYield((root: Node): Record<keyof Revealed, string> => {
  const { styleSheets = [], adoptedStyleSheets = [] } = root as Partial<Document>;
  const all = [...styleSheets, ...Array.from(adoptedStyleSheets)].map(indexOf);
  // :is forgives a selector that has become invalid.
  const anyOf = (selectors: string[]): string => (selectors.length > 0 ? `:is(${selectors})` : "");
  return { display: anyOf(all.flatMap((one) => one.display)), visibility: anyOf(all.flatMap((one) => one.visibility)) };
});

function indexOf(sheet: CSSStyleSheet): Revealed {
  const rules = rulesOf(sheet);
  let index = bySheet.get(sheet);
  if (index?.size !== rules.length) {
    index = { display: [], visibility: [], size: rules.length };
    addRules(rules, "*", index);
    bySheet.set(sheet, index);
  }
  return index;
}

/** A sheet from another origin cannot be read. */
function rulesOf(sheet: CSSStyleSheet): CSSRuleList | [] {
  try {
    return sheet.cssRules;
  } catch {
    return [];
  }
}

function addRules(rules: CSSRuleList | [], outer: string, index: Revealed): void {
  for (const rule of rules) {
    const { selectorText, cssRules, styleSheet, style } = rule as Partial<CSSStyleRule & CSSImportRule>;
    const selector = selectorText?.replaceAll("&", () => `:is(${outer})`) ?? outer;
    if (selector.includes(":hover") && style) {
      // What is hidden cannot be hovered itself.
      const unhovered = selector.replace(/(?<!\\):hover(?=,|$|::)/g, ":not(*)");
      const isInverse = selector.includes(":not(:hover)");
      const matching = isInverse ? selector : unhovered.replace(HOVER, ":is(*)");
      if (style.display && (style.display === "none") === isInverse) index.display.push(matching);
      if (style.visibility && (style.visibility === "hidden") === isInverse) index.visibility.push(matching);
    }
    const inner = styleSheet ? rulesOf(styleSheet) : cssRules;
    if (inner?.length) addRules(inner, selector, index);
  }
}
