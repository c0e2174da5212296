// Firefox scrolls to the caret in the frame after an edit. In a hidden page that is up to a second later, and
// would undo a scroll that was made in between.

import { quirks } from "#quirks";
import { onFrame, pause } from "./pending";
import { HIDDEN_FRAME_CAP_MS } from "./settle";

let frame: Promise<void> | undefined;

export function expectCaretScroll(): void {
  if (quirks.scrollsToCaretLate && document.hidden) frame = new Promise(onFrame);
}

export async function afterCaretScroll(): Promise<void> {
  if (frame) await Promise.race([frame, pause(HIDDEN_FRAME_CAP_MS)]);
  frame = undefined;
}
