import type { Quirks } from "../platform";

export const quirks: Quirks = {
  mousePointerId: 1,
  commitsOnBlur: false,
  framesNeedFocus: false,
  countsEventsAtOnce: true,
  scrollsToCaretLate: false,
  closedRootOf: (element) => globalThis.chrome?.dom?.openOrClosedShadowRoot(element) ?? null,
  hasHandler: () => false,
  newTransfer: () => new DataTransfer(),
};
