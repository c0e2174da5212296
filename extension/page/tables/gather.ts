// All rows of a table that draws only those near its viewport, or loads more at its end.

import { closest } from "../dom/dom";
import { mutations } from "../dom/mutations";
import { drawsOnlyPart } from "../dom/virtual";
import { afterCaretScroll } from "../input/caret-scroll";
import { forgetPendingWork, watchPendingWork } from "../input/pending";
import { nextFrame, nextMutation, observed } from "../input/settle";
import type { Row } from "./cells";

/** How long the rows that a scroll calls for may take, and those that are loaded at the end. */
const DRAW_MS = 1500;
const LOAD_MS = 5000;
const CALM_MS = 250;
const LATE_ROWS =
  "It loads rows late in a background tab, so there may be more. Read it again, or bring the tab to the front.";
const LOADING = /^(loading\W*|\W*)$/i;
const BUSY = "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),[class*=spinner],[class*=skeleton]";

export interface Source {
  /** The rows that are drawn now, without the header. */
  read(): Row[];
  elements(): Element[];
}

export interface Gathered {
  rows: Row[];
  missing?: string;
}

export function isBusy(table: Element): boolean {
  return [table, ...(table.parentElement ?? table).querySelectorAll(BUSY)].some(
    (at) => at.matches(BUSY) && at.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
  );
}

function scrollerOf(row: Element, axis: "X" | "Y"): Element {
  const scrolls = (at: Element): boolean =>
    !at.matches("html,body") &&
    /auto|scroll/.test(getComputedStyle(at)[`overflow${axis}`]) &&
    (axis === "Y" ? at.scrollHeight > at.clientHeight + 1 : at.scrollWidth > at.clientWidth + 1);
  return closest(row, scrolls) ?? document.scrollingElement ?? document.documentElement;
}

const textOf = ({ cells }: Row): string => [...cells.values()].join("\t");

/** A grid keeps a numbered row with nothing in it for what it has yet to load. */
export function isBlank(row: Row): boolean {
  return row.index !== undefined && !textOf(row).trim();
}

/** Scrolls from the first row to the last, and then back to where the person had it. */
export async function gather(table: Element, source: Source, maxRows: number, patience: number): Promise<Gathered> {
  // A grid that has yet to load its first rows has nothing to scroll.
  const isUnloaded = (): boolean =>
    source.elements().length < 30 && source.read().length > 0 && source.read().every(isBlank);
  for (const began = performance.now(); isUnloaded() && performance.now() < began + LOAD_MS; )
    await nextMutation(CALM_MS);
  await afterCaretScroll();
  const last = source.elements().at(-1);
  if (!last) return { rows: [] };
  const [box, across] = [scrollerOf(last, "Y"), scrollerOf(last, "X")];
  const before = { top: box.scrollTop, left: across.scrollLeft };
  const sweep = new Sweep(table, source, box, performance.now() + patience);
  const declared = Number(table.ariaColCount);
  watchPendingWork();
  try {
    const drawn = source.read();
    const isWide =
      drawn.every(({ index }) => index !== undefined) && Math.max(...drawn.map(({ cells }) => cells.size)) < declared;
    if (!isWide || across === document.scrollingElement) return await sweep.down(maxRows);
    // Columns are drawn as rows are, and the numbers of both say where a cell belongs.
    for (let left = 0; ; left += across.clientWidth * 0.8) {
      across.scrollTo({ left, behavior: "instant" });
      await nextFrame();
      await nextFrame();
      const gathered = await sweep.down(maxRows);
      if (gathered.missing || left >= across.scrollWidth - across.clientWidth) return gathered;
    }
  } finally {
    forgetPendingWork();
    box.scrollTo({ top: before.top, behavior: "instant" });
    across.scrollTo({ left: before.left, behavior: "instant" });
  }
}

class Sweep {
  private rows: Row[] = [];
  private lacksFrames = false;
  private readonly staysBlank = new Set<number | undefined>();
  private readonly numbered = new Map<number, Row>();

  constructor(
    private readonly table: Element,
    private readonly source: Source,
    private readonly box: Element,
    private readonly giveUpAt: number,
  ) {}

  private get viewTop(): number {
    return this.box === document.scrollingElement ? 0 : this.box.getBoundingClientRect().top;
  }

  /** Their tops count from the start of what scrolls. Reused elements are not in the order in which they show. */
  private drawn(): Row[] {
    const offset = this.box.scrollTop - this.viewTop;
    const rows = this.source.read().map((row) => ({ ...row, top: row.top + offset }));
    return this.source.elements().some((row) => getComputedStyle(row).position === "absolute")
      ? rows.sort((a, b) => a.top - b.top)
      : rows;
  }

  /** Reads once the page has answered a scroll. Nothing if it has changed nothing. */
  private async scrollTo(top: number, patience: number, isToEnd = false): Promise<Row[] | undefined> {
    const [from, seen] = [this.box.scrollTop, mutations.count];
    this.box.scrollTo({ top, behavior: "instant" });
    if (Math.abs(this.box.scrollTop - from) < 1) return undefined;
    await nextFrame();
    // A hidden page gets no scroll events.
    if (document.hidden)
      (this.box === document.scrollingElement ? document : this.box).dispatchEvent(
        new Event("scroll", { bubbles: this.box === document.scrollingElement }),
      );
    if (document.hidden && isToEnd && seen === mutations.count) await this.observe();
    const began = performance.now();
    while (seen === mutations.count && performance.now() < began + patience) await nextMutation(50);
    return seen === mutations.count ? undefined : this.onceLoaded();
  }

  private async observe(): Promise<void> {
    this.lacksFrames ||= !(await observed());
  }

