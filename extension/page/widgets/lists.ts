// Choosing in a list that the page draws itself, judged by what the page shows afterwards.

import { coreOf, fold, hasWholeWords, quote } from "../../base/text";
import { closest, contains, focusedElement, parentOf, renderedWithin } from "../dom/dom";
import { isShown, readableText, showsText, visibilityOf } from "../dom/visibility";
import { backingOf } from "../snapshot/backing";
import { mention } from "../snapshot/describe";
import { refOf } from "../snapshot/refs";
import { Rows } from "../snapshot/rows";
import { kindOf } from "../snapshot/values";
import { showingText } from "../target/text";
import { type Choice, choicesIn, listed, noOption, pick } from "./choices";
import { Face } from "./face";
import { choicesOf, declaredLists, isMarked, Surroundings } from "./options";

const NOTHING = /^no (results?|match|options?|data|items?)/i;
const CONFIRMS = /^(apply|ok|done|save|confirm|确定|確定|übernehmen|appliquer|aplicar)$/i;

/** One value on its way into a widget. */
interface Choosing {
  label: string;
  /** The option of the hidden select that the widget stands for. */
  native?: HTMLOptionElement;
  face: Face;
  display: string;
  /** The labels that the list has shown. */
  offered: Set<string>;
  option?: Choice & { holder: Element | null; drawn: number; shownElsewhere: number };
}

interface Work {
  before: Surroundings;
  face: Face;
  /** What has held the options. */
  holders: Set<Element | null>;
  byValue: Map<string, Choosing>;
  current: Choosing;
  scrolled?: number;
}

const works = new WeakMap<Element, Work>();

function workOn(field: Element): Work {
  const work = works.get(field);
  if (!work) throw new Error("No choice has been begun.");
  return work;
}

/** Gives the label to search for, and whether the widget holds it already. */
export function begin(field: Element, value: string): { label: string; isChosen: boolean } {
  const select = backingOf(field);
  const listedAs = select && pick(choicesIn(select), value, field, false)?.element;
  const earlier = works.get(field);
  const isOpen = earlier !== undefined && isStillOpen(field, earlier);
  const face = isOpen ? earlier.face : new Face(field);
  const label = listedAs?.label || value;
  // A select without a choice has its first option selected, and then says nothing of the widget.
  const native = listedAs?.selected && !select?.multiple && !face.text().includes(fold(label)) ? undefined : listedAs;
  const current = { label, native, face, display: face.text(), offered: new Set<string>() };
  const before = isOpen ? earlier.before : new Surroundings(field, face);
  const holders = new Set(isOpen ? earlier.holders : []);
  works.set(field, { before, face, holders, current, byValue: new Map(earlier?.byValue).set(value, current) });
  return { label, isChosen: native ? native.selected : field.role !== "listbox" && face.chipFor(value) !== undefined };
}

function isStillOpen(field: Element, { before, holders }: Work): boolean {
  return (
    field.ariaExpanded !== "false" &&
    choicesOf(field, before).some(({ element }) => field.ariaExpanded === "true" || holders.has(parentOf(element)))
  );
}

/** All that a widget for several values holds, going by one of them. */
export function heldWith(field: Element, label: string): string[] {
  const select = backingOf(field);
  if (select) return [...select.selectedOptions].map((option) => option.label || option.value);
  const face = new Face(field);
  const chip = field.role === "listbox" ? undefined : face.chipFor(label);
  if (chip) return face.chipsLike(chip);
  const { before } = workOn(field);
  return choicesOf(field, before)
    .filter(({ element }) => isMarked(element))
    .map((choice) =>
      choice.parts?.[0] && fold(choice.label).startsWith(choice.parts[0])
        ? choice.label.slice(0, choice.parts[0].length)
        : choice.label,
    );
}

