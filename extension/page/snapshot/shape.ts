// Decides which containers earn a line, so that a snapshot is short and still reads like the page.

import { clip, hasWords } from "../../base/text";
import type { Line, WalkParams } from "../../base/wire.gen";
import { authorNameOf } from "../aria/name";
import { isControl } from "../aria/role";
import { headingLevel, statesOf } from "../aria/states";
import { drawsOnlyPart, hasUndrawnRows } from "../dom/virtual";
import { iconOf, statesByClass } from "./classes";
import { type Describer, hintsOf } from "./describe";
import { addStates, holdsControls, type Item, isOperable, isText } from "./item";
import { refOf } from "./refs";
import { arrangeRow, CELL } from "./table";
import { fieldValue } from "./values";
import type { Traits } from "./walk";

/** Parts of a page that are worth reading on their own. */
const REGION =
  /^(main|navigation|banner|contentinfo|complementary|search|form|region|dialog|alertdialog|tabpanel|table|grid|treegrid|radiogroup)$/;
const WIDGET = /^(menu|menubar|tablist|tree|toolbar|log|feed|progressbar|meter)$/;
const MAX_FACELESS = 70;
/** Roles whose first text is their name. */
const SPEAKING = /^(heading|listitem|clickable|alert|status|tooltip|timer)$/;

/** What stands in a snapshot for a container: its own line with children, or the children alone. */
export function arrange(item: Item, children: Item[], traits: Traits, describer: Describer): Item[] {
  const { element, line } = item;
  const takesClicks = traits.click === "styled" || (traits.click === "listening" && isOneThing(children, traits.role));
  item.children = children;
  const isPartial = traits.scrolls && drawsOnlyPart(element);
  item.wantsRef = takesClicks || traits.scrolls;
  // A row puts its cells together.
  if (CELL.test(traits.role)) {
    const states = statesOf(element, traits.role).filter((state) => state !== "readonly");
    item.wantsRef ||= element.hasAttribute("tabindex") && !traits.role.endsWith("header");
    addStates(item, ...states, ...(takesClicks ? statesByClass(element, states) : []));
    return [item];
  }
  if (
    !traits.role ||
    (takesClicks && !SPEAKING.test(traits.role) && !REGION.test(traits.role) && traits.role !== "row")
  ) {
    if (!item.wantsRef || (takesClicks && !traits.scrolls && onlyWraps(element, children))) return children;
    line.role = takesClicks ? "clickable" : "group";
  }
  const role = line.role ?? "";
  line.name = authorNameOf(element);
  const states = statesOf(element, traits.role);
  if (traits.scrolls) states.push("scrollable");
  if (isPartial || (role !== "row" && hasUndrawnRows(element))) states.push("partial");
  if (role === "heading") states.push(`level=${headingLevel(element)}`);
  else if (element.ariaLevel && role === "row") states.push(`level=${Number(element.ariaLevel)}`);
  if (takesClicks || role === "row") states.push(...statesByClass(element, states));
  if (states.length > 0) line.states = states;
  if (role === "progressbar" || role === "meter") line.value = fieldValue(element);

  if (role === "row") return arrangeRow(item);
  if (role === "listitem" && !item.wantsRef && !(holdsControls(children) && children.some(isText)))
    return nestSublists(children);
  if (SPEAKING.test(role)) adoptText(item);
  // A caption or legend is its container's name already.
  else if (children[0] && isText(children[0]) && children[0].line.name === line.name)
    children.splice(0, 1, ...children[0].children);
  if (role === "clickable" && !hasWords(line.name ?? "")) {
    line.context = describer.context(element);
    line.states = [...states, ...iconOf(element)];
  }
  if (role === "table" && !children.some((child) => child.line.role === "row")) return children;
  item.wantsRef ||= role === "listitem" || (REGION.test(role) && children.length > 0);
  const isKnown = SPEAKING.test(role) || WIDGET.test(role) || role === "article";
  const hasContent = item.children.length > 0 || Boolean(line.value) || (isKnown && Boolean(line.name));
  return item.wantsRef || (hasContent && (isKnown || line.name)) ? [item] : children;
}

