// What a field is, and what it holds.

import { roleOf } from "../aria/role";
import { codeEditorOf, drawnText } from "../dom/code-editors";
import { isMicroscopic } from "../dom/contrast";
import { allElements, closest, editContextOf, isSmall, shadowOf } from "../dom/dom";
import { speaksByAria } from "../dom/mutations";
import { isSecret } from "../dom/secrets";
import { isShown, readableText, showsText, visibilityOf } from "../dom/visibility";
import { backingOf, frontOf } from "./backing";

/**
 * "direct" fields (dates, colours, ranges) are set as a whole. "choice" and "slider" are widgets
 * that a page built itself, and "radios" is a group of radio buttons.
 */
export type FieldKind =
  "text" | "editor" | "toggle" | "radio" | "radios" | "select" | "direct" | "choice" | "slider" | "file" | "";

export function kindOf(element: Element): FieldKind {
  if (element instanceof HTMLSelectElement) return "select";
  if (element instanceof HTMLInputElement) {
    if (/^(date|time|datetime-local|month|week|color|range)$/.test(element.type)) return "direct";
    if (/^(button|submit|reset|image|hidden)$/.test(element.type)) return "";
    if (element.type === "checkbox") return "toggle";
    if (element.type === "radio" || element.type === "file") return element.type;
    const isFixed = element.readOnly || element.ariaReadOnly === "true" || element.inputMode === "none";
    return isFixed && (element.role === "combobox" || isDropdown(element)) ? "choice" : "text";
  }
  if (element instanceof HTMLTextAreaElement) return codeEditorOf(element) ? "editor" : "text";
  if (isEditor(element)) return "editor";
  const role = roleOf(element);
  if (/^(checkbox|switch|menuitemcheckbox)$/.test(role) || element.ariaPressed !== null) return "toggle";
  if (role === "radio" || role === "menuitemradio") return "radio";
  if (role === "combobox" || role === "listbox" || element.ariaHasPopup === "listbox") return "choice";
  if (role === "slider" || role === "spinbutton") return "slider";
  if (role === "radiogroup" || (role === "group" && element.querySelector("[type=radio],[role=radio]")))
    return "radios";
  return "";
}

/** Whether an element without a role that says so opens a list to choose from. */
export function isDropdown(element: Element): boolean {
  if (/^(true|menu|listbox|tree)$/.test(element.ariaHasPopup ?? "")) return true;
  // One link of several is an entry of such a list.
  if (
    element.matches("a") &&
    [element.previousElementSibling, element.nextElementSibling].some((other) => other?.matches("a"))
  )
    return false;
  const around = [element, element.parentElement, element.parentElement?.parentElement];
  const classes = around.map((at) => at?.getAttribute("class")).join(" ");
  return (
    /(select|dropdown|combo(box)?|chosen)(?![a-z]|-none|-text|-all)/i.test(classes) &&
    !element.closest("[role^=menu],[class*=menu]")
  );
}

function isEditor(element: Element): boolean {
  if (!(element instanceof HTMLElement)) return false;
  return element.isContentEditable || editContextOf(element) !== undefined;
}

/** The field that an element is, labels, is a part of or wraps. */
export function fieldOf(element: Element): Element {
  if (element instanceof HTMLLabelElement && element.control) return fieldOf(element.control);
  if (element instanceof HTMLSelectElement) return frontOf(element) ?? element;
  const kind = kindOf(element);
  if (kind === "editor") return closest(element, (at) => !at.parentElement?.isContentEditable) ?? element;
  if (kind) return sliderFor(element) ?? element;
  const shadow = shadowOf(element);
  const inner = [...allElements(element), ...(shadow ? allElements(shadow) : [])];
  const fields = inner.filter(
    (at) => kindOf(at) && !at.parentElement?.isContentEditable && !at.ariaHidden && isShown(at),
  );
  if (fields.length === 1 && fields[0]) return fields[0];
  return element.closest("[role=listbox],[role=menu]") ? element : (element.closest("[role=combobox]") ?? element);
}

