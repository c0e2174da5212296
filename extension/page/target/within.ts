// Which of several elements lie in the row, card, dialog or section that a text names.

import { coreOf, fold, hasWholeWords } from "../../base/text";
import type { Places } from "../../base/wire.gen";
import { authorNameOf } from "../aria/name";
import { allElements, closest, contains, parentOf } from "../dom/dom";
import { isShown, readableText } from "../dom/visibility";
import { hasTwin, isDeclaredRow } from "../snapshot/rows";
import { sectionOf } from "../snapshot/view";
import { showingText } from "./text";

export const TITLES = "h1,h2,h3,h4,h5,h6,[role=heading],legend,caption,summary";
const MAX_ROWS = 50;
const CLOSED = "dialog,[role$=dialog],fieldset,[role=group],[role=tabpanel]";

interface Anchor {
  element: Element;
  says: string;
  /** 2 if the text is all that it says, 1 if it has the text's whole words, else 0. */
  quality: number;
}

/** With strict, each of the texts between bars is all that some piece of the row says, to the letter. */
export function heldBy(within: string, candidates: Element[], strict?: Places): Element[] {
  if (!strict) return heldAt(anchorsOf(within), candidates);
  const letters = (text: string): string => text.normalize("NFKC").replace(/\P{L}/gu, "");
  const isWhole = ({ element, says }: Anchor, text: string): boolean =>
    [says, ...[...element.childNodes].flatMap((node) => (node instanceof Text ? node.data : []))].some(
      (piece) => fold(piece) === fold(text) && letters(piece) === letters(text),
    );
  const isInPlace = placeTest(strict.withinAt, candidates);
  const heldWith = (text: string): Element[] => {
    const anchors = anchorsOf(text).filter((anchor) => isWhole(anchor, text) && isInPlace(anchor.element));
    return heldAt(
      anchors.map((anchor) => ({ ...anchor, quality: 2 })),
      candidates,
    );
  };
  const [first = [], ...others] = within.split(" | ").map(heldWith);
  return first.filter((element) => others.every((held) => held.includes(element)));
}

/** The heading of the column that the element stands in. */
export function columnOf(element: Element): string | undefined {
  const cell = element.closest("td,th");
  const [row, header] = [cell?.parentElement, cell?.closest("table")?.querySelector("tr:has(> th + th)")];
  if (!cell || !row || !header || header === row || header.childElementCount !== row.childElementCount)
    return undefined;
  return (
    readableText(header.children[[...row.children].indexOf(cell)] ?? header, 80).replace(/[^\p{L}\p{N}]+$/u, "") ||
    undefined
  );
}

/** A record's name is not another's description. A page that has no such place any more has been laid out anew. */
function placeTest(place: string | undefined, candidates: Element[]): (element: Element) => boolean {
  const column = place?.startsWith("column ") ? place.slice("column ".length) : undefined;
  const rows = place ? candidates.slice(0, MAX_ROWS).flatMap((candidate) => closest(candidate, isRecord) ?? []) : [];
  if (column && rows.some((row) => [...row.children].some((cell) => columnOf(cell) === column)))
    return (element) => columnOf(element) === column;
  if (!place || column || !CSS.supports(`selector(${place})`) || !rows.some((row) => row.querySelector(place)))
    return () => true;
  return (element) => element.matches(place) || (element.closest("td,th")?.matches(place) ?? false);
}

function heldAt(anchors: Anchor[], candidates: Element[]): Element[] {
  const scopes = anchors.flatMap(({ element, quality }) => {
    const scope = scopeOf(element, candidates);
    return scope ? [{ ...scope, quality }] : [];
  });
  // The same name in a page's header is not what tells two rows apart.
  const narrow = scopes.filter(
    (outer) =>
      !scopes.some((inner) => inner.quality > 0 && inner.root !== outer.root && contains(outer.root, inner.root)),
  );
  const best = Math.max(...narrow.map(({ quality }) => quality));
  return [...new Set(narrow.filter(({ quality }) => quality === best).flatMap(({ held }) => held))];
}

/** The one place that the text names, whose controls may come into being under the pointer. */
export function placeOf(within: string): Element | undefined {
  const anchors = anchorsOf(within);
  return anchors.findLast(({ quality }) => anchors.every((other) => other.quality <= quality))?.element;
}

function anchorsOf(within: string): Anchor[] {
  // A snapshot writes a row's cells with bars between them.
  const wanted = fold(within.replace(/[|¦]/g, " "));
  const anchor = (element: Element, says: string, text = fold(says)): Anchor[] =>
    text.includes(wanted)
      ? [{ element, says, quality: text === wanted ? 2 : Number(hasWholeWords(text, wanted)) }]
      : [];
  const shown = showingText(wanted).flatMap((element) => anchor(element, readableText(element, 20_000)));
  const labelled = [...allElements()].flatMap((element) => {
    const isField = element instanceof HTMLInputElement && /^(text|email|search)$/.test(element.type);
    const text = isField
      ? element.value
      : element.matches("[aria-label],[aria-labelledby],img[alt]")
        ? authorNameOf(element)
        : "";
    return coreOf(text) && isShown(element) ? anchor(element, text) : [];
  });
  return [...shown, ...labelled];
}

/** The smallest part of the page that has the anchor and any of the candidates. */
function scopeOf(anchor: Element, candidates: Element[]): { root: Element; held: Element[] } | undefined {
  const heldIn = (roots: Element[]): Element[] =>
    candidates.filter((candidate) => roots.some((root) => contains(root, candidate)));
  const title = anchor.closest(TITLES);
  const section = title?.matches("legend,caption,summary") ? [] : title ? sectionOf(title) : [];
  if (section[0] && heldIn(section).length > 0) return { root: section[0], held: heldIn(section) };
  for (let root: Element | null = anchor; root && root !== document.body; root = parentOf(root)) {
    const outer = root;
    // Only a title, or a container's own label, speaks for the rows below it.
    const isInOtherRow = (candidate: Element): boolean =>
      !title && outer !== anchor && closest(candidate, (at) => at === outer || isRecord(at)) !== outer;
    const held = heldIn([root]);
    if (held.length > 0) {
      const own = isRecord(root) ? held.filter((candidate) => !isInOtherRow(candidate)) : held;
      const isOtherSection = section.length > 1 && [...root.querySelectorAll(title?.localName ?? "")].length > 1;
      return isOtherSection || (!isRecord(root) && held.every(isInOtherRow))
        ? undefined
        : { root, held: own.length > 0 ? own : held };
    }
    if (isRecord(root) || root.matches(CLOSED)) return undefined;
  }
  return undefined;
}

/** A row, or one of several cards that are built alike. */
function isRecord(element: Element): boolean {
  if (isDeclaredRow(element)) return true;
  const isLike = (other: Element | null): boolean =>
    other?.className === element.className &&
    other.firstElementChild?.localName === element.firstElementChild?.localName;
  const hasParts =
    element.childElementCount > 1 ||
    (element.childElementCount === 1 &&
      element.childNodes.length > 1 &&
      element.firstChild?.textContent?.trim() !== "");
  return (
    hasParts &&
    hasTwin(element) &&
    (isLike(element.previousElementSibling) ||
      isLike(element.nextElementSibling) ||
      element.querySelector("button,a") !== null)
  );
}
