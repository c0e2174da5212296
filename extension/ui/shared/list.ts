// A list that never says what it does not know, and whose removed rows stay in their place with Undo.

import type { Undo } from "./daemon";
import { arm, button, element, make } from "./dom";

const UNDO_MS = 30_000;
/** A list that is slow to fetch is fetched less often, by this factor. */
const REST = 10;

interface Options<T> {
  /** Shown in place of no rows. */
  empty?: string | (() => string);
  /** It says nothing while it has no rows. */
  isAside?: boolean;
  keyOf(item: T): string;
  row(item: T): HTMLElement;
  fetch?(): Promise<T[]>;
}

interface Row {
  /** The item as JSON. */
  shows: string;
  element: HTMLElement;
  undoUntil?: number;
}

interface Removal {
  verb: string;
  /** The verb's past participle. */
  done: string;
  what: string;
  remove(): Promise<Undo>;
  /** Runs after the removal, and after its undoing. */
  changed?(): unknown;
}

export class List<T> {
  private readonly root: HTMLElement;
  private readonly note = make("p", { className: "quiet note", role: "status" });
  private rows = new Map<string, Row>();
  /** Goes up with each change and each fetch, so that an older answer is dropped. */
  private version = 0;
  private removing = 0;
  private restsUntil = 0;
  private isKnown = false;

  constructor(
    id: string,
    private readonly options: Options<T>,
  ) {
    this.root = element(id);
    if (!options.isAside) this.frame.after(this.note);
    if (options.fetch) this.say("Loading…");
  }

  private get frame(): HTMLElement {
    return this.root.closest("table") ?? this.root;
  }

  /** To be called with each state of the link. */
  follow({ connected }: { connected: boolean }): void {
    if (!connected) this.forget();
    else if (Date.now() >= this.restsUntil && (!document.hidden || !this.isKnown)) void this.load();
  }

  forget(): void {
    this.version++;
    this.restsUntil = 0;
    this.say("This is not known while Tabwire is not connected.");
  }

  async load(): Promise<void> {
    const [version, began] = [++this.version, Date.now()];
    this.restsUntil = Number.POSITIVE_INFINITY;
    if (!this.isKnown) this.say("Loading…");
    const items = await this.options.fetch?.().catch((error: Error) => error);
    if (version !== this.version) return;
    this.restsUntil = Date.now() + REST * (Date.now() - began);
    if (items instanceof Error) this.say(`This could not be loaded. ${items.message}`);
    else if (items && this.removing === 0) this.show(items);
  }

  show(items: T[]): void {
    const { keyOf, row, empty = "" } = this.options;
    const next = items.map((item): [string, Row] => {
      const [key, shows] = [keyOf(item), JSON.stringify(item)];
      const known = this.rows.get(key);
      return [key, known?.shows === shows ? known : { shows, element: row(item) }];
    });
    [...this.rows].forEach(([key, old], at) => {
      if ((old.undoUntil ?? 0) > Date.now() && !next.some(([other]) => other === key)) next.splice(at, 0, [key, old]);
    });
    this.place(new Map(next), next.length > 0 ? "" : typeof empty === "string" ? empty : empty());
    this.isKnown = true;
  }

  private say(text: string): void {
    this.isKnown = false;
    this.place(new Map(), text);
  }

  /** A row that stays is not touched, so it keeps the keyboard's place and the selection. */
  private place(rows: Map<string, Row>, note: string): void {
    const focused = document.activeElement;
    const kept = new Set([...rows.values()].map((row) => row.element));
    for (const old of [...this.root.children]) if (!kept.has(old as HTMLElement)) old.remove();
    let next = this.root.firstElementChild;
    for (const row of kept) {
      if (row === next) next = row.nextElementSibling;
      else this.root.insertBefore(row, next);
    }
    this.rows = rows;
    this.frame.hidden = rows.size === 0;
    if (this.note.textContent !== note) this.note.textContent = note;
    if (focused?.id && !focused.isConnected) document.getElementById(focused.id)?.focus();
  }

  /** The button that takes an item away. */
  remover(item: T, removal: Removal): HTMLButtonElement {
    const key = this.options.keyOf(item);
    const control = button(removal.verb, () => this.remove(key, removal, document.activeElement === control), {
      id: `remove ${key}`,
      ariaLabel: `${removal.verb}: ${removal.what}`,
    });
    return control;
  }

  private async remove(key: string, { done, what, remove, changed }: Removal, hadFocus: boolean): Promise<void> {
    this.removing++;
    const undo = await remove().finally(() => this.removing--);
    const restore = async (): Promise<void> => {
      await undo();
      await Promise.all([this.load(), changed?.()]);
      const again = document.getElementById(`remove ${key}`);
      if (again instanceof HTMLButtonElement) arm(again);
    };
    const control = button("Undo", restore, { id: `remove ${key}`, ariaLabel: `Undo: ${what}` });
    const stand = make("li", { className: "removed" }, make("span", {}, `${done}: ${what}`), control);
    // The rows below stay where they are, under the pointer.
    stand.style.minHeight = `${this.rows.get(key)?.element.offsetHeight ?? 0}px`;
    arm(control, hadFocus);
    this.place(new Map(this.rows).set(key, { shows: "", element: stand, undoUntil: Date.now() + UNDO_MS }), "");
    await Promise.all([this.load(), changed?.()]);
  }
}
