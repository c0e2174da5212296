// The controls that lead to a table's other pages.

import { clip } from "../../base/text";
import type { Table } from "../../base/wire.gen";
import { nameOf } from "../aria/name";
import { isControl, roleOf } from "../aria/role";
import { isDisabled } from "../aria/states";
import { allElements, closest, contains, isSmall, parentOf } from "../dom/dom";
import { isShown } from "../dom/visibility";
import { refOf } from "../snapshot/refs";
import { Rows } from "../snapshot/rows";
import { tiersOf } from "../target/names";
import { ambiguous } from "../target/target";
import { isTable } from "./find";

const ONWARD =
  /^\W*((go to )?next( page| \d+)?|older( \w+)?|(load|show|view) more( \w+)?|weiter|nächste( seite)?|suivant|siguiente|下一页|次へ)\W*$|^[›»>→]$/i;
const BACK =
  /^\W*((go to )?prev(ious)?( page| \d+)?|newer( \w+)?|vorherige( seite)?|précédent|anterior|上一页|前へ)\W*$|^[‹«<←]$/i;

type Pager = Pick<Table, "next" | "onward" | "back" | "isLast">;

export function pagerOf(table: Element, rows: Element[], next: string | undefined): Pager {
  const inRows = new Set(rows);
  const isOwn = (control: Element): boolean =>
    !closest(control, (at) => inRows.has(at) && !at.closest("tfoot")) && belongsTo(table, control);
  const controls = [...allElements()].filter(
    (at) =>
      at.matches("a,button,[role=button],[role=link],input[type=submit],input[type=button]") &&
      at.textContent.length < 200,
  );
  const leading = (words: RegExp, rel: string): string | undefined => {
    const nameFor = (control: Element): string => nameOf(control, roleOf(control));
    const mayLead = (control: Element): boolean =>
      control.matches(`[rel~=${rel}]`) ||
      [control.textContent, control.ariaLabel, control.getAttribute("title"), control.getAttribute("value")].some(
        (text) => words.test(text?.trim() ?? ""),
      );
    const found = controls.find((control) => mayLead(control) && isShown(control) && !isOff(control) && isOwn(control));
    return found && clip(nameFor(found) || rel, 80);
  };
  const pager: Pager = { onward: leading(ONWARD, "next"), back: leading(BACK, "prev") };
  for (const tier of next ? tiersOf("", next, {}) : []) {
    const named = tier.filter((control) => !closest(control, (at) => inRows.has(at) && !at.closest("tfoot")));
    const own = named.filter(isOwn);
    if (own.length === 0 && named.length > 1) throw ambiguous(named, next ?? "");
    // One above the table and one below it do the same.
    const control = own.at(-1) ?? named[0];
    if (control) return isOff(control) ? { ...pager, isLast: true } : { ...pager, next: refOf(control, new Rows()) };
  }
  return pager;
}

/** Whether no other table is nearer to the control. */
function belongsTo(table: Element, control: Element): boolean {
  const holder = closest(
    parentOf(control),
    (at) => contains(at, table) || (isTable(at) ? false : [...at.querySelectorAll("table,[role=grid]")].some(isShown)),
  );
  if (!holder || !contains(holder, table)) return false;
  const before = [...holder.querySelectorAll("table,[role=grid]")].findLast(
    (other) => isShown(other) && other.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING,
  );
  return !before || !isTable(table) || contains(before, table) || contains(table, before);
}

/** On the last page, a pager greys its control out, or leaves only its text. */
function isOff(element: Element): boolean {
  const control = closest(element, (at) => isControl(roleOf(at)) || at.localName === "a") ?? element;
  const isMarked = closest(
    control,
    (at) => !isSmall(at, 4) || /(^|[\s_-])disabled(\s|$)/i.test(at.getAttribute("class") ?? ""),
  );
  const { pointerEvents, cursor } = getComputedStyle(control);
  return (
    isDisabled(control) ||
    pointerEvents === "none" ||
    (isMarked !== null && isSmall(isMarked, 4)) ||
    (!isControl(roleOf(control)) && cursor !== "pointer" && !control.hasAttribute("onclick"))
  );
}
