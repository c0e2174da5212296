// Clicking, hovering and scrolling.

import { refusal } from "../base/failure";
import type { ClickParams, Point, ScrollParams, Target } from "../base/wire.gen";
import type { Miss } from "../page/input/aim";
import type { Verdict } from "../page/input/guard";
import type { Input, MouseStep } from "../platform/platform";
import type { Frame } from "../tab/frame";
import type { PageOperation } from "../tab/page-operation";
import type { Action } from "./action";
import { type Located, locate } from "./locate";
import { missed } from "./miss";

const MAX_MISSES = 4;
const MAX_APPROACHES = 10;
export const FRAME_PATIENCE_MS = 500;

export const LEFT_CLICK = { button: "left", count: 1, modifiers: 0 } as const;

type Press = Omit<ClickParams, "target">;

export async function click(
  action: Action,
  { target, ...press }: ClickParams,
  prepare?: () => Promise<void>,
): Promise<Located> {
  for (let misses = 1; ; misses++) {
    const found = await aimAt(action, target, press.button, press.count);
    await prepare?.();
    await action.begin(found.frame);
    action.op.deadline.extend(action.op.deadline.remaining + (press.holdMs ?? 0));
    action.report.point = found.outer;
    const miss = await action.consent.whileGiving(pressOn(action, found, press));
    if (!miss) return found;
    // The page got nothing of a press that missed, so it may be aimed again.
    action.retract();
    if (misses === MAX_MISSES) throw missed(found.mention, miss);
  }
}

/** Finds where to press, and has the person's approval for it if that is needed. */
export async function aimAt({ op, consent }: Action, target: Target, button: string, count = 1): Promise<Located> {
  const found = await op.consenting(async () => {
    const catching = op.tab.driver?.catchFileChoosers();
    const aimed = await intoFrames(op, await locate(op, target, "press"));
    await consent.vet(aimed, { at: aimed.point, button, count });
    await op.deadline.race(async () => catching);
    return aimed;
  });
  await approach(op, found);
  return found;
}

/** Only complete input finds its own way into the frame that is at its point. */
async function intoFrames(op: PageOperation, found: Located): Promise<Located> {
  const frame = found.isFrame && !op.inputFor(found.frame)?.isComplete && (await op.childAt(found.frame, found.ref));
  if (!frame) return found;
  const point = await op.ask(found.frame, "pointIn", found.ref, found.point);
  const aim = await op.ask(frame, "aim", point, {
    need: "press",
    attempt: 0,
    isGuarded: op.inputFor(frame) !== undefined,
    isExact: false,
  });
  return aim && !("miss" in aim) ? intoFrames(op, { ...aim, frame, outer: found.outer }) : found;
}

async function pressOn(action: Action, found: Located, press: Press): Promise<Miss | undefined> {
  const { op } = action;
  if (!op.inputFor(found.frame)) return pressByScript(op, found, press);
  const isSent = await op.useInput(found.frame, (input) => input.mouse(stepsOf(pointFor(input, found), press)));
  const verdict = await verdictOf(op, found.frame);
  if (verdict.miss || verdict.press === "seen" || (isSent && found.isFrame)) return verdict.miss;
  if (verdict.press === "hidden")
    return void action.unconfirmed(`The page got the click but hid it, so it was not seen to reach ${found.mention}.`);
  // While the browser shows a prompt of its own, such as for opening an app, it drops real input. In a frame, or
  // where the pointer has arrived, the press may instead have gone astray.
  const isDropped =
    verdict.press === "absent" && !found.isFrame && (!isSent || (!found.frame.parent && !verdict.arrived));
  if (!isDropped || (await pressByScript(op, found, press)))
    throw refusal(
      "not_actionable",
      `The click was not seen to reach ${found.mention}.`,
      "Take a snapshot to see what happened.",
    );
  if (isSent)
    action.note("Real input did not reach the page, so the click was scripted. The browser may be showing a prompt.");
  return undefined;
}

async function pressByScript(
  op: PageOperation,
  { frame, ref, point }: Located,
  press: Press,
): Promise<Miss | undefined> {
  op.trusted = false;
  return (await op.tryAsk(op.deadline.remaining + 100, frame, "syntheticClick", ref, point, press)) ?? undefined;
}

