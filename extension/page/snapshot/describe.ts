// One element as a snapshot line.

import { clip, hasWords, quote } from "../../base/text";
import type { Line } from "../../base/wire.gen";
import { nameOf } from "../aria/name";
import { isControl, roleOf } from "../aria/role";
import { statesOf } from "../aria/states";
import { isPartlyDrawn } from "../dom/code-editors";
import { Contrast } from "../dom/contrast";
import { focusedElement, squeeze } from "../dom/dom";
import { isSecret } from "../dom/secrets";
import { drawsOnlyPart, hasUndrawnRows } from "../dom/virtual";
import { isReadable, readableText } from "../dom/visibility";
import { iconOf, statesByClass } from "./classes";
import { refOf } from "./refs";
import { Rows, textNodesOf } from "./rows";
import { fieldValue, isList, kindOf } from "./values";

const MAX_VALUE = 500;
const MAX_OPTIONS = 12;
const MAX_CONTEXT = 80;
const MAX_SHOWN = 300;
const READABLE_ID = /^[a-z][a-z_-]{2,23}$/i;
const FORMATTED_INPUTS = /^(date|time|datetime-local|month|week|color|file)$/;

/** Describes elements, sharing what it learns of rows and colours while the DOM stands still. */
export class Describer {
  readonly rows = new Rows();
  readonly contrast = new Contrast();
  private readonly contexts = new Map<Element, string>();
  private readonly focused = focusedElement();

  /** whole lifts the limits on a value's length and on the number of options. */
  control(element: Element, role: string, whole = false, name = nameOf(element, role)): Line {
    const line: Line = { depth: 0, role, name, ref: refOf(element, this.rows, role, name) };
    const states = statesOf(element, role);
    if (role === "link" || (role === "button" && !(element instanceof HTMLInputElement))) {
      // The label that an author gave may leave out what the control shows, such as a chosen date.
      const shown = element.hasAttribute("aria-label") ? readableText(element, MAX_SHOWN, this.contrast) : "";
      if (shown.length > 1 && hasWords(shown) && !name.includes(shown)) line.value = clip(shown, MAX_SHOWN);
    } else if (isSecret(element)) {
      states.push(fieldValue(element) ? "filled" : "empty");
    } else if (!/^(toggle|radio)$/.test(kindOf(element))) {
      line.value = clip(fieldValue(element), whole ? Infinity : MAX_VALUE) || undefined;
    }
    if (element instanceof HTMLInputElement && FORMATTED_INPUTS.test(element.type)) states.push(`type=${element.type}`);
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
      const { placeholder, value } = element;
      if (!value && hasWords(placeholder) && !name.includes(squeeze(placeholder)))
        line.placeholder = clip(placeholder, MAX_CONTEXT);
    }
    // The browser shows why it refused a form in a bubble that is no part of the page.
    if (states.includes("invalid") && "validationMessage" in element && !isSecret(element))
      line.error = clip(String(element.validationMessage), MAX_SHOWN) || undefined;
    if (element instanceof HTMLSelectElement) line.options = optionsOf(element, whole ? Infinity : MAX_OPTIONS);
    if (element === this.focused && /box$/.test(role) && role !== "checkbox") states.push("focused");
    if (role === "slider") states.push(...rangeOf(element));
    if (role === "treeitem" && element.ariaLevel) states.push(`level=${Number(element.ariaLevel)}`);
    if (
      role === "textbox"
        ? kindOf(element) === "editor" && isPartlyDrawn(element)
        : role === "listbox" && (hasUndrawnRows(element) || drawsOnlyPart(element))
    )
      states.push("partial");
    states.push(...statesByClass(element, states));
    if (!hasWords(name)) {
      if (role !== "link" && role !== "listbox") line.context = this.context(element);
      if (line.context === line.value) line.context = undefined;
      if (role !== "link" && !line.context && READABLE_ID.test(element.id)) states.push(`id=${element.id}`);
      else if (/^(button|link|tab|menuitem)$/.test(role)) states.push(...iconOf(element));
    }
    if (states.length > 0) line.states = states;
    return line;
  }

  /** Any element, with its context. */
  line(element: Element): Line {
    const role = roleOf(element);
    const line: Line = isControl(role)
      ? this.control(element, role)
      : {
          depth: 0,
          role: role || "text",
          name: nameOf(element, role) || clip(readableText(element, MAX_CONTEXT, this.contrast), MAX_CONTEXT),
          ref: refOf(element, this.rows, role),
        };
    const context = this.context(element);
    return { ...line, context: context === line.name ? undefined : context };
  }

  /** The text of the element's row or card, else of the few things around it. */
  context(element: Element): string | undefined {
    const parent = element.parentElement;
    // The rows of a list next to the element say nothing about it.
    const isNear =
      parent && parent !== document.body && parent.childElementCount <= 3 && !parent.querySelector("li,tr");
    const near = isNear ? parent : undefined;
    const row = this.rows.around(element)?.row ?? near;
    if (!row) return undefined;
    let text = this.contexts.get(row);
    if (text === undefined) {
      const nodes = textNodesOf(row).filter((node) => isReadable(node, this.contrast));
      text = clip(squeeze(nodes.map((node) => node.data).join(" ")), MAX_CONTEXT);
      this.contexts.set(row, text);
    }
    return text || undefined;
  }
}

