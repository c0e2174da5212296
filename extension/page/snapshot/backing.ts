// Many widgets hide a native select and draw their own beside it. The select holds the truth, and
// the widget takes the input.

import { isSmall } from "../dom/dom";
import { isShown, readableText, showsText, visibilityOf } from "../dom/visibility";

const MAX_CLIMB = 5;
const WIDGETS = "[role=combobox],[aria-haspopup=listbox],[aria-autocomplete]";

function isHiddenSelect(element: Element | null): element is HTMLSelectElement {
  return element instanceof HTMLSelectElement && !showsText(visibilityOf(element));
}

/** The hidden select that a widget stands for. */
export function backingOf(field: Element): HTMLSelectElement | undefined {
  if (field instanceof HTMLSelectElement) return field;
  let at: Element | null = field;
  for (let climbed = 0; at && climbed < MAX_CLIMB; climbed++, at = at.parentElement) {
    const holdsOthers = at.querySelectorAll("select").length > 1 || at.matches("form,body");
    if (holdsOthers || !isSmall(at, 2000)) break;
    const select = [at.querySelector("select"), at.previousElementSibling].find(isHiddenSelect);
    const front = select && (frontOf(select) ?? skinOf(select));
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

/** What a page draws, without any role, in place of a select that no pointer can reach. */
export function skinOf(element: Element): Element | undefined {
  if (!isHiddenSelect(element) || frontOf(element)) return undefined;
  const { gone, invisible, clip } = visibilityOf(element);
  if (!gone && !invisible && !clip && element.clientWidth > 2 && getComputedStyle(element).pointerEvents !== "none")
    return undefined;
  const wrapper = element.parentElement?.childElementCount === 1 ? element.parentElement : undefined;
  const labels = [...element.options].map(({ label }) => label).filter(Boolean);
  const around = (wrapper ?? element).parentElement;
  const hasOptions =
    around &&
    isSmall(around, 2000) &&
    around.querySelectorAll("select").length === 1 &&
    labels.slice(0, 3).every((label) => around.textContent.split(label).length > 2);
  const isSkin = (at: Element | null | undefined): at is Element => {
    if (!at || at.matches("label,select,[type=submit]") || at.querySelector("select") || !showsText(visibilityOf(at)))
      return false;
    if (/select|dropdown|chosen|combo/i.test(`${at.getAttribute("class")} ${at.getAttribute("id")}`)) return true;
    const looksOperable =
      at.hasAttribute("onclick") || at.hasAttribute("tabindex") || getComputedStyle(at).cursor === "pointer";
    return (
      looksOperable &&
      Boolean(hasOptions || (element.value && readableText(at, 200) === element.selectedOptions[0]?.label))
    );
  };
  return [(wrapper ?? element).nextElementSibling, (wrapper ?? element).previousElementSibling].find(isSkin);
}