function offer(field: Element): Choice[] {
  const { before, face, holders, current } = workOn(field);
  const choices = choicesOf(field, before);
  for (const { element, fullName } of choices) {
    face.options.add(element);
    holders.add(parentOf(element));
    if (fullName && !NOTHING.test(fullName)) current.offered.add(fullName);
  }
  return choices;
}

/** Whether the list is open, a box to search it that has the focus, and a button of its own that applies it. */
export function stateOf(field: Element): { isOpen: boolean; hasFocus: boolean; search?: number; confirm?: string } {
  const { before, current } = workOn(field);
  const { element, holder } = current.option ?? {};
  // A list may draw its options anew.
  const clicked = element?.isConnected
    ? element
    : ([...(holder?.children ?? [])].find(
        (at) => at.classList.length > 0 && at.classList[0] === element?.classList[0],
      ) ?? element);
  // Once an option has been clicked, whatever else has appeared is no list.
  const isOpen =
    field.isConnected &&
    field.ariaExpanded !== "false" &&
    (clicked && field.ariaExpanded !== "true"
      ? clicked.isConnected && showsText(visibilityOf(clicked))
      : offer(field).length > 0);
  const focused = focusedElement();
  const popups = [...declaredLists(field), ...before.popups()];
  const boxes = [focused, ...popups.flatMap((popup) => [...popup.querySelectorAll("input")])];
  const search = boxes.find(
    (box) =>
      box &&
      box !== field &&
      kindOf(box) === "text" &&
      !box.matches("[readonly]") &&
      isShown(box) &&
      (!before.had(box) || contains(current.face.widget, box)),
  );
  const confirm = popups
    .flatMap((popup) => [...popup.querySelectorAll("button,[role=button]")])
    .find((button) => CONFIRMS.test(readableText(button, 20)));
  return {
    isOpen: isOpen || (field.ariaExpanded === "true" && field.isConnected),
    hasFocus: contains(field, focused),
    search: search ? refOf(search, new Rows()) : undefined,
    confirm: confirm && mention(confirm),
  };
}

export function offered(field: Element): string {
  const names = [...workOn(field).current.offered];
  return names.length > 0 ? `It suggested ${listed(names)}.` : "";
}

/** The option to click. On the last look a looser match counts, and none is an error. */
export function optionFor(
  field: Element,
  isLastLook: boolean,
): { ref: number; label: string; isChosen: boolean } | null {
  const { current, face } = workOn(field);
  const { label, native } = current;
  const choices = offer(field);
  // A widget has the hidden select's namesakes in the same order.
  const namesakes = [...(native?.closest("select")?.options ?? [])].filter((option) => option.label === label);
  const alike = choices.filter((choice) => fold(choice.label) === fold(label));
  const found =
    native && namesakes.length > 1 && alike.length === namesakes.length
      ? alike[namesakes.indexOf(native)]
      : pick(choices, label, field, isLastLook);
  if (!found && isLastLook) throw noOption(field, label, [...current.offered]);
  if (!found) return null;
  current.option = {
    ...found,
    holder: parentOf(found.element),
    drawn: drawnIn(found.element),
    shownElsewhere: countElsewhere(titleOf(found, label), face),
  };
  return { ref: refOf(found.element, new Rows()), label: titleOf(found, label), isChosen: isMarked(found.element) };
}

/** The option's label without its description, if that is how it was asked for. */
function titleOf({ label, parts = [] }: Choice, asked: string): string {
  return fold(label) !== fold(asked) && parts.includes(fold(asked)) ? asked : label;
}

function drawnIn(option: Element): number {
  return renderedWithin(option).filter(
    (part) =>
      showsText(visibilityOf(part)) && !/ripple|wave/i.test(part.closest("[class]")?.getAttribute("class") ?? ""),
  ).length;
}

function countElsewhere(label: string, face: Face): number {
  return showingText(label).filter(
    (part) =>
      !face.isInList(part) &&
      !part.closest("[aria-live],[role=alert],[role=status]") &&
      coreOf(readableText(part, 200)) === coreOf(label),
  ).length;
}

