// Reads the rendered DOM into a tree of items: text in runs, controls, and the containers worth a line.

import { clip, hasWords } from "../../base/text";
import type { Line } from "../../base/wire.gen";
import { authorNameOf, hiddenNameOf, nameOf } from "../aria/name";
import { isControl, roleOf } from "../aria/role";
import { labelledBy } from "../dom/attributes";
import { isDrawnText } from "../dom/code-editors";
import { eachChild, isFrame, isRoot, parentOf } from "../dom/dom";
import { showsOnHover } from "../dom/hover";
import { watchRootOf } from "../dom/mutations";
import { withoutKey } from "../dom/secrets";
import { isVirtualSpacer } from "../dom/virtual";
import {
  eachShownChild,
  isShownOnHover,
  look,
  SILENT_TAGS,
  showsControl,
  showsText,
  type Visibility,
  visibilityOf,
} from "../dom/visibility";
import { frontOf, skinOf } from "./backing";
import type { Band } from "./band";
import { askForListeners, type Clickability, clickabilityOf } from "./clickable";
import { Describer } from "./describe";
import { Flow } from "./flow";
import { addStates, type Item, isText } from "./item";
import { badgeOf, isExponent, keepsSpaces, marked, markerOf, markOf, mayHaveBadges } from "./marks";
import { arrange } from "./shape";
import { CELL } from "./table";

interface WalkOptions {
  /** Characters after which the walk stops. */
  limit: number;
  band?: Band;
  interactive?: boolean;
  includeHidden?: boolean;
  /** The element that was asked for, whose value is given whole. */
  subject?: Element;
}

/** What an element hands down to its children. */
interface Context {
  sight: Visibility;
  cursor: string;
  screen: number;
  /** Text here is already in a control's name. */
  named: boolean;
  preformatted: boolean;
  /** What text here is written between. */
  mark: string;
  /** It is inside a box that scrolls. */
  scrolls?: boolean;
  /** A list's listener serves its rows. */
  delegated: boolean;
}

const NESTED_CONTROLS = "a[href],button,input,select,textarea,[role],[tabindex],[contenteditable]";
const MEDIA_TAGS = /^(canvas|video|audio|embed|object)$/;
const LINE_COST = 12;
const MAX_ON_HOVER = 6;
/** A link that nobody can read may have a label, but not a message. */
const MAX_UNSEEN_NAME = 24;

/** Elements that were hidden when last walked, so that showing them is news. */
export const lastHidden = new WeakSet<Element>();

export class Walker {
  readonly describer = new Describer();
  partial = false;
  unseen = 0;
  /** Roughly the characters that the lines so far will take. */
  size = 0;

  constructor(private readonly options: WalkOptions) {}

  walk(roots: Element[]): Item[] {
    askForListeners();
    const flow = new Flow();
    for (const root of roots) {
      const parent = parentOf(root);
      const cursor = parent ? getComputedStyle(parent).cursor : "auto";
      const sight = visibilityOf(parent);
      this.element(root, flow, {
        sight,
        cursor,
        screen: 0,
        named: false,
        preformatted: false,
        mark: "",
        delegated: false,
      });
    }
    flow.end();
    return flow.items;
  }

  private element(element: Element, flow: Flow, outer: Context): void {
    if (this.size > this.options.limit) {
      this.partial = true;
      return;
    }
    const tag = element.localName;
    if (SILENT_TAGS.has(tag)) return;
    if (tag === "br") {
      if (outer.preformatted) flow.text += "\n";
      else flow.end();
      return;
    }
    const style = getComputedStyle(element);
    const display = style.display;
    const isBlock = !display.startsWith("inline") && display !== "contents" && !display.startsWith("ruby");
    const box = isBlock && this.options.band ? element.getBoundingClientRect() : undefined;
    const screen = box ? this.options.band?.screenOf(element, box, outer.screen) : outer.screen;
    if (screen === undefined) {
      this.partial = true;
      return;
    }
    const sight = look(element, style, display, outer.sight, box);
    if (!showsText(sight)) lastHidden.add(element);
    if (showsText(outer.sight) && (sight.gone || sight.invisible) && !this.options.includeHidden) {
      if (tag === "select" && skinOf(element)) this.control(element, roleOf(element), style, true, flow, outer);
      else if (showsOnHover(element, sight.gone ? "display" : "visibility")) this.onHover(element, flow, outer);
    }
    if ((sight.gone || element.hasAttribute("inert")) && !this.options.includeHidden) return;

    const context = {
      ...outer,
      sight,
      screen,
      cursor: style.cursor,
      preformatted: outer.preformatted || tag === "pre",
      mark: outer.mark || markOf(element, style),
    };
    if (tag === "sup" && isExponent(element)) flow.text += "^";
    // It is the editor's value.
    if (tag === "div" && element.hasAttribute("class") && isDrawnText(element)) return;
    const role = roleOf(element);
    // A message inside a label is no part of the name.
    if (role === "alert" || role === "status") context.named = false;
    if (isControl(role)) {
      this.control(element, role, style, isBlock, flow, context);
      return;
    }
    if (element instanceof HTMLLabelElement && this.label(element, style, isBlock, flow, context)) return;
    let click = showsText(sight) && !outer.named ? clickabilityOf(element, context.cursor, outer.cursor) : "";
    if (outer.delegated && (role === "listitem" || role === "row")) click ||= "listening";
    context.delegated = /^(ul|ol|table|tbody)$/.test(tag) && (outer.delegated || click === "listening");
    if (isFrame(element) || role === "img" || MEDIA_TAGS.test(tag)) {
      this.picture(element, role || tag, click, flow, context);
      // The parts of a drawing can be controls of their own.
      if (tag !== "canvas" && (tag !== "svg" || click || element.role === "img")) return;
    }
    const scrolls = isBlock && (isScrollable(element, style) || (!outer.scrolls && isVirtualSpacer(element)));
    context.scrolls ||= scrolls;
    if (isBlock) flow.end();
    else if (display !== "inline" && display !== "contents") flow.text += " ";
    if (role || click || scrolls) this.container(element, { role, click, scrolls, isBlock }, style, flow, context);
    else this.children(element, style, flow, context);
    if (isBlock) flow.end();
    else if (display !== "inline" && display !== "contents") flow.text += " ";
  }