/** An option as a caller can name it: with its group, or else with its value if it has a namesake. */
export function optionNames(select: HTMLSelectElement): Map<HTMLOptionElement, string> {
  const qualified = (option: HTMLOptionElement): string => {
    const group = option.closest("optgroup")?.label;
    return group ? `${group} > ${option.label}` : option.label;
  };
  const namesakes = Map.groupBy(select.options, qualified);
  const hasRival = (option: HTMLOptionElement): boolean =>
    namesakes.get(qualified(option))?.some(({ value }) => value !== option.value) ?? false;
  return new Map(
    [...select.options].map((option) => [
      option,
      qualified(option) + (hasRival(option) ? ` (${clip(option.value, 30)})` : ""),
    ]),
  );
}

function optionsOf(select: HTMLSelectElement, limit: number): string[] {
  const labels = [...optionNames(select)]
    .filter(([option]) => !option.disabled && !option.hidden)
    .map(([, name]) => name);
  return labels.length > limit ? [...labels.slice(0, limit - 2), `… ${labels.length - limit + 2} more`] : labels;
}

/** A slider's ends or, if it tells no value, where its handle is. */
function rangeOf(slider: Element): string[] {
  const native = slider instanceof HTMLInputElement ? slider : undefined;
  const [min, max] = [
    slider.ariaValueMin ?? (native && (native.min || 0)),
    slider.ariaValueMax ?? (native && (native.max || 100)),
  ];
  if (max) return [`range=${Number(min ?? 0)}..${Number(max)}`];
  const [handle, track] = [slider.getBoundingClientRect(), slider.parentElement?.getBoundingClientRect()];
  if (fieldValue(slider) || !track || track.width < 2 * handle.width) return [];
  return [`at=${Math.round((100 * (handle.x + handle.width / 2 - track.x)) / track.width)}%`];
}

/** Words that say what an element is for although no person sees them. */
export function hintsOf(element: Element): string {
  const own = ["type", "name", "id", "placeholder", "autocomplete", "title", "data-testid"].map((name) =>
    element.getAttribute(name),
  );
  const icon = hasWords(element.textContent)
    ? []
    : [element.classList.value, element.firstElementChild?.classList.value];
  return clip(squeeze([...own, ...icon].join(" ")), 200);
}

/** A few words on an element, for a message. */
export function mention(element: Element): string {
  const role = roleOf(element);
  const text =
    (role && nameOf(element, role)) ||
    readableText(element, MAX_CONTEXT, undefined, (part) => part !== element && isList(part));
  const id = element.getAttribute("id");
  const mark = id ? `#${id}` : element.classList[0] ? `.${element.classList[0]}` : "";
  const what = role || `<${element.localName}${clip(mark, 40).replace(/[^\w#.…-]/g, "")}>`;
  return `${what}${text ? ` ${quote(text)}` : ""} [e${refOf(element, new Rows())}]`;
}
