// Many widgets hide a native select and draw their own beside it. The select holds the truth, and
// the widget takes the input.

import { isSmall } from "../dom/dom";
import { isShown, showsText, visibilityOf } from "../dom/visibility";

const MAX_CLIMB = 5;
const WIDGETS = "[role=combobox],[aria-haspopup=listbox],[aria-autocomplete]";

function isHiddenSelect(element: Element | null): element is HTMLSelectElement {
  return element instanceof HTMLSelectElement && !showsText(visibilityOf(element));
}

/** The hidden select that a widget stands for. */
export function backingOf(field: Element): HTMLSelectElement | undefined {
  let at: Element | null = field;
  for (let climbed = 0; at && climbed < MAX_CLIMB; climbed++, at = at.parentElement) {
    const holdsOthers = at.querySelectorAll("select").length > 1 || at.matches("form,body");
    if (holdsOthers || !isSmall(at, 2000)) break;
    const select = [at.querySelector("select"), at.previousElementSibling].find(isHiddenSelect);
    const front = select && frontOf(select);
    if (front && (front.contains(field) || field.contains(front) || select.nextElementSibling?.contains(field)))
      return select;
  }
  return undefined;
}

/** The widget that stands for a hidden select. */
export function frontOf(element: Element): Element | undefined {
  if (!isHiddenSelect(element)) return undefined;
  const next = element.nextElementSibling;
  const around = element.parentElement?.closest("[role=combobox],[role=listbox]");
  return [around ?? [], next ?? [], [...(next?.querySelectorAll(WIDGETS) ?? [])]]
    .flat()
    .find((at) => at.matches(WIDGETS) && isShown(at));
}

export function chosenIn(select: HTMLSelectElement): string[] {
  return [...select.selectedOptions].map((option) => option.label);
}