  private children(element: Element, style: CSSStyleDeclaration, flow: Flow, context: Context): void {
    let legible: boolean | undefined;
    const isSpaced = (text: string): boolean => /\s\s|\t/.test(text) && keepsSpaces(style);
    const write = (text: string): void => {
      if (!/\S/.test(text)) {
        flow.space(text, isSpaced(text));
        return;
      }
      legible ??= showsText(context.sight) && this.describer.contrast.isLegible(element, style);
      if (!legible && !this.options.includeHidden) {
        if (hasWords(text)) this.unseen++;
        return;
      }
      const keepsBreaks =
        context.preformatted || (text.includes("\n") && style.whiteSpace.startsWith("pre")) || isSpaced(text);
      flow.write(marked(withoutKey(text, element), context.mark), element, {
        screen: context.screen,
        keepsBreaks,
        hidden: !legible,
      });
      if (!this.options.interactive) this.count(context, text.length, false);
    };
    const hasBadges = !context.named && mayHaveBadges(element);
    if (hasBadges) write(badgeOf(element, "::before"));
    let first = true;
    (this.options.includeHidden ? eachChild : eachShownChild)(element, (child) => {
      if (first && child.parentNode !== element) watchRootOf(child);
      first = false;
      const type = child.nodeType;
      if (type === Node.ELEMENT_NODE) this.element(child as Element, flow, context);
      else if (type === Node.TEXT_NODE && !context.named) write((child as Text).data);
    });
    if (hasBadges) write(badgeOf(element, "::after"));
  }

  private control(
    element: Element,
    role: string,
    style: CSSStyleDeclaration,
    isBlock: boolean,
    flow: Flow,
    context: Context,
  ): void {
    const shown = showsControl(context.sight, element, style) || skinOf(element) !== undefined;
    // Widgets keep a native twin for forms, out of everyone's reach.
    const isTwin =
      element.ariaHidden === "true" && element.getAttribute("tabindex") === "-1" && !hasWords(element.textContent);
    if ((!shown || isTwin || frontOf(element)) && !this.options.includeHidden) return;
    const item = this.item(element, this.describer.control(element, role, element === this.options.subject), context);
    const isWordy = (item.line.name?.length ?? 0) > MAX_UNSEEN_NAME && role === "link" && !element.firstElementChild;
    if (isWordy && !this.options.includeHidden && this.describer.contrast.isCamouflaged(element, style)) {
      this.unseen++;
      return;
    }
    if (!shown) addStates(item, "hidden");
    if (context.mark === "~~") addStates(item, "struck");
    const isEditor = role === "textbox" || element instanceof HTMLSelectElement;
    if (!isEditor && element.firstElementChild && (role === "listbox" || element.querySelector(NESTED_CONTROLS))) {
      item.children = this.inside(element, style, { ...context, named: role !== "listbox" });
    }
    if (isBlock) flow.end();
    else if (role === "link" && showsText(context.sight) && hasWords(element.textContent))
      flow.link(item.line.name ?? "", style.display !== "inline");
    else flow.text += " ";
    flow.controls.push(item);
    if (isBlock) flow.end();
  }

