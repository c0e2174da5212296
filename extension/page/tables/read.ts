// A table, a grid or a list as columns and rows.

import { quote } from "../../base/text";
import type { Table, TableParams } from "../../base/wire.gen";
import { closest } from "../dom/dom";
import { refuseIfPDF } from "../snapshot/view";
import { nameOfKey, type Row, RowReader } from "./cells";
import { findTable, isTable, itemsMatching, itemsOf, nameFor, placeOf, rowsOf } from "./find";
import { gather, isBlank, isBusy } from "./gather";
import { pagerOf } from "./pager";

export async function readTable(
  { again, rows: named, next, maxRows, patience = 0 }: TableParams,
  subject: Element | undefined,
): Promise<Table> {
  refuseIfPDF();
  const list = named ? itemsMatching(named).list : undefined;
  const { table, others } = list ? { table: list, others: 0 } : findTable(subject, again);
  const isList = Boolean(list) || !isTable(table);
  const elements = (): Element[] => (named ? itemsMatching(named).items : isList ? itemsOf(table) : rowsOf(table));
  const header = new Map<number, Row>();
  const read = (): Row[] => {
    const reader = new RowReader();
    const rows = elements()
      .slice(0, maxRows + 10)
      .map((row) => (isList ? reader.ofList(row) : reader.ofTable(row)));
    const first = rows.findIndex(({ isHeader }) => !isHeader);
    // Pinned columns have a header of their own, further on.
    const heads = rows.filter(
      (row, at) => first < 0 || at < first || (row.index !== undefined && row.index <= (rows[first - 1]?.index ?? -1)),
    );
    for (const [at, row] of heads.entries())
      header.set(row.index ?? at, {
        ...row,
        cells: new Map([...(header.get(row.index ?? at)?.cells ?? []), ...row.cells]),
      });
    // A long table repeats its header, and a virtual one has an empty row for the room that it keeps.
    const says = ({ cells }: Row): string => [...cells.values()].join("\t");
    return rows.filter(
      (row) =>
        !heads.includes(row) &&
        !(row.isHeader && heads.some((head) => says(head) === says(row))) &&
        (says(row).trim() || row.index !== undefined),
    );
  };
  read();
  const gathered = await gather(table, { read, elements }, maxRows, patience);
  const all = gathered.rows.filter((row) => !isBlank(row));
  const notes =
    others > 0 ? [`The page has ${others} more ${others === 1 ? "table" : "tables"}. Name one to read it.`] : [];
  const isMessage = all.length === 1 && all[0]?.isBanner;
  if (isMessage) notes.push(`It has no rows, and says ${quote(all[0]?.cells.get("0") ?? "")}.`);
  const rows = isMessage ? [] : all.slice(0, maxRows);
  const heads = header.size > 0 ? [...header.values()] : isList ? [] : headerBefore(table);
  const keys = [...new Set([...heads, ...rows].flatMap(({ cells }) => [...cells.keys()]))];
  if (!isList) keys.sort((a, b) => Number(a) - Number(b));
  const isNarrow =
    !isList && !table.matches("table") && rows.length > 0 && rows.every(({ cells }) => cells.size < keys.length);
  const missing =
    gathered.missing ??
    (all.length < gathered.rows.length ? "Blank rows are left out, which may not have loaded." : undefined) ??
    (isNarrow ? "It draws only the columns that are in view. Make the tab wider, with emulate." : undefined);
  const declared = Number(table.ariaRowCount ?? elements()[0]?.ariaSetSize ?? 0);
  return {
    columns: isList
      ? numbered(keys.map(nameOfKey))
      : keys.map((key, at) => headingOf(heads, key) || `Column ${at + 1}`),
    rows: rows.map(({ cells }) => keys.map((key) => cells.get(key) ?? "")),
    keys: isList ? keys : undefined,
    place: placeOf(table),
    chosen: !subject && !again && !named && (isList || others > 0) ? nameFor(table) : undefined,
    missing,
    // Pages differ on whether they count their header.
    total: Math.max(declared - heads.length, 0),
    notes,
    isBusy: isBusy(table),
    ...pagerOf(table, elements(), next),
  };
}

/** A header of two rows gives names such as "2024 / Q1". A title across the whole table is none of them. */
function headingOf(heads: Row[], key: string): string {
  const named = heads.filter(({ isBanner }) => !isBanner).map(({ cells }) => cells.get(key) ?? "");
  return named.filter((text, at) => text && text !== named[at - 1]).join(" / ");
}

/** A table whose body scrolls often has its header in another one. */
function headerBefore(table: Element): Row[] {
  const holder = closest(table.parentElement, (at) => at.querySelectorAll("table").length > 1);
  const tables = [...(holder?.querySelectorAll("table") ?? [])];
  const before = tables[tables.indexOf(table as HTMLTableElement) - 1];
  const reader = new RowReader();
  const rows = before
    ? rowsOf(before)
        .slice(0, 5)
        .map((row) => reader.ofTable(row))
    : [];
  return rows.every(({ isHeader }) => isHeader) ? rows : [];
}

function numbered(names: string[]): string[] {
  return names.map((name, at) => {
    const earlier = names.slice(0, at).filter((other) => other === name).length;
    return earlier > 0 ? `${name} ${earlier + 1}` : name;
  });
}
