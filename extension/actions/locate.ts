// The first half of every action: find the element in whichever frame, and wait until a person
// could act on it.

import { isRefusal, refusal } from "../base/failure";
import { quote } from "../base/text";
import type { Point, Target } from "../base/wire.gen";
import type { Miss } from "../page/input/aim";
import type { Aim, Need } from "../page/methods";
import { type Frame, FrameGone } from "../tab/frame";
import { CHILD_PATIENCE_MS } from "../tab/frames";
import type { PageOperation } from "../tab/page-operation";
import { missed } from "./miss";

export interface Located extends Aim {
  frame: Frame;
  /** The point, in the top frame's viewport. */
  outer: Point;
}

type Missed = Miss & { mention: string; in: Frame };

const RETRY_CAP_MS = 100;

/** Tries until the deadline. Then the error is the last thing that stood in the way. */
export async function locate(op: PageOperation, target: Target, need: Need): Promise<Located> {
  let obstacle: Error | undefined;
  try {
    for (let attempt = 0; ; attempt++) {
      const outcome = await op.acrossNavigations(() => tryToLocate(op, target, need, attempt));
      if (outcome && !("miss" in outcome)) return outcome;
      if (!outcome && target.ref) throw unknownRef(op, target.ref);
      obstacle = outcome ? missed(outcome.mention, outcome) : notFound(target);
      // The first retries only try other scroll positions, and need not wait.
      if (!outcome || attempt >= 2)
        await op.tryAsk(2 * RETRY_CAP_MS, outcome?.in ?? (await op.top()), "nextMutation", RETRY_CAP_MS);
    }
  } catch (error) {
    throw obstacle && isRefusal(error, "timeout") ? obstacle : error;
  }
}

async function tryToLocate(
  op: PageOperation,
  target: Target,
  need: Need,
  attempt: number,
): Promise<Located | Missed | undefined> {
  let first: Missed | undefined;
  for await (const frame of op.frames()) {
    const isGuarded = op.inputFor(frame) !== undefined;
    const aim = frame.parent
      ? await op.tryAsk(CHILD_PATIENCE_MS, frame, "aim", target, need, attempt, isGuarded)
      : await op.ask(frame, "aim", target, need, attempt, isGuarded);
    if (!aim) continue;
    if ("miss" in aim) {
      first ??= { ...aim, in: frame };
      // A selector's match may be hidden here and shown in a frame.
      if (target.selector && aim.miss === "hidden") continue;
      return first;
    }
    let outer = aim.point;
    for (let child = frame; child.parent; child = child.parent) {
      // A frame's scrollIntoView reaches a parent in another process a moment later.
      if (need !== "exist") await op.tryAsk(RETRY_CAP_MS * 2, child.parent, "nextFrame");
      const passed = await op.ask(child.parent, "passOut", child.id, outer, need, isGuarded);
      if ("miss" in passed) return { ...passed, mention: aim.mention, in: child.parent };
      outer = passed;
    }
    return { ...aim, frame, outer };
  }
  return first;
}

/** The focused element, in whichever frame. */
export function locateFocus(op: PageOperation): Promise<Located> {
  return op.acrossNavigations(async () => {
    for (let frame = await op.top(); ; ) {
      const aim = await op.ask(frame, "aimAtFocus");
      if (typeof aim !== "number") return { ...aim, frame, outer: aim.point };
      const child = await op.childAt(frame, aim);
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

function unknownRef(op: PageOperation, ref: string): Error {
  const hint = "Take a new snapshot, and use a ref from it.";
  if (Number(ref.slice(1)) >= op.tab.nextRef) return refusal("not_found", `This tab has no ${ref}.`, hint);
  return refusal("stale_ref", `${ref} is stale: it belongs to a page or an element that is gone.`, hint);
}

function notFound({ selector, role, name = "" }: Target): Error {
  const what = selector ? `matches ${quote(selector)}` : `${role ? `is a ${role} ` : "is "}named ${quote(name)}`;
  const readsAsWords = /^[\p{L}\d ]+$/u.test(selector ?? "");
  const hint = readsAsWords ? "A selector is CSS. For visible text, give name instead. " : "";
  return refusal("not_found", `Nothing on the page ${what}.`, `${hint}Use find or a snapshot to see what is there.`);
}

export function targetOf(ref: number): Target {
  return { ref: `e${ref}` };
}

/** Asks again whenever the frame changes, for as long as what is asked for is not found. */
export async function whenFound<T>(op: PageOperation, frame: Frame, ask: () => Promise<T>): Promise<T> {
  let missing: unknown;
  for (;;) {
    try {
      if (missing) await op.ask(frame, "nextMutation", RETRY_CAP_MS);
      return await ask();
    } catch (error) {
      if (missing && isRefusal(error, "timeout")) throw missing;
      if (!isRefusal(error, "not_found")) throw error;
      missing = error;
    }
  }
}
