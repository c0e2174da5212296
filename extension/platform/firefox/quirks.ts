import type { Quirks } from "../platform";

export const quirks: Quirks = {
  mousePointerId: 0,
  commitsOnBlur: true,
  framesNeedFocus: true,
  countsEventsAtOnce: false,
  scrollsToCaretLate: true,
  closedRootOf: (element) => (element as { openOrClosedShadowRoot?: ShadowRoot | null }).openOrClosedShadowRoot ?? null,
  hasHandler: ({ onclick, ondblclick, onmousedown, onpointerdown, ondrop }) =>
    Boolean(onclick ?? ondblclick ?? onmousedown ?? onpointerdown ?? ondrop),
  newTransfer: () => new ((window as { wrappedJSObject?: typeof globalThis }).wrappedJSObject ?? window).DataTransfer(),
};