  /** A few controls that show under the pointer are listed, and a menu of many is named. */
  private onHover(element: Element, flow: Flow, context: Context): void {
    const controls = [element, ...element.querySelectorAll(NESTED_CONTROLS)].filter(
      (at) => isControl(roleOf(at)) && isShownOnHover(at),
    );
    const nameIn = (control: Element): string => clip(hiddenNameOf(control, roleOf(control)), 2 * MAX_UNSEEN_NAME);
    const items =
      controls.length > MAX_ON_HOVER
        ? [
            this.item(
              element,
              { depth: 0, role: "menu", name: clip(controls.slice(0, 20).map(nameIn).join(" | "), 200) },
              context,
            ),
          ]
        : controls.map((control) =>
            this.item(control, this.describer.control(control, roleOf(control), false, nameIn(control)), context),
          );
    for (const item of items) addStates(item, "on-hover");
    flow.controls.push(...items);
  }

  /** A label's text is its control's name. It stands in for a control that is not rendered. */
  private label(
    label: HTMLLabelElement,
    style: CSSStyleDeclaration,
    isBlock: boolean,
    flow: Flow,
    context: Context,
  ): boolean {
    const control = label.control;
    if (!control || !showsText(context.sight) || frontOf(control)) return false;
    if (!control.checkVisibility({ visibilityProperty: true })) {
      if (!control.matches("[type=checkbox],[type=radio],[type=file]") || this.options.includeHidden) return false;
      flow.controls.push(this.item(control, this.describer.control(control, roleOf(control)), context));
    }
    const namers = labelledBy(control);
    if (namers.length > 0 ? !namers.includes(label) : control.hasAttribute("aria-label")) return false;
    this.children(label, style, flow, { ...context, named: true });
    if (isBlock) flow.end();
    return true;
  }

  private picture(element: Element, role: string, click: Clickability, flow: Flow, context: Context): void {
    if (!showsText(context.sight) && !this.options.includeHidden) return;
    const name = role === "img" ? nameOf(element, role) : authorNameOf(element);
    if (role === "img" && !click && (!name || context.named || element.ariaHidden === "true")) return;
    if (role !== "img" && element.clientWidth * element.clientHeight <= 4) return;
    const item = this.item(element, { depth: 0, role, name }, context);
    item.wantsRef = role !== "img" || click !== "";
    flow.controls.push(item);
    if (role !== "img") flow.end();
  }

  private container(element: Element, traits: Traits, style: CSSStyleDeclaration, flow: Flow, context: Context): void {
    const children = this.inside(element, style, context, CELL.test(traits.role));
    if (children.length === 0 && (!showsText(context.sight) || (traits.click && !traits.role && hasNoRoom(element))))
      return;
    const marker = traits.role === "listitem" && markerOf(element, style);
    const [first] = children;
    if (marker && first && isText(first)) first.line.name = `${marker} ${first.line.name}`;
    else if (marker && first) addStates(first, `item=${clip(marker, 8).replace(/[\s.]/g, "")}`);
    const items = arrange(
      this.item(element, { depth: 0, role: traits.role }, context),
      children,
      traits,
      this.describer,
    );
    // An inline element may hold blocks.
    if (traits.isBlock || items.filter(isText).length > 1) {
      flow.end();
      for (const item of items) flow.items.push(item);
      return;
    }
    // An inline container is a part of its sentence.
    for (const item of items) {
      const isText = !item.line.role;
      if (isText) flow.write(item.line.name ?? "", element, context);
      else if (item.line.role === "clickable") flow.text += item.line.name ?? "";
      flow.controls.push(...(isText ? item.children : [item]));
    }
  }

  private inside(element: Element, style: CSSStyleDeclaration, context: Context, isCell = false): Item[] {
    const inner = new Flow(isCell);
    this.children(element, style, inner, context);
    inner.end();
    return inner.items;
  }

  private item(element: Element, line: Line, context: Context): Item {
    if (line.ref) this.count(context, (line.name?.length ?? 0) + (line.value?.length ?? 0), true);
    line.screen = context.screen;
    return { line, element, children: [] };
  }

  private count({ screen }: Context, characters: number, hasRef: boolean): void {
    this.size += characters + (hasRef ? LINE_COST : 0);
    this.options.band?.count(screen, characters, hasRef);
  }
}

export interface Traits {
  role: string;
  click: Clickability;
  scrolls: boolean;
  isBlock: boolean;
}

function hasNoRoom(element: Element): boolean {
  return (
    [element, ...element.children].every((at) => {
      const { width, height } = at.getBoundingClientRect();
      return width * height === 0;
    }) && [":before", ":after"].every((part) => getComputedStyle(element, part).content === "none")
  );
}

function isScrollable(element: Element, style: CSSStyleDeclaration): boolean {
  if (!/auto|scroll/.test(style.overflowY) || isRoot(element)) return false;
  return element.scrollHeight > element.clientHeight + 8;
}
