// Collects inline content until a block ends it.

import type { Line } from "../../base/wire.gen";
import { squeeze } from "../dom/dom";
import type { Item } from "./item";

/** How a piece of text stands on the page. */
interface Setting {
  screen: number;
  keepsBreaks?: boolean;
  hidden?: boolean;
}

export class Flow {
  readonly items: Item[] = [];
  text = "";
  controls: Item[] = [];
  /** Whether there is more to the text than its links and the punctuation between them. */
  private isProse = false;
  private linkEnd = -1;
  private owner: Element | undefined;
  private setting: Setting = { screen: 0 };

  /** In a table's cell, a lone dash is content too. */
  constructor(private readonly keepsMarks = false) {}

  write(text: string, element: Element, { screen, keepsBreaks, hidden }: Setting): void {
    this.text += text;
    this.isProse ||= /[^\s\p{P}|·•\p{Co}]/u.test(text);
    let owner = this.owner ?? element;
    while (owner !== element && !owner.contains(element) && owner.parentElement) owner = owner.parentElement;
    this.owner = owner;
    this.setting.screen = screen;
    this.setting.keepsBreaks ||= keepsBreaks;
    this.setting.hidden ||= hidden;
  }

  /** Links that follow one another are set apart by their styles. */
  link(name: string, isBoxed: boolean): void {
    const gap = isBoxed || this.text.length === this.linkEnd ? " " : "";
    this.text += gap + name + (isBoxed ? " " : "");
    this.linkEnd = this.text.length;
  }

  space(text: string, isKept: boolean): void {
    this.text += text;
    this.setting.keepsBreaks ||= isKept;
  }

  end(): void {
    if (this.owner && (this.isProse || (this.keepsMarks && this.controls.length === 0))) {
      const { screen, keepsBreaks, hidden } = this.setting;
      const name = keepsBreaks ? this.text.replace(/^\s*\n|\s+$/g, "").replaceAll("\u00a0", " ") : squeeze(this.text);
      const line: Line = {
        depth: 0,
        name: name.replace(/~~( ?)~~/g, "$1"),
        screen,
        states: hidden ? ["hidden"] : undefined,
      };
      this.items.push({ line, element: this.owner, children: this.controls });
    } else for (const control of this.controls) this.items.push(control);
    this.text = "";
    this.linkEnd = -1;
    this.isProse = this.setting.keepsBreaks = this.setting.hidden = false;
    if (this.controls.length > 0 || this.owner) this.controls = [];
    this.owner = undefined;
  }
}
