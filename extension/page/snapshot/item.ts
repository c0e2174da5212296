// A line of a snapshot, while it is still tied to its element.

import type { Line } from "../../base/wire.gen";
import { isControl } from "../aria/role";

export interface Item {
  line: Line;
  element: Element;
  children: Item[];
  wantsRef?: boolean;
}

export function isText(item: Item): boolean {
  return !item.line.role;
}

export function isOperable(item: Item | undefined): boolean {
  return item !== undefined && (isControl(item.line.role ?? "") || item.line.role === "clickable");
}

export function holdsControls(items: Item[]): boolean {
  return items.some(
    (item) => (isOperable(item) && item.line.role !== "link") || (isText(item) && holdsControls(item.children)),
  );
}

export function addStates({ line }: Item, ...states: string[]): void {
  if (states.length > 0) line.states = [...(line.states ?? []), ...states];
}
