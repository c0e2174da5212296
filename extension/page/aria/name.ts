// Accessible names, by accname 1.2 and HTML-AAM. Where those leave room, this follows Chromium.

import { ariaLabelOf, labelledBy, words } from "../dom/attributes";
import { childElements, eachChild, squeeze } from "../dom/dom";
import { untilYield } from "../dom/memo";
import { isSecret } from "../dom/secrets";
import { generatedText, inRenderedCase, mayHaveGeneratedText } from "./generated";
import { isControl, roleOf } from "./role";

const NAMED_BY_CONTENT = words(`button cell checkbox clickable columnheader gridcell heading link menuitem
  menuitemcheckbox menuitemradio option radio row rowheader switch tab tooltip treeitem`);
/** Containers whose content stays out of an ancestor's name, as a submenu stays out of its menu item's. */
const CONTAINERS = words(`alert alertdialog application article banner blockquote complementary contentinfo dialog
  document feed figure form grid group iframe img log main marquee menu menubar navigation note radiogroup search
  separator status tablist tabpanel timer toolbar tree treegrid`);
const RANGES = words("slider spinbutton scrollbar progressbar meter");
const LABELABLE = words("button input meter output progress select textarea");
/** Elements whose children are not text that a person reads. A textarea's child is its initial value. */
const OPAQUE = words("script style noscript template title desc metadata iframe audio video input textarea select");
const CAPTIONS: Record<string, string> = { fieldset: "legend", table: "caption", optgroup: "legend" };
const BUTTON_DEFAULTS: Record<string, string> = { submit: "Submit", image: "Submit", reset: "Reset", button: "" };
const ICON_GLYPHS = /\p{Private_Use}/gu;

interface Walk {
  /** The element being named and those on the way down, which must not be entered again. */
  readonly seen: Set<Element>;
  /** Whether aria-labelledby led here. It is followed once only. */
  readonly referenced: boolean;
  /** A hidden element that is referred to lends all its text, hidden or not. */
  readonly includesHidden: boolean;
}

export function nameOf(element: Element, role: string): string {
  return computeName(element, NAMED_BY_CONTENT.has(role));
}

/** The name that a hidden element will have once it shows. */
export function hiddenNameOf(element: Element, role: string): string {
  return computeName(element, NAMED_BY_CONTENT.has(role), true);
}

/** The name without name from content. */
export function authorNameOf(element: Element): string {
  return computeName(element, false);
}

function computeName(element: Element, fromContent: boolean, includesHidden = false): string {
  if (!fromContent && !element.hasAttributes() && /^(li|tr|td|th|ul|ol|div)$/.test(element.localName)) return "";
  if (fromContent && isPlainLink(element)) {
    return tidy(inRenderedCase(element.textContent, getComputedStyle(element))) || tidy(tooltipOf(element));
  }
  const walk: Walk = { seen: new Set([element]), referenced: false, includesHidden };
  return (
    tidy(referencedText(element, walk)) ||
    tidy(ariaLabelOf(element)) ||
    tidy(nativeText(element, walk)) ||
    (fromContent && tidy(contentText(element, walk))) ||
    tidy(tooltipOf(element))
  );
}

function isPlainLink(element: Element): boolean {
  return (
    element.localName === "a" &&
    element.firstElementChild === null &&
    !element.hasAttribute("aria-label") &&
    !element.hasAttribute("aria-labelledby") &&
    !mayHaveGeneratedText(element)
  );
}

function tidy(text: string): string {
  // Most names are ASCII words with single spaces, and testing for that is cheaper than replacing.
  return /[^ -~]|^ | $| {2}/.test(text) ? squeeze(text.replace(ICON_GLYPHS, "")) : text;
}

function referencedText(element: Element, walk: Walk): string {
  if (walk.referenced) return "";
  const targets = labelledBy(element);
  const texts = targets.map((target) => {
    const includesHidden = isHidden(target) || !!target.closest("[aria-hidden=true]");
    const seen = new Set(target === element ? [] : [element]);
    return embeddedText(target, { seen, referenced: true, includesHidden }, target !== element);
  });
  for (const target of targets) walk.seen.add(target);
  return texts.join(" ");
}

function isHidden(element: Element): boolean {
  return !element.checkVisibility({ visibilityProperty: true }) && getComputedStyle(element).display !== "contents";
}

// `element.labels` searches the whole page for each element.
const labelsIn = untilYield((root: Node) =>
  Map.groupBy((root as ParentNode).querySelectorAll("label"), (label): Element | null => label.control),
);

