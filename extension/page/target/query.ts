// Lookups by selector and by text that act on nothing.

import { clip, fold } from "../../base/text";
import type { Line, QueryParams, QueryResult, WaitParams } from "../../base/wire.gen";
import { authorNameOf } from "../aria/name";
import { isSecret } from "../dom/secrets";
import { isShown, readableText } from "../dom/visibility";
import { Describer } from "../snapshot/describe";
import { refOf } from "../snapshot/refs";
import { shownValue } from "../snapshot/values";
import { matchesOf, resolve } from "./target";
import { showingText } from "./text";

const MAX_TEXT = 500;
const MAX_ATTRIBUTE = 2000;

export function query({ selector, attrs, limit = 0 }: QueryParams): QueryResult {
  const matches = matchesOf(selector);
  const { rows, contrast } = new Describer();
  const elements = matches.slice(0, limit).map((element) => ({
    ref: `e${refOf(element, rows)}`,
    tag: element.localName,
    text: clip(readableText(element, MAX_TEXT, contrast), MAX_TEXT),
    visible: isShown(element),
    attrs: Object.fromEntries((attrs ?? element.getAttributeNames()).flatMap((name) => attributeOf(element, name))),
  }));
  return { elements, total: matches.length };
}

function attributeOf(element: Element, name: string): [string, string][] {
  const isLive = name.toLowerCase() === "value" && (isSecret(element) || element.matches("input:read-write,textarea"));
  const value = isLive ? shownValue(element) : element.getAttribute(name);
  return value === null ? [] : [[name, clip(value, MAX_ATTRIBUTE)]];
}

/** The element that a wait is about, if this frame has it. */
export function present({ selector, text = "", state }: WaitParams): Line | null {
  const mustShow = state !== "attached" && state !== "detached";
  const element = selector ? resolve({ selector }) : (showingText(text, mustShow)[0] ?? controlNamed(text));
  return element && (!mustShow || isShown(element)) ? new Describer().line(element) : null;
}

/** A snapshot shows the names of icons and of input buttons as it shows text. */
function controlNamed(text: string): Element | undefined {
  const labelled = [...document.querySelectorAll("[aria-label],[title],[alt],input[type=submit],input[type=button]")];
  return labelled.find((element) => fold(authorNameOf(element)) === fold(text) && isShown(element));
}
