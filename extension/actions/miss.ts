// Words for why an element could not be acted on.

import { type Refusal, refusal } from "../base/failure";
import type { Miss } from "../page/input/aim";

const WAITING = "Take a snapshot to see what the page is waiting for.";
const AGAIN = "Take a snapshot, and try again.";

const WORDS: Record<Miss["miss"], [what: string, hint: string]> = {
  covered: ["is covered by", "Close or accept what covers it, then try again."],
  hidden: ["is not visible", "Open or hover over what holds it first."],
  readOnly: ["is read-only", "A click on it may open a picker."],
  disabled: ["is disabled", WAITING],
  inert: ["is inert", WAITING],
  noPointerEvents: ["does not take pointer events", WAITING],
  moving: ["keeps moving", WAITING],
  offscreen: ["is outside the viewport", WAITING],
  frameHidden: ["is in a frame that is not shown", WAITING],
  movedBeforePress: ["moved before the click arrived", AGAIN],
  movedWhilePressed: ["moved while it was pressed", AGAIN],
};

export function missed(mention: string, miss: Miss): Refusal {
  const [what, hint] = WORDS[miss.miss];
  return refusal("not_actionable", `${mention} ${what}${"by" in miss ? ` ${miss.by}` : ""}.`, hint);
}