/** The name that HTML or SVG markup gives. */
function nativeText(element: Element, walk: Walk): string {
  const tag = element.localName;
  if (LABELABLE.has(tag) || tag.includes("-")) {
    const labels = labelsIn(element.getRootNode()).get(element) ?? [];
    const text = labels.map((label) => (isHidden(label) ? "" : childText(label, walk))).join(" ");
    if (text.trim()) return text;
  }
  if (tag === "input") return inputButtonText(element as HTMLInputElement);
  if (tag === "img" || tag === "area") return element.getAttribute("alt") ?? "";
  if ((tag === "option" || tag === "optgroup") && element.hasAttribute("label"))
    return element.getAttribute("label") ?? "";
  if (element instanceof SVGElement) {
    return element.querySelector(":scope > title")?.textContent ?? element.getAttribute("xlink:title") ?? "";
  }
  const caption = CAPTIONS[tag] && element.querySelector(`:scope > ${CAPTIONS[tag]}`);
  return caption ? childText(caption, walk) : tag === "table" ? (element.getAttribute("summary") ?? "") : "";
}

function inputButtonText(input: HTMLInputElement): string {
  if (input.type === "file") return input.title || (input.multiple ? "Choose Files" : "Choose File");
  const fallback = BUTTON_DEFAULTS[input.type];
  if (fallback === undefined) return "";
  if (input.type === "image") return input.alt || input.value || input.title || fallback;
  return input.getAttribute("value") ?? fallback;
}

function tooltipOf(element: Element): string {
  const placeholder = element.matches("input, textarea") && element.getAttribute("placeholder");
  return element.getAttribute("title")?.trim() || placeholder || element.getAttribute("aria-placeholder") || "";
}

function contentText(element: Element, walk: Walk): string {
  if (OPAQUE.has(element.localName)) return "";
  let text = "";
  const folded = element.localName === "details" && !element.hasAttribute("open") && !walk.includesHidden;
  eachChild(element, (child) => {
    if (folded && child.nodeName !== "SUMMARY") return;
    if (child.nodeType === Node.TEXT_NODE) text += inRenderedCase(child.nodeValue ?? "", getComputedStyle(element));
    else if (child.nodeType === Node.ELEMENT_NODE) text += childText(child as Element, walk);
  });
  if (walk.includesHidden || !mayHaveGeneratedText(element)) return text;
  return generatedText(element, "::before") + text + generatedText(element, "::after");
}

/** What a descendant or a label adds, with spaces around it unless it flows with the text beside it. */
function childText(element: Element, walk: Walk): string {
  if (walk.seen.has(element)) return " ";
  if (element.localName === "br" || element.localName === "wbr") return " ";
  const style = getComputedStyle(element);
  const display = style.display;
  if (!walk.includesHidden && display === "none") return "";
  const gap = display === "inline" ? "" : " ";
  if (walk.includesHidden) return ` ${embeddedText(element, walk, true)} `;
  if (element.getAttribute("aria-hidden") === "true" || element.hasAttribute("inert")) return gap;
  // An invisible element can have visible children.
  if (style.visibility !== "visible")
    return (
      gap +
      childElements(element)
        .map((child) => childText(child, walk))
        .join("") +
      gap
    );
  return gap + embeddedText(element, walk, true) + gap;
}

/** What an element contributes to the name of another, or of itself by way of aria-labelledby. */
function embeddedText(element: Element, walk: Walk, withValue: boolean): string {
  walk.seen.add(element);
  const role = roleOf(element);
  if (!role && element.localName === "img") return "";
  const value = withValue ? valueText(element, role, walk) : undefined;
  const given =
    value?.trim() || referencedText(element, walk).trim() || ariaLabelOf(element) || nativeText(element, walk);
  if (given.trim()) return ` ${given} `;
  const enters =
    value === undefined && (walk.referenced || !CONTAINERS.has(role) || element.matches("details, address"));
  const content = enters ? contentText(element, walk) : "";
  if (content.trim()) return isControl(role) && role !== "link" ? ` ${content} ` : content;
  const tooltip = role || walk.referenced ? tooltipOf(element) : "";
  return tooltip ? ` ${tooltip} ` : content;
}

/** The value that stands for a control inside a name, or undefined if the element is not of that kind. */
function valueText(element: Element, role: string, walk: Walk): string | undefined {
  if (!role) return undefined;
  const isRange = RANGES.has(role);
  if (!isRange && !/^(textbox|searchbox|combobox|listbox)$/.test(role)) return undefined;
  if (isSecret(element)) return "";
  const stated = isRange && (element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow"));
  if (stated) return stated;
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, ({ label }) => label).join(" ");
  if (element.matches("input, textarea, meter, progress[value]")) return String((element as HTMLInputElement).value);
  if (role !== "listbox") return isRange ? "" : contentText(element, walk);
  return Array.from(element.querySelectorAll("[aria-selected=true]"), (option) => childText(option, walk)).join(" ");
}
