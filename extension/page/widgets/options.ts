// The options that a list widget offers at the moment, with roles or without.

import { fold, hasWords } from "../../base/text";
import { authorNameOf, nameOf } from "../aria/name";
import {
  allElements,
  childElements,
  closest,
  contains,
  focusedElement,
  isSmall,
  parentOf,
  renderedWithin,
} from "../dom/dom";
import { pendingRecords } from "../dom/mutations";
import { isShown, readableText, showsText, visibilityOf } from "../dom/visibility";
import { textNodesOf } from "../snapshot/rows";
import { isList } from "../snapshot/values";
import type { Choice } from "./choices";
import { type Face, isChipList } from "./face";

const OPTION = /^(option|treeitem|menuitem.*)$/;
const ITEM = "li,a,button,label,[data-value],[class*=option i],[class*=item i]";
const MAX_POPUP = 5000;

const isSeen = (element: Element): boolean => showsText(visibilityOf(element));
const hasOptionRole = (element: Element): boolean => OPTION.test(element.getAttribute("role") ?? "");

/** What was there before a list was opened, and so is no part of it. */
export class Surroundings {
  private readonly shown: Set<Element>;

  constructor(
    field: Element,
    readonly face: Face,
  ) {
    const root = isSmall(document.documentElement, MAX_POPUP)
      ? document.documentElement
      : (closest(field, (at) => !isSmall(parentOf(at) ?? at, MAX_POPUP) || at === document.body) ?? field);
    this.shown = new Set(
      [...allElements(root), ...childElements(document.body)].filter((at) => at.checkVisibility() && isSeen(at)),
    );
    this.root = root;
  }

  private readonly root: Element;

  /** The outermost elements with text that have appeared since. */
  popups(): Element[] {
    const changed = pendingRecords().flatMap(({ target, addedNodes }) => [target, ...addedNodes]);
    const elsewhere = changed
      .filter((node) => node instanceof Element)
      .filter((at) => !contains(this.root, at) && !contains(at, this.root));
    const isNew = (at: Element | null): boolean =>
      at !== null && !this.shown.has(at) && at.checkVisibility() && isSeen(at);
    const fresh = [...allElements(this.root)].filter(
      (at) => isNew(at) && !(isNew(parentOf(at)) && parentOf(at) !== this.root),
    );
    return [...new Set([...fresh, ...elsewhere.filter(isNew)])].filter((at) => hasWords(at.textContent));
  }

  had(element: Element): boolean {
    return this.shown.has(element);
  }
}

/** The lists that the field says it controls, or that it is or holds. */
export function declaredLists(field: Element): Element[] {
  if (field.getAttribute("role") === "listbox") return [field];
  const focused = focusedElement();
  const owners = [
    field,
    field.parentElement?.closest("[role=combobox]"),
    focused && contains(field, focused) ? focused : undefined,
  ];
  const ids = owners.flatMap((at) =>
    `${at?.getAttribute("aria-controls") ?? ""} ${at?.getAttribute("aria-owns") ?? ""}`.split(/\s+/),
  );
  const root = field.getRootNode() as Partial<Document>;
  const lists = [
    ...ids.flatMap((id) => (id && root.getElementById?.(id)) || []),
    ...field.querySelectorAll("[role=listbox],[role=menu],[role=tree]"),
  ];
  return [...new Set(lists)].filter((list) => !contains(list, field));
}

export function choicesOf(field: Element, before: Surroundings): Choice[] {
  const declared = declaredLists(field);
  const withRoles = (elements: Element[]): Element[] =>
    [...new Set(elements)].filter((at) => hasOptionRole(at) && isShown(at));
  let options = withRoles(declared.flatMap(renderedWithin));
  // Some keep a list for screen readers, and draw another.
  if (options.length > 0 && !options.some(isSeen)) options = [];
  if (options.length === 0 && !declared.some(isSeen)) {
    const all = withRoles([...allElements()]).filter(isSeen);
    options = all.filter(
      (option) =>
        !before.had(option) || (field.ariaExpanded === "true" && option.role === "option" && !isChipList(option)),
    );
  }
  if (options.length > 0) return options.map((option) => choiceFor(option, nameOf(option, "option")));
  const lists = declared.some(isSeen)
    ? declared.filter(isSeen)
    : before.popups().filter((popup) => !contains(popup, field));
  return itemsIn(lists)
    .filter((item) => declared.some(isSeen) || !before.face.has(item))
    .map((item) => choiceFor(item, readableText(item, 200)));
}

/** Without roles, an option is a line of its own in the list. */
function itemsIn(lists: Element[]): Element[] {
  const texts = lists.flatMap((list) =>
    [list, ...renderedWithin(list)]
      .filter((at) => [...at.childNodes].some((node) => node instanceof Text && hasWords(node.data)) && isSeen(at))
      .map((at) => ({ at, list })),
  );
  const items = texts.map(({ at, list }) => {
    const isBlock = (element: Element): boolean => !getComputedStyle(element).display.startsWith("inline");
    const line = closest(at, (outer) => outer === list || isBlock(outer)) ?? at;
    const item = closest(at, (outer) => outer === list || (outer.matches(ITEM) && isBlock(outer) && hasLike(outer)));
    return item && (item !== list || hasLike(list)) && !item.querySelector("li")
      ? item
      : line === list && texts.length > 1
        ? at
        : line;
  });
  return [...new Set(items)].filter(
    (item) => !item.closest("[aria-live],[role=status],[class*=no-result i],[class*=empty i]"),
  );
}

function hasLike(element: Element): boolean {
  return (
    element.matches("li,a") ||
    [element.previousElementSibling, element.nextElementSibling].some(
      (other) => other?.localName === element.localName && other.classList[0] === element.classList[0],
    )
  );
}

function choiceFor(element: Element, label: string): Choice {
  const group = closest(parentOf(element), (at) => at.role === "group" || isList(at));
  const groupName = group?.role === "group" ? authorNameOf(group) : "";
  return {
    element,
    label,
    fullName: groupName ? `${groupName} > ${label}` : label,
    value: element.getAttribute("value") ?? element.getAttribute("data-value"),
    parts: textNodesOf(element)
      .filter((node) => hasWords(node.data) && isSeen(parentOf(node) ?? element))
      .map((node) => fold(node.data)),
  };
}

/** Whether an option shows that it is chosen. In a list for one choice, aria-selected often only follows the pointer. */
export function isMarked(option: Element): boolean {
  const box = option.querySelector<HTMLInputElement>("input[type=checkbox],input[type=radio]");
  if (box) return box.checked;
  if (option.ariaChecked) return option.ariaChecked === "true";
  if (option.closest("[aria-multiselectable=true]") && option.ariaSelected) return option.ariaSelected === "true";
  return /(^|[\s_-])checked(\s|$)/.test(option.getAttribute("class") ?? "") || /[✓✔☑]/.test(readableText(option, 200));
}
