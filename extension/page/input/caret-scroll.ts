// Firefox scrolls to the caret in the frame after an edit. In a hidden page that is up to a second later, and
// would undo a scroll that was made in between.

import { quirks } from "#quirks";
import { onFrame, pause } from "./pending";

const CAP_MS = 3000;

let frame: Promise<void> | undefined;

export function expectCaretScroll(): void {
  if (quirks.scrollsToCaretLate && document.hidden) frame = new Promise(onFrame);
}

export async function afterCaretScroll(): Promise<void> {
  if (frame) await Promise.race([frame, pause(CAP_MS)]);
  frame = undefined;
}