export function pointFor(input: Input, { outer, point }: Located): Point {
  return input.isComplete ? outer : point;
}

function stepsOf(at: Point, press: Press): MouseStep[] {
  const steps: MouseStep[] = [{ type: "move", ...at, modifiers: press.modifiers }];
  for (let count = 1; count <= press.count; count++)
    steps.push(
      { ...press, ...at, count, type: "down" },
      { ...press, ...at, count, type: "up", afterMs: count === press.count ? press.holdMs : 0 },
    );
  return steps;
}

/** Presses at a point of the frame of an element that has been located, where nothing needs approval. */
export async function pressNear(action: Action, found: Located, point: Point, modifiers: number): Promise<void> {
  const { op } = action;
  const near = shifted(found, point);
  const press = { ...LEFT_CLICK, modifiers };
  await action.consent.vet(near, { at: point, button: "left" });
  if (!(await op.useInput(found.frame, (input) => input.mouse(stepsOf(pointFor(input, near), press))))) {
    op.trusted = false;
    await op.ask(found.frame, "syntheticClick", 0, point, press);
  }
}

export function shifted(found: Located, point: Point): Located {
  const outer = { x: found.outer.x + point.x - found.point.x, y: found.outer.y + point.y - found.point.y };
  return { ...found, point, outer };
}

/** A document that has gone was sent away by the click, which therefore arrived. */
export async function verdictOf(op: PageOperation, frame: Frame): Promise<Verdict> {
  const chain: Frame[] = [];
  for (let at: Frame | undefined = frame; at; at = at.parent) chain.push(at);
  const verdicts = await Promise.all(chain.map((at) => op.tryAsk(op.deadline.remaining + 100, at, "disarm")));
  return {
    ...(verdicts[0] ?? { arrived: true, press: "seen" }),
    miss: verdicts.find((verdict) => verdict?.miss)?.miss,
  };
}

/** The browser routes input to frames by the last picture it drew, so the pointer goes first to see. */
async function approach(op: PageOperation, { frame, outer }: Located): Promise<void> {
  if (!frame.parent || !op.inputFor(frame)?.isComplete) return;
  for (let tries = 0; tries < MAX_APPROACHES; tries++) {
    if (!(await op.useInput(frame, (input) => input.mouse([{ type: "move", ...outer }])))) return;
    if (await op.tryAsk(FRAME_PATIENCE_MS, frame, "hasArrived")) return;
  }
}

/** In Firefox a move to where the pointer is already sends no event. */
function movesTo({ x, y }: Point, isAlwaysSent: boolean): MouseStep[] {
  return (isAlwaysSent ? [x] : [Math.abs(x - 1), x]).map((at) => ({ type: "move", x: at, y }));
}

export async function hover(action: Action, target: Target): Promise<void> {
  const { op } = action;
  action.consent.putDownTo({ intent: "reads", action: "Point at an element", details: [] });
  const found = await locate(op, target, "point");
  await approach(op, found);
  await action.begin(found.frame);
  if (!(await op.useInput(found.frame, (input) => input.mouse(movesTo(pointFor(input, found), input.isComplete))))) {
    op.trusted = false;
    await op.ask(found.frame, "syntheticMove", found.point);
    return action.note("A scripted pointer does not open what only CSS :hover opens.");
  }
  const { arrived } = await verdictOf(op, found.frame);
  if (!arrived && !found.isFrame) throw refusal("not_actionable", `The pointer did not reach ${found.mention}.`);
}

export async function scroll(action: Action, params: ScrollParams): Promise<void> {
  const { op } = action;
  action.consent.putDownTo({ intent: "reads", action: "Scroll", details: [] });
  const found = params.target && (await locate(op, params.target, "exist"));
  let frame = found?.frame ?? (await op.top());
  await action.begin(frame);
  action.mayScroll = true;
  let scrolled = await op.ask(frame, "scroll", found?.ref ?? null, params);
  // The pane that scrolls may be a frame.
  while ("frame" in scrolled) {
    const child = await op.childAt(frame, scrolled.frame);
    if (!child) throw refusal("not_actionable", "What would scroll is a frame that cannot be reached.");
    frame = child;
    await action.begin(frame);
    scrolled = await op.ask(frame, "scroll", null, params);
  }
  action.report.scroll = scrolled.position;
  if (scrolled.note) action.note(scrolled.note);
}
