// Roles, by WAI-ARIA 1.2 and HTML-AAM.

import { ariaLabelOf, labelledBy, words } from "../dom/attributes";
import { closest, parentOf } from "../dom/dom";

const CONTROLS = words(`button link textbox searchbox checkbox radio switch combobox listbox option slider spinbutton
  menuitem menuitemcheckbox menuitemradio tab treeitem`);
const STRUCTURES = words(`alert alertdialog application article banner blockquote cell columnheader complementary
  contentinfo dialog document feed figure form grid gridcell group heading img list listitem log main marquee math menu
  menubar meter navigation note progressbar radiogroup region row rowgroup rowheader scrollbar search separator status
  table tablist tabpanel timer toolbar tooltip tree treegrid`);
const TEXT_LEVEL = words(`generic caption code definition deletion emphasis insertion mark paragraph strong subscript
  superscript term time`);
const GLOBAL_ARIA =
  /^aria-(atomic|busy|controls|current|describedby|description|details|flowto|keyshortcuts|label|labell?edby|live|owns|relevant|roledescription)$/;

/** Turns "a:x b:y c" into a map in which c stands for itself. */
function table(pairs: string): Map<string, string> {
  return new Map([...words(pairs)].map((pair) => [pair.replace(/:.*/, ""), pair.replace(/.*:/, "")]));
}

const SYNONYMS = table(`image:img directory:list presentation:none none doc-backlink:link doc-biblioref:link
  doc-glossref:link doc-noteref:link doc-toc:navigation doc-index:navigation doc-pagelist:navigation doc-footnote:note
  doc-notice:note doc-tip:note doc-cover:img doc-pagebreak:separator graphics-document:document graphics-object:group
  graphics-symbol:img`);
const BY_TAG = table(`article blockquote button dialog figure main math meter search table address:group details:group
  fieldset:group hgroup:group optgroup:group h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading
  hr:separator iframe frame:iframe menu:list ol:list ul:list nav:navigation option output:status progress:progressbar
  textarea:textbox`);
const BY_INPUT_TYPE = table(`button color:button file:button image:button reset:button submit:button checkbox radio
  range:slider number:spinbutton search:searchbox hidden:`);

/** The element's role, or "" if it has none worth telling. */
export function roleOf(element: Element): string {
  const explicit = explicitRole(element);
  if (explicit === "none" && !refusesPresentation(element)) return "";
  const role = explicit === undefined || explicit === "none" ? implicitRole(element) : explicit;
  return role || (isEditingHost(element) ? "textbox" : "");
}

export function isControl(role: string): boolean {
  return CONTROLS.has(role);
}

function explicitRole(element: Element): string | undefined {
  const attribute = element.getAttribute("role");
  if (!attribute) return undefined;
  for (const token of attribute.toLowerCase().split(/\s+/)) {
    if ((token === "region" || token === "form") && !isNamed(element)) continue;
    if (CONTROLS.has(token) || STRUCTURES.has(token)) return token;
    if (TEXT_LEVEL.has(token)) return "";
    if (SYNONYMS.has(token)) return SYNONYMS.get(token);
  }
  return undefined;
}

function implicitRole(element: Element): string {
  const tag = element.localName;
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "";
    case "li":
      return element.parentElement && explicitRole(element.parentElement) === "none" ? "" : "listitem";
    case "input":
      return inputRole(element as HTMLInputElement);
    case "select": {
      const { size, multiple } = element as HTMLSelectElement;
      return size > 1 || (multiple && size !== 1) ? "listbox" : "combobox";
    }
    case "summary":
      return element.parentElement?.localName === "details" ? "button" : "";
    case "img":
      return element.getAttribute("alt") !== "" || isNamed(element) || refusesPresentation(element) ? "img" : "";
    case "svg":
      return isNamed(element) || element.querySelector(":scope > title") ? "img" : "";
    case "section":
      return isNamed(element) ? "region" : "";
    case "form":
      return isNamed(element) ? "form" : "";
    case "header":
      return isWithin(element, SECTION_OR_MAIN) ? "" : "banner";
    case "footer":
      return isWithin(element, SECTION_OR_MAIN) ? "" : "contentinfo";
    case "aside":
      return isWithin(element, SECTION) && !isNamed(element) ? "" : "complementary";
    case "tr":
    case "td":
    case "th":
      return tablePartRole(element);
    case "div":
    case "span":
      return isSliderHandle(element) ? "slider" : "";
    default:
      return BY_TAG.get(tag) ?? "";
  }
}

/** Older sliders are known only by their classes. */
function isSliderHandle(element: Element): boolean {
  const classes = element.getAttribute("class");
  if (!classes || !/(handle|thumb|knob)(?![a-z])/i.test(classes) || /scroll|resiz/i.test(classes)) return false;
  const track = element.parentElement;
  const around = `${classes} ${track?.getAttribute("class")} ${track?.parentElement?.getAttribute("class")}`;
  return (
    /slider|range|track|\birs\b/i.test(around) &&
    !/switch|toggle|scroll|carousel|swiper/i.test(around) &&
    element.textContent.length < 12 &&
    !element.parentElement?.closest("[role=slider],[role=switch],button") &&
    !track?.querySelector("img,[role=slider],input[type=range],input[type=checkbox]")
  );
}

function inputRole(input: HTMLInputElement): string {
  const role = BY_INPUT_TYPE.get(input.type) ?? "textbox";
  return input.list && /^(textbox|searchbox|spinbutton)$/.test(role) ? "combobox" : role;
}

function tablePartRole(part: Element): string {
  const owner = part.closest("table");
  const ownerRole = owner ? roleOf(owner) : "";
  if (ownerRole !== "table" && !ownerRole.endsWith("grid")) return "";
  if (part.localName === "tr") return "row";
  if (part.localName === "td") return ownerRole === "table" ? "cell" : "gridcell";
  const scope = (part as HTMLTableCellElement).scope;
  if (scope) return scope.startsWith("row") ? "rowheader" : "columnheader";
  const headsData = !part.closest("thead") && part.parentElement?.querySelector(":scope > td:not(:empty)");
  return headsData ? "rowheader" : "columnheader";
}

const SECTION = "article, aside, nav, section, [role=article], [role=complementary], [role=navigation]";
const SECTION_OR_MAIN = `${SECTION}, main, [role=main]`;

function isWithin(element: Element, selector: string): boolean {
  return closest(parentOf(element), (ancestor) => ancestor.matches(selector)) !== null;
}

/** Stops short of computing the name, which itself depends on roles. */
function isNamed(element: Element): boolean {
  return Boolean(ariaLabelOf(element) || element.getAttribute("title")?.trim() || labelledBy(element).length);
}

function refusesPresentation(element: Element): boolean {
  return (
    element.matches(":is(a[href], button, input, select, textarea, summary, iframe, [tabindex]):not(:disabled)") ||
    element.getAttributeNames().some((name) => GLOBAL_ARIA.test(name))
  );
}

function isEditingHost(element: Element): boolean {
  if (!element.hasAttribute("contenteditable")) return false;
  return (element as HTMLElement).isContentEditable && !element.parentElement?.isContentEditable;
}
