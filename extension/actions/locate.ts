// The first half of every action: find the element in whichever frame, and wait until a person
// could act on it.

import { isRefusal, refusal } from "../base/failure";
import { quote } from "../base/text";
import type { Point, Target } from "../base/wire.gen";
import type { Aim, Need } from "../page/methods";
import { type Frame, FrameGone } from "../tab/frame";
import { CHILD_PATIENCE_MS } from "../tab/frames";
import type { Job } from "../tab/operation";

export interface Spot extends Aim {
  frame: Frame;
  /** The point, in the top frame's viewport. */
  outer: Point;
}

const RETRY_CAP_MS = 100;

/** Tries until the deadline. Then the error is the last thing that stood in the way. */
export async function locate(job: Job, target: Target, need: Need): Promise<Spot> {
  let obstacle: Error | undefined;
  try {
    for (let attempt = 0; ; attempt++) {
      const outcome = await job.acrossNavigations(() => tryToLocate(job, target, need, attempt));
      if (outcome && "frame" in outcome) return outcome;
      if (!outcome && target.ref) throw unknownRef(job, target.ref);
      obstacle = outcome ? refusal("not_actionable", `${outcome.miss}.`, hintFor(outcome.miss)) : notFound(target);
      // The first retries only try other scroll positions, and need not wait.
      if (!outcome || attempt >= 2)
        await job.tryAsk(2 * RETRY_CAP_MS, outcome?.in ?? (await job.top()), "nextMutation", RETRY_CAP_MS);
    }
  } catch (error) {
    throw obstacle && isRefusal(error, "timeout") ? obstacle : error;
  }
}

async function tryToLocate(
  job: Job,
  target: Target,
  need: Need,
  attempt: number,
): Promise<Spot | { miss: string; in: Frame } | undefined> {
  let missed: { miss: string; in: Frame } | undefined;
  for await (const frame of job.frames()) {
    const aim = frame.parent
      ? await job.tryAsk(CHILD_PATIENCE_MS, frame, "aim", target, need, attempt)
      : await job.ask(frame, "aim", target, need, attempt);
    if (!aim) continue;
    if ("miss" in aim) {
      missed ??= { ...aim, in: frame };
      // A selector's match may be hidden here and shown in a frame.
      if (target.selector && aim.miss.endsWith("is not visible")) continue;
      return missed;
    }
    let outer = aim.point;
    for (let child = frame; child.parent; child = child.parent) {
      // A frame's scrollIntoView reaches a parent in another process a moment later.
      if (need !== "exist") await job.tryAsk(RETRY_CAP_MS * 2, child.parent, "nextFrame");
      const passed = await job.ask(child.parent, "passOut", child.id, outer, need);
      if ("miss" in passed) return { miss: `${aim.mention} ${passed.miss}`, in: child.parent };
      outer = passed;
    }
    return { ...aim, frame, outer };
  }
  return missed;
}

/** The focused element, in whichever frame. */
export function locateFocus(job: Job): Promise<Spot> {
  return job.acrossNavigations(async () => {
    for (let frame = await job.top(); ; ) {
      const aim = await job.ask(frame, "aimAtFocus");
      if (typeof aim !== "number") return { ...aim, frame, outer: aim.point };
      const child = await job.childAt(frame, aim);
      if (!child && frame.isGone) throw new FrameGone("The frame has navigated.");
      if (!child)
        throw refusal(
          "not_actionable",
          "The focus is in a frame that cannot be reached.",
          "Name the element to act on.",
        );
      frame = child;
    }
  });
}

function unknownRef(job: Job, ref: string): Error {
  const hint = "Take a new snapshot, and use a ref from it.";
  if (Number(ref.slice(1)) >= job.tab.nextRef) return refusal("not_found", `This tab has no ${ref}.`, hint);
  return refusal("stale_ref", `${ref} is stale: it belongs to a page or an element that is gone.`, hint);
}

function notFound({ selector, role, name = "" }: Target): Error {
  const what = selector ? `matches ${quote(selector)}` : `${role ? `is a ${role} ` : "is "}named ${quote(name)}`;
  const readsAsWords = /^[\p{L}\d ]+$/u.test(selector ?? "");
  const hint = readsAsWords ? "A selector is CSS. For visible text, give name instead. " : "";
  return refusal("not_found", `Nothing on the page ${what}.`, `${hint}Use find or a snapshot to see what is there.`);
}

function hintFor(miss: string): string {
  if (miss.includes("is covered by")) return "Close or accept what covers it, then try again.";
  if (miss.endsWith("is not visible")) return "Open or hover over what holds it first.";
  if (miss.endsWith("is read-only")) return "A click on it may open a picker.";
  return "Take a snapshot to see what the page is waiting for.";
}

export function targetOf(ref: number): Target {
  return { ref: `e${ref}` };
}

/** Asks again whenever the frame changes, for as long as what is asked for is not found. */
export async function whenFound<T>(job: Job, frame: Frame, ask: () => Promise<T>): Promise<T> {
  let missing: unknown;
  for (;;) {
    try {
      if (missing) await job.ask(frame, "nextMutation", RETRY_CAP_MS);
      return await ask();
    } catch (error) {
      if (missing && isRefusal(error, "timeout")) throw missing;
      if (!isRefusal(error, "not_found")) throw error;
      missing = error;
    }
  }
}
