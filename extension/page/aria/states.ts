// States, from native properties where the element has them and from ARIA otherwise.

import { words } from "../dom/attributes";
import { focusedElement, parentOf } from "../dom/dom";
import { untilYield } from "../dom/memo";
import { speaksByAria } from "../dom/mutations";

const CHECKABLE = words("checkbox radio switch menuitemcheckbox menuitemradio option treeitem");
const SELECTABLE = words("option tab treeitem row gridcell columnheader rowheader");
const NEVER_HOSTS = words("li ul ol dd dt dl td th tr tbody table");
const HAS_NATIVE_STATE = words("button dialog fieldset input optgroup option select summary textarea");

/** The states that hold. */
export function statesOf(element: Element, role: string): string[] {
  const isNative = HAS_NATIVE_STATE.has(element.localName) || element.localName.includes("-");
  const isActive = element === activeDescendant(document);
  if (!isNative && !isActive && !hasAria(element)) return isAriaDisabled(element) ? ["disabled"] : [];
  const aria = (name: string) => element.getAttribute(`aria-${name}`)?.toLowerCase() || undefined;
  const checked = CHECKABLE.has(role) ? (nativeChecked(element) ?? aria("checked")) : undefined;
  const pressed = role === "button" ? aria("pressed") : undefined;
  const expanded = nativeExpanded(element) ?? aria("expanded");
  const selected = element instanceof HTMLOptionElement ? element.selected : aria("selected") === "true";
  const holds = {
    disabled: isDisabled(element),
    checked: checked === "true",
    mixed: (checked === "mixed" && role.endsWith("checkbox")) || pressed === "mixed",
    pressed: pressed === "true",
    selected: selected && SELECTABLE.has(role),
    expanded: expanded === "true",
    collapsed: expanded === "false",
    required: aria("required") === "true" || element.matches(":required"),
    invalid: (aria("invalid") ?? "false") !== "false" || element.matches(":user-invalid"),
    readonly: aria("readonly") === "true" || element.matches(":is(input, textarea)[readonly]"),
    current: (aria("current") ?? "false") !== "false",
    active: isActive,
    busy: aria("busy") === "true",
    modal: role.endsWith("dialog") && (aria("modal") === "true" || element.matches(":modal")),
  };
  return Object.entries(holds).flatMap(([state, isHeld]) => (isHeld ? state : []));
}

/** Where the keyboard is, in a widget that keeps the focus itself. */
const activeDescendant = untilYield(
  (_: Document): Element | false => focusedElement()?.ariaActiveDescendantElement ?? false,
);

export function isDisabled(element: Element): boolean {
  return element.matches(":disabled") || isAriaDisabled(element);
}

export function headingLevel(element: Element): number {
  const stated = Number.parseInt(element.getAttribute("aria-level") ?? "", 10);
  return stated > 0 ? stated : Number(/^h([1-6])$/.exec(element.localName)?.[1] ?? 2);
}

function hasAria(element: Element): boolean {
  return element.getAttributeNames().some((name) => name.startsWith("aria-"));
}

function isAriaDisabled(element: Element): boolean {
  if (element.closest("[aria-disabled=true]")) return true;
  // That misses ancestors across shadow boundaries. Climbing to those is slow, so it is done once for each branch.
  let branch = element;
  for (let up = branch.parentElement; up && NEVER_HOSTS.has(up.localName); up = up.parentElement) branch = up;
  return isBranchDisabled(branch);
}

const isBranchDisabled = untilYield((branch: Element): boolean => {
  const parent = parentOf(branch);
  return parent !== null && isAriaDisabled(parent);
});

function nativeChecked(element: Element): string | undefined {
  if (
    !(element instanceof HTMLInputElement) ||
    !/^(checkbox|radio)$/.test(element.type) ||
    (speaksByAria.has(element) && !element.indeterminate)
  )
    return undefined;
  return element.indeterminate && element.type === "checkbox" ? "mixed" : String(element.checked);
}

function nativeExpanded(element: Element): string | undefined {
  const parent = element.parentElement;
  if (element.localName === "summary" && parent instanceof HTMLDetailsElement) return String(parent.open);
  const popover = (element as Partial<HTMLButtonElement>).popoverTargetElement;
  return popover ? String(popover.matches(":popover-open")) : undefined;
}
