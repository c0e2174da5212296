// The first half of every action: find the element in whichever frame, and wait until a person
// could act on it.

import { isRefusal, refusal } from "../base/failure";
import { quote } from "../base/text";
import type { Point, Target } from "../base/wire.gen";
import type { Aim, Need, Obstacle } from "../page/input/take";
import { type Frame, FrameGone } from "../tab/frame";
import { CHILD_PATIENCE_MS } from "../tab/frames";
import type { PageOperation } from "../tab/page-operation";
import { missed } from "./miss";

export interface Located extends Aim {
  frame: Frame;
  /** The point, in the top frame's viewport. */
  outer: Point;
}

type Missed = Obstacle & { in: Frame };

const RETRY_CAP_MS = 100;
const MAX_HOVERS = 3;
/** Those that an action has made on its way, which are none of the caller's. */
const ownTargets = new WeakSet<Target>();

/** Tries until the deadline. Then the error is the last thing that stood in the way. */
export async function locate(op: PageOperation, target: Target, need: Need): Promise<Located> {
  let obstacle: Error | undefined;
  const hovered = new Set<number>();
  try {
    for (let attempt = 0; ; attempt++) {
      const outcome = await op.acrossNavigations(() => tryToLocate(op, target, need, attempt));
      if (outcome?.found && !ownTargets.has(target)) op.found.set(target, { ...outcome.found, given: target });
      if (outcome && !("miss" in outcome)) return outcome;
      if (!outcome && target.ref) throw unknownRef(op, target.ref);
      obstacle = outcome?.mention ? missed(outcome.mention, outcome) : notFound(target);
      if (outcome?.holder && hovered.size < MAX_HOVERS && !hovered.has(outcome.holder)) {
        hovered.add(outcome.holder);
        if (await pointAt(op, outcome.holder)) continue;
      }
      // The first retries only try other scroll positions, and need not wait.
      if (!outcome || attempt >= 2)
        await op.tryAsk(2 * RETRY_CAP_MS, outcome?.in ?? (await op.top()), "nextMutation", RETRY_CAP_MS);
    }
  } catch (error) {
    throw obstacle && isRefusal(error, "timeout") ? obstacle : error;
  }
}

/** Rests the pointer on a row or a menu, for what shows only then. */
async function pointAt(op: PageOperation, ref: number): Promise<boolean> {
  const found = await tryToLocate(op, targetOf(ref), "point", 0);
  if (!found || "miss" in found) return false;
  const isMoved = await op.useInput(found.frame, (input) =>
    input.mouse([{ type: "move", ...(input.isComplete ? found.outer : found.point) }]),
  );
  if (!isMoved) await op.ask(found.frame, "syntheticMove", found.point);
  await op.tryAsk(4 * RETRY_CAP_MS, found.frame, "nextFrame");
  return true;
}

/** The very name in any frame comes before a looser match in the page. */
async function tryToLocate(
  op: PageOperation,
  target: Target,
  need: Need,
  attempt: number,
): Promise<Located | Missed | undefined> {
  const exact = target.name ? await lookInFrames(op, target, { need, attempt, isExact: true }) : undefined;
  return exact ?? lookInFrames(op, target, { need, attempt, isExact: false });
}

async function lookInFrames(
  op: PageOperation,
  target: Target,
  how: { need: Need; attempt: number; isExact: boolean },
): Promise<Located | Missed | undefined> {
  const { need } = how;
  let first: Missed | undefined;
  for await (const frame of op.frames()) {
    const isGuarded = op.inputFor(frame) !== undefined;
    const options = {
      ...how,
      isGuarded,
      strict: ownTargets.has(target) ? undefined : op.request.strict,
      describes: !ownTargets.has(target),
    };
    const aim = frame.parent
      ? await op.tryAsk(CHILD_PATIENCE_MS, frame, "aim", target, options)
      : await op.ask(frame, "aim", target, options);
    if (!aim) continue;
    if ("miss" in aim) {
      first ??= { ...aim, in: frame };
      // A selector's match may be hidden here and shown in a frame.
      if ((target.selector || !aim.mention) && aim.miss === "hidden") continue;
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

function notFound({ selector, role, name = "", within }: Target): Error {
  const what = selector ? `matches ${quote(selector)}` : `${role ? `is a ${role} ` : "is "}named ${quote(name)}`;
  const readsAsWords = /^[\p{L}\d ]+$/u.test(selector ?? "");
  const hint = readsAsWords ? "A selector is CSS. For visible text, give name instead. " : "";
  const where = within ? `within ${quote(within)}` : "on the page";
  const missing = name ? `${name}${within ? ` in ${within}` : ""}` : undefined;
  return refusal("not_found", `Nothing ${where} ${what}.`, `${hint}Use find or a snapshot to see what is there.`, {
    missing,
  });
}

export function targetOf(ref: number): Target {
  const target = { ref: `e${ref}` };
  ownTargets.add(target);
  return target;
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