/** The slider that is drawn for a field which only carries its value. */
function sliderFor(field: Element): Element | undefined {
  if (!field.matches("input[readonly]") || field.clientWidth > 2) return undefined;
  const drawn = [field.previousElementSibling, field.nextElementSibling].flatMap((at) =>
    at && isSmall(at, 200) ? [...allElements(at)] : [],
  );
  const sliders = drawn.filter((at) => kindOf(at) === "slider");
  return sliders.length === 1 ? sliders[0] : undefined;
}

export function isOn(element: Element): boolean {
  if (element instanceof HTMLInputElement && !speaksByAria.has(element)) return element.checked;
  return element.ariaChecked === "true" || element.ariaPressed === "true";
}

function isMixed(element: Element): boolean {
  return element instanceof HTMLInputElement
    ? element.indeterminate
    : [element.ariaChecked, element.ariaPressed].includes("mixed");
}

export function fieldValue(element: Element): string {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  const kind = kindOf(element);
  if (kind === "toggle" && isMixed(element)) return "mixed";
  if (kind === "toggle" || kind === "radio") return String(isOn(element));
  if (element instanceof HTMLInputElement) {
    if (kind === "file") return [...(element.files ?? [])].map((file) => file.name).join(", ");
    return kind ? element.value : "";
  }
  if (kind === "editor") {
    const code = codeEditorOf(element);
    return code ? drawnText(code) : editorText(element);
  }
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (element.role === "combobox") {
    const backing = backingOf(element);
    return backing
      ? fieldValue(backing)
      : readableText(element, 200, undefined, (part) => isList(part) || part.localName === "label");
  }
  return element.ariaValueText ?? element.ariaValueNow ?? "";
}

export function isList(element: Element): boolean {
  return /^(listbox|menu|tree|option)$/.test(element.getAttribute("role") ?? "");
}

/** The value as a reply may show it. */
export function shownValue(element: Element): string {
  const value = fieldValue(element);
  return isSecret(element) ? (value ? "(filled)" : "(empty)") : value;
}

/** An editor's text with one line for each block. innerText doubles the breaks between paragraphs. */
function editorText(editor: Element): string {
  const context = editContextOf(editor);
  if (context && !editor.hasChildNodes()) return context.text;
  const lines: string[] = [];
  let line: string | undefined;
  const endLine = (): void => {
    if (line !== undefined) lines.push(line);
    line = undefined;
  };
  const visit = (node: Node): void => {
    if (node instanceof Text) {
      const text = node.data.replace(/[\u200b\ufeff]/g, "").replaceAll("\u00a0", " ");
      if (line !== undefined || !/^\s*\n\s*$/.test(text)) line = (line ?? "") + text;
    } else if (node instanceof HTMLBRElement) {
      line ??= "";
      endLine();
    } else if (
      node instanceof Element &&
      node.ariaHidden !== "true" &&
      node.checkVisibility({ opacityProperty: node !== editor })
    ) {
      const style = getComputedStyle(node);
      if (!node.firstElementChild && isMicroscopic(style)) return;
      const isBlock = !style.display.startsWith("inline");
      if (isBlock) endLine();
      node.childNodes.forEach(visit);
      if (isBlock) endLine();
    }
  };
  visit(editor);
  endLine();
  return lines.join("\n");
}

/** Whether typing in the field brings up a list to choose from. */
export function offersChoices(field: Element): boolean {
  if (field.ariaHasPopup === "dialog") return false;
  if (
    roleOf(field) === "combobox" ||
    field.ariaHasPopup === "listbox" ||
    /list|both/.test(field.ariaAutoComplete ?? "")
  )
    return true;
  return field.matches("[class*=select i] > input,[class*=search i] > input") && backingOf(field) !== undefined;
}

/** Whether a field only takes the keys for something that is drawn elsewhere, as a terminal's or a sheet's does. */
export function isProxy(field: Element): boolean {
  if (codeEditorOf(field)) return false;
  const { width, height } = field.getBoundingClientRect();
  return !showsText(visibilityOf(field)) || width < 3 || height < 3 || Number(getComputedStyle(field).zIndex) < 0;
}
