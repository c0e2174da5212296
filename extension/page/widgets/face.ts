// What a list widget shows while it is closed: its field, and the text or chips of what is chosen.

import { fold } from "../../base/text";
import { floats } from "../dom/boxes";
import { closest, contains, isSmall, parentOf } from "../dom/dom";
import { isShown, readableText, showsText, visibilityOf } from "../dom/visibility";
import { skinOf } from "../snapshot/backing";
import { isList } from "../snapshot/values";
import { showingText } from "../target/text";

/** A wrapper this near the field belongs to it at any height. */
const NEAR_WRAPPERS = 4;
const MAX_WRAPPERS = 8;
const MAX_HEIGHT = 120;

export class Face {
  readonly widget: Element;
  /** The options that have been seen. What they show is no part of the face. */
  options = new Set<Element>();
  private readonly height: number;

  constructor(private readonly field: Element) {
    this.widget = widgetOf(field);
    this.height = this.widget.getBoundingClientRect().height;
  }

  /** Whether an element is on the line of the widget's field or above it, where a list never opens without floating. */
  has(element: Element): boolean {
    const { widget } = this;
    const isInFlow = (part: Element): boolean =>
      closest(
        part,
        (at) => at === widget || (at !== part && floats(at)) || (floats(at) && at.localName !== "input"),
      ) === widget;
    if (!contains(widget, element) || !isInFlow(element)) return false;
    const input = [this.field, ...widget.querySelectorAll("input")].find(
      (at) => at.localName === "input" && isInFlow(at) && showsText(visibilityOf(at)),
    );
    const bottom = input?.getBoundingClientRect().bottom ?? widget.getBoundingClientRect().top + this.height;
    return element.getBoundingClientRect().top < bottom - 1;
  }

  isInList(element: Element): boolean {
    const isOwnList = (at: Element): boolean =>
      isList(at) && !at.querySelector("input[role=combobox],[aria-haspopup]") && !isChipList(at);
    return closest(element, (at) => this.options.has(at) || isOwnList(at)) !== null;
  }

  /** The field's value, and the text beside it. */
  text(): string {
    const { field, widget } = this;
    const isNoPart = (part: Element): boolean =>
      part !== widget && (this.isInList(part) || part.matches("label,[aria-live]"));
    const inputs = [field, ...widget.querySelectorAll("input")]
      .filter((input) => input instanceof HTMLInputElement)
      .filter((input) => isShown(input) && !this.isInList(input));
    return fold(
      `${[...new Set(inputs)].map(({ value }) => value).join(" ")} ${readableText(widget, 1000, undefined, isNoPart)}`,
    );
  }

  chipFor(label: string): Element | undefined {
    return showingText(label, true, this.widget).find(
      (part) =>
        fold(labelOf(part)) === fold(label) &&
        !this.isInList(part) &&
        !part.closest("label,[aria-live]") &&
        !this.isInPopup(part),
    );
  }

  /** The labels of all the chips that are like this one. */
  chipsLike(chip: Element): string[] {
    const isLike = (at: Element): boolean =>
      at.className === chip.className && at.parentElement?.className === chip.parentElement?.className;
    const all =
      chip.className || chip.parentElement?.className ? [...this.widget.querySelectorAll(chip.localName)] : [chip];
    return all
      .filter((at) => isLike(at) && !this.isInList(at) && !this.isInPopup(at))
      .map(labelOf)
      .filter(Boolean);
  }

  private isInPopup(part: Element): boolean {
    return closest(part, (at) => at === this.widget || floats(at)) !== this.widget;
  }
}

const labelOf = (chip: Element): string => readableText(chip, 200).replace(/\s*[×✕]$|\sx$|^×\s*/, "");

function widgetOf(field: Element): Element {
  let widget = skinOf(field) ?? field;
  for (let climbed = 0; field instanceof HTMLInputElement && climbed < MAX_WRAPPERS; climbed++) {
    const outer = parentOf(widget);
    if (!outer || outer.matches("body,form") || !isSmall(outer, 2000)) break;
    const isFar = climbed >= NEAR_WRAPPERS;
    if (isFar && outer.clientHeight > Math.min(MAX_HEIGHT, widget.getBoundingClientRect().height + 16)) break;
    const others = [...outer.querySelectorAll("input:not([type=hidden],[aria-hidden]),textarea,[role=combobox]")];
    if (others.some((other) => !contains(other, field) && isShown(other))) break;
    widget = outer;
  }
  return widget;
}

/** Some widgets give the chips of what is chosen the roles of a list. */
export function isChipList(element: Element): boolean {
  const list = element.closest("[role=listbox]");
  return (
    list !== null &&
    (list.ariaOrientation === "horizontal" || /multiple|single|chip|token/.test(list.className)) &&
    !/dropdown|panel|menu|popup/.test(list.className)
  );
}
