// An element's box and styles, the rules behind them, and what sticks out.

import { refusal } from "../../base/failure";
import { clip, quote } from "../../base/text";
import type { Inspection, Overflow, StyleRule } from "../../base/wire.gen";
import { childElements, parentOf } from "../dom/dom";
import { mention } from "../snapshot/describe";

const MAX_RULES = 20;
const MAX_OVERFLOWING = 5;
const SIZING = [
  "width",
  "min-width",
  "white-space",
  "flex",
  "grid-template-columns",
  "margin-left",
  "left",
  "transform",
];
const INHERITED =
  /^(--|color$|font|line-height|text-(align|transform|indent)|letter-spacing|white-space|visibility|cursor|direction)/;

interface Applying {
  selector: string;
  style: CSSStyleDeclaration;
  source?: string;
}

class Sheets {
  unreadable = 0;
  private readonly byRoot = new Map<Node, (Applying & { matches: string })[]>();

  applyingTo(element: Element): Applying[] {
    const root = element.getRootNode() as Document | ShadowRoot;
    const all =
      this.byRoot.get(root) ??
      [...root.styleSheets, ...(root.adoptedStyleSheets ?? [])].flatMap((sheet) => this.rulesOf(sheet));
    this.byRoot.set(root, all);
    const own =
      element instanceof HTMLElement || element instanceof SVGElement
        ? [{ selector: "style attribute", style: element.style }]
        : [];
    return [
      ...all.filter(({ matches }) => CSS.supports(`selector(:is(${matches}))`) && element.matches(`:is(${matches})`)),
      ...own,
    ];
  }

  private rulesOf(sheet: CSSStyleSheet): (Applying & { matches: string })[] {
    const owner = sheet.ownerNode instanceof Element ? sheet.ownerNode : undefined;
    const source = (sheet.href ?? owner?.getAttribute("data-vite-dev-id"))
      ?.replace(/\?.*/, "")
      .split("/")
      .slice(-2)
      .join("/");
    const visit = (rules: CSSRuleList, outer: string, conditions: string): (Applying & { matches: string })[] =>
      [...rules].flatMap((rule) => {
        if (rule instanceof CSSImportRule) return rule.styleSheet ? this.rulesOf(rule.styleSheet) : [];
        if (rule instanceof CSSStyleRule) {
          const matches = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
          return [
            { matches, selector: conditions + clip(matches, 200), style: rule.style, source },
            ...visit(rule.cssRules, matches, conditions),
          ];
        }
        const isOff =
          (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) ||
          (rule instanceof CSSSupportsRule && !CSS.supports(rule.conditionText));
        if (!(rule instanceof CSSGroupingRule) || isOff) return [];
        return visit(rule.cssRules, outer, `${conditions}${rule.cssText.slice(0, rule.cssText.indexOf("{"))}`);
      });
    try {
      return sheet.disabled || !matchMedia(sheet.media.mediaText || "all").matches ? [] : visit(sheet.cssRules, "", "");
    } catch {
      this.unreadable++;
      return [];
    }
  }

  /** Without properties, all that each rule declares. */
  setting(element: Element, properties: string[]): StyleRule[] {
    return this.applyingTo(element).flatMap(({ selector, style, source }) => {
      const declared = (name: string): string[] => {
        const value = style.getPropertyValue(name);
        return value ? [`${name}: ${value}${style.getPropertyPriority(name) ? " !important" : ""};`] : [];
      };
      const declarations = clip(properties.length > 0 ? properties.flatMap(declared).join(" ") : style.cssText, 500);
      return declarations ? [{ selector, declarations, source }] : [];
    });
  }
}