/** Scrolls a list that draws only a part of its options: first to its top, then a page at a time. False at its end. */
export function scrollOn(field: Element): boolean {
  const work = workOn(field);
  const first = offer(field)[0]?.element ?? null;
  const scroller = closest(
    first,
    (at) => at.scrollHeight > at.clientHeight + 8 && getComputedStyle(at).overflowY !== "visible",
  );
  if (!scroller || scroller.matches("html,body") || contains(scroller, field) !== (scroller === field)) return false;
  const was = scroller.scrollTop;
  scroller.scrollTo({
    top: work.scrolled === undefined && was > 0 ? 0 : was + scroller.clientHeight * 0.9,
    behavior: "instant",
  });
  scroller.dispatchEvent(new Event("scroll"));
  work.scrolled = scroller.scrollTop;
  return scroller.scrollTop !== was;
}

/** "marked" is only the open list's word for it. "unmarked" says that the click has taken a choice back. */
export type Taken =
  { verdict: "taken" | "marked" | "unmarked" | "unseen" } | { verdict: "other" | "unclear"; shows: string };

export function judge(field: Element, value: string): Taken {
  const { byValue } = workOn(field);
  const { native, option, face, display: before, offered, label: asked } = byValue.get(value) ?? workOn(field).current;
  const label = fold(option ? titleOf(option, asked) : asked);
  const display = face.widget.isConnected ? face.text() : before;
  // Some add an option to the select only as it is chosen.
  if (
    !native &&
    display !== before &&
    [...(backingOf(field)?.selectedOptions ?? [])].some((at) => fold(at.label) === label)
  )
    return { verdict: "taken" };
  if (native?.isConnected)
    return native.selected
      ? { verdict: "taken" }
      : display === before
        ? { verdict: "unseen" }
        : { verdict: "other", shows: quote(display) };
  const element = option?.element.isConnected ? option.element : undefined;
  const isOpen = element !== undefined && showsText(visibilityOf(element));
  // In a text field, the search that found the option reads like the choice.
  const isOnlyTyped =
    isOpen &&
    kindOf(field) === "text" &&
    contains(field, focusedElement()) &&
    field instanceof HTMLInputElement &&
    fold(field.value) === fold(asked) &&
    field.ariaExpanded !== "false";
  const longer = [...offered]
    .map(fold)
    .filter((other) => other !== label && other.includes(label) && !before.includes(other));
  const rest = longer.reduce((text, other) => text.replaceAll(other, " "), display);
  if (!isOnlyTyped && hasWholeWords(rest, label)) return { verdict: "taken" };
  if (option && countElsewhere(label, face) > option.shownElsewhere) return { verdict: "taken" };
  if (
    element &&
    (isMarked(element) ||
      (element.ariaSelected === "true" && kindOf(field) !== "text" && (field.role === "listbox" || display !== before)))
  )
    return { verdict: field.role === "listbox" || display !== before ? "taken" : "marked" };
  if (option && isOpen && drawnIn(element) !== option.drawn)
    return { verdict: drawnIn(element) > option.drawn ? "marked" : "unmarked" };
  if (display === before || isOnlyTyped) return { verdict: "unseen" };
  const fresh = display.split(" ").filter((word) => coreOf(word) && !before.split(" ").includes(word));
  const isOther = [...offered]
    .map(fold)
    .some(
      (other) =>
        other !== fold(option?.fullName ?? "") &&
        hasWholeWords(display, other) &&
        !hasWholeWords(before, other) &&
        !hasWholeWords(label, other),
    );
  // A widget may show a short form, such as a country's code.
  const known = coreOf(`${option?.label} ${option?.value ?? ""}`);
  if (!isOther && fresh.length > 0 && fresh.every((word) => known.includes(coreOf(word)))) return { verdict: "taken" };
  return { verdict: isOther ? "other" : "unclear", shows: quote(display) };
}
