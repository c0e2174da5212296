// Clicking, hovering and scrolling.

import { refusal } from "../base/failure";
import type { ClickParams, Point, ScrollParams, Target } from "../base/wire.gen";
import type { Verdict } from "../page/input/guard";
import type { Hands, MouseStep } from "../platform/platform";
import type { Frame } from "../tab/frame";
import type { Job } from "../tab/operation";
import type { Action } from "./action";
import { locate, type Spot } from "./locate";

const MAX_MISSES = 4;
const MAX_APPROACHES = 10;
export const FRAME_PATIENCE_MS = 500;

export const LEFT_CLICK = { button: "left", count: 1, modifiers: 0 } as const;

export async function click(action: Action, { target, ...press }: ClickParams): Promise<Spot> {
  const { job } = action;
  const catching = job.tab.driver?.catchFileChoosers();
  for (let misses = 1; ; misses++) {
    const spot = await locate(job, target, "press");
    const { frame, outer } = spot;
    await action.consent.vet(spot, { at: spot.point, button: press.button });
    await approach(job, spot);
    await action.begin(frame);
    action.report.point = outer;
    await job.deadline.race(async () => catching);
    const driven = await job.useHands(frame, (hands) => hands.mouse(stepsOf(pointFor(hands, spot), press)));
    const verdict = await verdictOf(job, frame);
    if (!driven && !verdict.pressed) {
      job.trusted = false;
      verdict.miss =
        (await job.tryAsk(job.deadline.remaining + 100, frame, "syntheticClick", spot.point, press)) ?? undefined;
      if (!verdict.miss) return spot;
    }
    if (!verdict.miss && (verdict.pressed || spot.isFrame)) return spot;
    // The page has heard the pointer, so no prompt is in the way, and it may have kept the press to itself.
    if (!verdict.miss && verdict.arrived) throw notReached(spot);
    if (!verdict.miss) return clickPastPrompt(action, target, spot, press);
    // A press that the guard stopped did nothing, and may be repeated.
    if (misses === MAX_MISSES)
      throw refusal("not_actionable", `${spot.mention} ${verdict.miss}.`, "Take a snapshot, and try again.");
  }
}

export function pointFor(hands: Hands, { outer, point }: Spot): Point {
  return hands.isComplete ? outer : point;
}

function stepsOf(at: Point, press: Omit<ClickParams, "target">): MouseStep[] {
  const steps: MouseStep[] = [{ type: "move", ...at, modifiers: press.modifiers }];
  for (let count = 1; count <= press.count; count++)
    steps.push({ ...press, ...at, count, type: "down" }, { ...press, ...at, count, type: "up" });
  return steps;
}

function notReached({ mention }: Spot): Error {
  return refusal(
    "not_actionable",
    `The click was not seen to reach ${mention}.`,
    "Take a snapshot to see what happened.",
  );
}

/** While the browser shows a prompt of its own, such as for opening an app, real input reaches no frame. */
async function clickPastPrompt(
  action: Action,
  target: Target,
  spot: Spot,
  press: Omit<ClickParams, "target">,
): Promise<Spot> {
  const { job } = action;
  const again = spot.frame.parent ? undefined : await locate(job, target, "press");
  await job.tryAsk(FRAME_PATIENCE_MS, spot.frame, "disarm");
  if (again?.ref !== spot.ref || again.point.x !== spot.point.x || again.point.y !== spot.point.y)
    throw notReached(spot);
  job.trusted = false;
  action.note("Real input did not reach the page, so the click was scripted. The browser may be showing a prompt.");
  const miss = await job.tryAsk(job.deadline.remaining + 100, spot.frame, "syntheticClick", spot.point, press);
  if (miss) throw refusal("not_actionable", `${spot.mention} ${miss}.`, "Take a snapshot, and try again.");
  return spot;
}

/** A document that has gone was sent away by the click, which therefore arrived. */
export async function verdictOf(job: Job, frame: Frame): Promise<Verdict> {
  const chain: Frame[] = [];
  for (let at: Frame | undefined = frame; at; at = at.parent) chain.push(at);
  const verdicts = await Promise.all(chain.map((at) => job.tryAsk(job.deadline.remaining + 100, at, "disarm")));
  return {
    ...(verdicts[0] ?? { arrived: true, pressed: true }),
    miss: verdicts.find((verdict) => verdict?.miss)?.miss,
  };
}

/** The browser routes input to frames by the last picture it drew, so the pointer goes first to see. */
export async function approach(job: Job, { frame, outer }: Spot): Promise<void> {
  if (!frame.parent || !job.handsFor(frame)?.isComplete) return;
  for (let tries = 0; tries < MAX_APPROACHES; tries++) {
    if (!(await job.useHands(frame, (hands) => hands.mouse([{ type: "move", ...outer }])))) return;
    if (await job.tryAsk(FRAME_PATIENCE_MS, frame, "hasArrived")) return;
  }
}

export async function hover(action: Action, target: Target): Promise<void> {
  const { job } = action;
  const spot = await locate(job, target, "point");
  await approach(job, spot);
  await action.begin(spot.frame);
  if (!(await job.useHands(spot.frame, (hands) => hands.mouse([{ type: "move", ...pointFor(hands, spot) }])))) {
    job.trusted = false;
    await job.ask(spot.frame, "syntheticMove", spot.point);
    action.note("A scripted pointer does not open what only CSS :hover opens.");
  }
  const { arrived } = await verdictOf(job, spot.frame);
  if (!arrived && job.trusted && !spot.isFrame)
    throw refusal("not_actionable", `The pointer did not reach ${spot.mention}.`);
}

export async function scroll(action: Action, params: ScrollParams): Promise<void> {
  const { job } = action;
  const { ref, selector } = params;
  const spot = ref || selector ? await locate(job, { ref, selector }, "exist") : undefined;
  const frame = spot?.frame ?? (await job.top());
  await action.begin(frame);
  action.mayScroll = true;
  action.report.scroll = await job.ask(frame, "scroll", spot !== undefined, params);
}