  private async onceLoaded(): Promise<Row[]> {
    for (const began = performance.now(); ; await nextMutation(50)) {
      const rows = this.drawn();
      // A pinned column's part of a row may be empty for good.
      const gaps = rows.filter(
        (row) =>
          isBlank(row) &&
          !this.staysBlank.has(row.index) &&
          rows.every((other) => other.index !== row.index || isBlank(other)),
      );
      const hasGap = gaps.length > 0;
      const isDrawing =
        rows.length === 0 || rows.slice(-2).every((row) => LOADING.test(textOf(row))) || !this.covers(rows);
      if (performance.now() < began + (hasGap || isBusy(this.table) ? LOAD_MS : isDrawing ? DRAW_MS : 0)) continue;
      for (const { index } of gaps) this.staysBlank.add(index);
      return rows;
    }
  }

  /** Whether the rows reach into the viewport. */
  private covers(rows: Row[]): boolean {
    return (rows[0]?.top ?? 0) <= this.box.scrollTop + this.box.clientHeight;
  }

  async down(maxRows: number): Promise<Gathered> {
    const { box } = this;
    const tableTop = this.table.getBoundingClientRect().top - this.viewTop + box.scrollTop;
    let drawn = this.drawn();
    if (drawn.some(isBlank)) drawn = await this.onceLoaded();
    const mayHaveEarlier =
      box.scrollTop > 0 &&
      ((drawn[0]?.top ?? 0) - Math.max(tableTop, 0) > 150 ||
        (drawn[0]?.index ?? 0) > 2 ||
        this.table.contains(box) ||
        box.childElementCount <= 2);
    if (mayHaveEarlier)
      drawn =
        (await this.scrollTo(box.contains(this.table) && box !== this.table ? Math.max(tableTop, 0) : 0, CALM_MS)) ??
        drawn;
    this.take(drawn);
    const atFirst = this.count;
    let hasLoadedMore = false;
    for (let idle = 0; idle < 2 && drawn.length > 0 && this.count < maxRows; ) {
      if (performance.now() > this.giveUpAt)
        return this.result("Its rows were still coming when the time was up: raise timeout.");
      // The last row stays in view, to join the next ones to. Where that brings none, the end may.
      const lastTop = drawn.at(-1)?.top ?? 0;
      const lead = idle === 0 ? Math.min(box.clientHeight / 4, 100) : 0;
      const hasRoom =
        this.table.getBoundingClientRect().bottom - this.viewTop + box.scrollTop - lastTop > 150 ||
        (box !== document.scrollingElement && drawsOnlyPart(box));
      // What watches for the end must first see it go out of view.
      if (!hasRoom && idle === 0) await (hasLoadedMore ? this.observe() : nextFrame());
      // One that has loaded more before is asked once more, and given longer.
      const isAskedAgain = !hasRoom && idle === 1 && this.count > atFirst;
      if (isAskedAgain) await this.scrollTo(box.scrollTop - 2 * box.clientHeight, CALM_MS);
      const patience = hasRoom || isAskedAgain ? DRAW_MS : idle === 0 ? CALM_MS : 0;
      const next = await this.scrollTo(lastTop - lead, patience, !hasRoom && idle === 0);
      const before = this.count;
      if (next && !this.take(next))
        return this.result("Its rows changed while it was scrolled, so some may be missing.");
      drawn = next ?? drawn;
      hasLoadedMore ||= !hasRoom && this.count > before;
      idle = this.count > before || (next && (next.at(-1)?.top ?? 0) > lastTop + 1) ? 0 : idle + 1;
      if (idle === 0 || !next) continue;
      // The change may have been only the start of the page's answer.
      await nextMutation(CALM_MS);
      drawn = this.drawn();
      if (this.take(drawn) && this.count > before) idle = 0;
    }
    return this.result(hasLoadedMore && this.lacksFrames ? LATE_ROWS : undefined);
  }

  private get count(): number {
    return this.numbered.size || this.rows.length;
  }

  /** False if the rows cannot be joined to those before them. */
  private take(drawn: Row[]): boolean {
    if (drawn.length > 0 && this.rows.length === 0 && drawn.every(({ index }) => index !== undefined)) {
      // A pinned column's cells stand in a row of their own, with the same number.
      for (const row of drawn) {
        const cells = new Map([...(this.numbered.get(row.index ?? 0)?.cells ?? []), ...row.cells]);
        this.numbered.set(row.index ?? 0, { ...row, cells });
      }
      return true;
    }
    // The very last row may be one that only says that more are loading.
    for (const back of [1, 2]) {
      const anchor = this.rows.at(-back);
      const alike = drawn.filter((row) => anchor && textOf(row) === textOf(anchor));
      // Among equal rows it is the same element, unless that has been reused for one far away.
      const distance = ({ top, element }: Row): number => {
        const apart = Math.abs(top - (anchor?.top ?? 0));
        return element === anchor?.element && apart < this.box.clientHeight ? -1 : apart;
      };
      const [nearest] = alike.sort((a, b) => distance(a) - distance(b));
      if (!nearest && this.rows.length > 0) continue;
      this.rows = this.rows.slice(0, nearest ? -back : 0).concat(drawn.slice(nearest ? drawn.indexOf(nearest) : 0));
      return true;
    }
    // A table that was drawn whole has only had a value change.
    if (drawn.length < this.rows.length || Math.abs((drawn[0]?.top ?? 0) - (this.rows[0]?.top ?? 0)) > 1) return false;
    this.rows = drawn;
    return true;
  }

  private result(missing?: string): Gathered {
    if (this.numbered.size === 0) return { rows: this.rows, missing };
    return { rows: [...this.numbered].sort(([a], [b]) => a - b).map(([, row]) => row), missing };
  }
}