function onlyWraps(element: Element, children: Item[]): boolean {
  const isGroup = children.length === 2 && element.clientHeight < 50 && !element.hasAttribute("draggable");
  return (children.length === 1 || isGroup) && children.every(isOperable);
}

/** A listener on something with many parts serves those parts. */
function isOneThing(children: Item[], role: string): boolean {
  if (role === "listitem" || role === "row" || CELL.test(role)) return true;
  if (role === "list" || role === "rowgroup" || role === "table") return false;
  return (
    children.length <= 4 && children.every((child) => !child.line.ref && !child.wantsRef && child.children.length === 0)
  );
}

function adoptText(item: Item): void {
  const at = item.children.findIndex((child) => !isOperable(child) && child.line.role !== "img");
  const text = item.children[at];
  const isSame = text?.line.name === item.line.name;
  if (text && isText(text) && (!item.line.name || isSame)) {
    item.line.name = text.line.name;
    item.children.splice(at, 1, ...text.children);
    // A short label may be broken into lines.
    const [next] = item.children;
    if (
      item.line.role === "clickable" &&
      item.children.length === 1 &&
      next &&
      isText(next) &&
      next.element === text.element &&
      next.children.length === 0
    ) {
      item.line.name += ` ${next.line.name}`;
      item.children = [];
    }
  } else if (item.line.role === "heading") item.line.name ||= item.children[0]?.line.name;
}

function nestSublists(children: Item[]): Item[] {
  const [first, ...rest] = children;
  const sublist = first?.element.closest("li")?.querySelector(":scope > ul, :scope > ol");
  if (!first || !sublist || sublist.contains(first.element)) return children;
  const inside = rest.findIndex((child) => sublist.contains(child.element));
  if (inside < 0) return children;
  (children[inside] as Item).children.push(...rest.slice(inside));
  return children.slice(0, inside + 1);
}

/** The items as lines, in reading order. */
export function flatten(items: Item[], describer: Describer, params: Partial<WalkParams> = {}): Line[] {
  const lines: Line[] = [];
  const add = ({ line, element, children, wantsRef }: Item, depth: number): void => {
    if (wantsRef || params.search) line.ref ??= refOf(element, describer.rows);
    const isBareCell = CELL.test(line.role ?? "") && !line.name;
    const shown = !isBareCell && (!params.interactive || line.ref !== undefined);
    if (shown) {
      line.depth = depth;
      line.screen ||= undefined;
      if (params.urls && element instanceof HTMLAnchorElement) line.url = shortURL(element);
      if (
        params.search &&
        (line.role !== "link" || !hasWords(line.name ?? "")) &&
        (wantsRef || isControl(line.role ?? ""))
      ) {
        line.hints = hintsOf(element);
        line.context ??= describer.context(element);
      }
      lines.push(line);
    }
    addAll(children, shown ? depth + 1 : depth);
  };
  // The cells of a heat map or a drawing say nothing one by one.
  const addAll = (siblings: Item[], depth: number): void => {
    for (let at = 0; at < siblings.length; ) {
      let end = at;
      while (isFaceless(siblings[end])) end++;
      const isCut = end - at > MAX_FACELESS && !params.search && !params.includeHidden;
      for (const item of siblings.slice(at, isCut ? at + 2 : Math.max(end, at + 1))) add(item, depth);
      if (isCut)
        lines.push({ depth, role: `(${end - at - 2} more without a name)`, screen: siblings[at]?.line.screen });
      at = Math.max(end, at + 1);
    }
  };
  addAll(items, 0);
  return lines;
}

function isFaceless(item: Item | undefined): boolean {
  return (
    item?.line.role === "clickable" &&
    !item.line.name &&
    !item.line.context &&
    !item.line.states?.length &&
    item.children.length === 0
  );
}

function shortURL(link: HTMLAnchorElement): string {
  return clip(link.origin === location.origin ? link.href.slice(link.origin.length) : link.href, 300);
}
