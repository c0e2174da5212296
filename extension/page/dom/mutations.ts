// Watches the DOM, for waiting on it and for telling what changed.

import { markSecret } from "./secrets";

const MAX_RECORDS = 2000;
const MAX_ROOTS = 50;
const OPTIONS = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };

let records: MutationRecord[] = [];
let waiters: (() => void)[] = [];
const watched = new WeakSet<Node>();

/** Boxes whose aria-checked the page keeps up. Some of those cancel the click, which leaves the box's own state behind. */
export const speaksByAria = new WeakSet<Node>();

/** The shadow roots that have changed lately. The document does not list their animations. */
export const changedRoots = new Set<ShadowRoot>();

/** layouts counts the mutations that can move boxes: all but those of text and data attributes. */
export const mutations = {
  count: 0,
  layouts: 0,
  lastAt: Number.NEGATIVE_INFINITY,
  onFirst: (): void => {},
  onLayout: (): void => {},
  onBatch: (_: MutationRecord[]): void => {},
};

const observer = new MutationObserver((batch) => {
  for (const record of batch) {
    if (record.oldValue === "password" && record.attributeName === "type") markSecret(record.target as Element);
    if (record.attributeName === "aria-checked" && (record.target as Element).ariaChecked)
      speaksByAria.add(record.target);
    const root = record.target.getRootNode();
    if (root instanceof ShadowRoot && changedRoots.size < MAX_ROOTS) changedRoots.add(root);
  }
  if (records.length === 0) mutations.onFirst();
  // The latest are those that an action has caused.
  if (records.length >= MAX_RECORDS) records = records.slice(-MAX_RECORDS / 2);
  records.push(...batch.slice(0, MAX_RECORDS));
  mutations.onBatch(batch);
  mutations.count++;
  if (batch.some(mayMoveBoxes)) {
    mutations.layouts++;
    mutations.onLayout();
  }
  mutations.lastAt = performance.now();
  for (const wake of waiters) wake();
  waiters = [];
});

function mayMoveBoxes({ attributeName, addedNodes, removedNodes }: MutationRecord): boolean {
  if (attributeName) return !/^(value$|data-)/.test(attributeName);
  return [...addedNodes, ...removedNodes].some((node) => node instanceof Element);
}

/** Watches the document or shadow root that holds the node. */
export function watchRootOf(node: Node): void {
  const root = node.getRootNode();
  if (watched.has(root)) return;
  watched.add(root);
  observer.observe(root, OPTIONS);
}

/** The records since they were last taken. */
export function pendingRecords(): readonly MutationRecord[] {
  return records;
}

export function takeRecords(): MutationRecord[] {
  const taken = records;
  records = [];
  changedRoots.clear();
  return taken;
}

export function onNextMutation(wake: () => void): void {
  waiters.push(wake);
}
