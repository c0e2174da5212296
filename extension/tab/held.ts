// Asks the person about the requests that a tab's guard holds.

import { isRefusal, NOT_DONE, type Refusal, refusal } from "../base/failure";
import { clip } from "../base/text";
import { sleep } from "../base/time";
import type { Done } from "../base/wire.gen";
import { BURST_MS } from "./guard";
import type { Operation } from "./operation";
import type { Tab } from "./tab";

export const NOT_SENT = "The page's request was not sent. If the page shows the change all the same, reload it.";

/** Asks about one batch, unless its requests have turned out to need no answer. */
export async function askAboutHeld(op: Operation, { guard }: Tab): Promise<"none" | "read" | "approved"> {
  if (!guard.hasNews) return "none";
  await sleep(BURST_MS);
  const batch = guard.take();
  if (!batch) return "read";
  batch.onGone = () => op.deadline.end(givenUp());
  let isApproved = false;
  try {
    await op.consenting(() => op.rights.need(batch.site, batch.risk));
    isApproved = true;
  } finally {
    guard.answer(batch, isApproved);
  }
  return "approved";
}

function givenUp(): Refusal {
  const message = "The page gave up its request while that waited for the person, so nothing was sent.";
  return refusal("not_actionable", message, "Do it again, once they are there to answer.", NOT_DONE);
}

/** For requests that the page has made after the action returned. */
export async function askLate(op: Operation, tab: Tab): Promise<Done> {
  const { held } = tab.lease;
  held.add(op.deadline);
  try {
    while ((await askAboutHeld(op, tab)) === "approved")
      tab.effects.notes.push("The person has approved what the page was waiting to send.");
  } catch (error) {
    tab.effects.notes.push(`${isRefusal(error, "denied") ? "A later request was not allowed. " : ""}${NOT_SENT}`);
    throw error;
  } finally {
    held.delete(op.deadline);
    tab.lease.restartIdle();
  }
  return { success: true };
}

/** What a reply says of requests that wait. */
export function noteOnHeld({ guard }: Tab): string[] {
  const [first] = guard.held;
  if (!first) return [];
  const what = clip(first.address.origin + first.address.pathname, 200);
  return [
    `The page's request to ${what} waits for the person's approval, and has not been sent. Tell them to answer in the Tabwire window.`,
  ];
}

export function waitsToLeave(): Refusal {
  const message = "The page is about to leave, with a request that waits for the person's approval.";
  return refusal("not_actionable", message, "Tell them to answer in the Tabwire window, or navigate away to drop it.");
}