export function inspect(given: string[], subject: Element | undefined): Inspection {
  const element = subject ?? document.documentElement;
  const asked = given.map((name) =>
    name.startsWith("--") ? name : name.replace(/(?<=[a-z])[A-Z]/g, "-$&").toLowerCase(),
  );
  const unknown = asked.find((name) => !CSS.supports(name, "initial"));
  if (unknown)
    throw refusal(
      "bad_request",
      `${quote(unknown)} is no CSS property.`,
      "Write it as in a style sheet, such as background-color.",
    );
  const [sheets, computed] = [new Sheets(), getComputedStyle(element)];
  const rules = sheets.setting(element, asked);
  let unset = asked.filter((name) => INHERITED.test(name) && sheets.setting(element, [name]).length === 0);
  for (let at = parentOf(element); at && unset.length > 0; at = parentOf(at)) {
    const outer = at;
    rules.unshift(...sheets.setting(outer, unset).map((rule) => ({ ...rule, inherited: true })));
    unset = unset.filter((name) => sheets.setting(outer, [name]).length === 0);
  }
  const declared = rules.flatMap(({ declarations }) =>
    [...declarations.matchAll(/(?:^|; )([a-z][a-z-]*):/g)].map(([, name = ""]) => name),
  );
  const shown = asked.length > 0 ? asked : ["display", ...declared.slice(-40)];
  const { x, y, width, height } = element.getBoundingClientRect();
  const round = (length: number): number => Math.round(length * 100) / 100;
  const notes = [
    ...(sheets.unreadable > 0
      ? [`${sheets.unreadable} style sheets are another origin's, and their rules cannot be read.`]
      : []),
    ...(rules.length > MAX_RULES ? [`${rules.length - MAX_RULES} earlier rules are left out: name properties.`] : []),
  ];
  return {
    element: subject ? mention(element) : "The page",
    box: { x: round(x), y: round(y), width: round(width), height: round(height) },
    styles: Object.fromEntries(shown.map((name) => [name, clip(computed.getPropertyValue(name), 300)])),
    rules: rules.slice(-MAX_RULES),
    overflow: subject ? [...stickingOut(subject, sheets), ...overflowOf(subject, sheets)] : overflowOfPage(sheets),
    notes,
  };
}

/** How far the element itself is wider than the page. */
function stickingOut(element: Element, sheets: Sheets): Overflow[] {
  const by = Math.round(element.getBoundingClientRect().right + scrollX - document.documentElement.clientWidth);
  const { scrollWidth, clientWidth } = document.documentElement;
  return by > 0 && scrollWidth > clientWidth
    ? [
        {
          element: `${mention(element)}, beyond the page`,
          side: "right",
          by,
          rules: sheets.setting(element, SIZING).slice(-3),
        },
      ]
    : [];
}

export function overflowOfPage(sheets = new Sheets()): Overflow[] {
  const root = document.documentElement;
  return beyond(root, { right: root.clientWidth - scrollX, bottom: Infinity }, sheets);
}

function overflowOf(element: Element, sheets: Sheets): Overflow[] {
  const { right, bottom } = element.getBoundingClientRect();
  return beyond(element, { right: right - element.scrollLeft, bottom: bottom - element.scrollTop }, sheets);
}

/** The outermost parts that reach past the edge. What scrolls or clips keeps its own parts in. */
function beyond(holder: Element, edge: { right: number; bottom: number }, sheets: Sheets): Overflow[] {
  const found: Overflow[] = [];
  const add = (element: Element, box: DOMRect, what: string): boolean => {
    const side = box.right - edge.right >= 1 ? "right" : box.bottom - edge.bottom >= 1 ? "bottom" : undefined;
    if (!side || box.width * box.height === 0) return false;
    const rules = sheets.setting(element, side === "right" ? SIZING : ["height", "min-height", "top"]).slice(-3);
    found.push({ element: what + mention(element), side, by: Math.round(box[side] - edge[side]), rules });
    return true;
  };
  const visit = (element: Element): void => {
    for (const child of childElements(element)) {
      const { overflowX, position, display, visibility } = getComputedStyle(child);
      if (found.length >= MAX_OVERFLOWING || display === "none" || (position === "fixed" && visibility !== "visible"))
        continue;
      if (!add(child, child.getBoundingClientRect(), "") && (overflowX === "visible" || child === document.body))
        visit(child);
    }
    const range = document.createRange();
    for (const node of element.childNodes) {
      if (!(node instanceof Text) || found.length >= MAX_OVERFLOWING) continue;
      range.selectNode(node);
      if (add(element, range.getBoundingClientRect(), "the text of ")) break;
    }
  };
  visit(holder);
  return found;
}
