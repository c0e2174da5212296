import { refusal } from "../base/failure";
import type { DragParams, Point, Target } from "../base/wire.gen";
import { offLimits } from "../policy/rights";
import type { Job } from "../tab/operation";
import type { Action } from "./action";
import { locate, type Spot } from "./locate";
import { approach, FRAME_PATIENCE_MS, pointFor, verdictOf } from "./pointer";

const LINGER_MS = 60;

/** The page has begun a drag that these hands could not drop. */
class CannotCarry extends Error {}

export async function drag(action: Action, { from, to }: DragParams): Promise<void> {
  const { job } = action;
  const destination = await locate(job, to, "exist");
  const source = await locate(job, from, "press");
  const { frame } = source;
  if (destination.isFrame && job.rights.hasSiteRules && !(await job.childAt(destination.frame, destination.ref)))
    throw offLimits("That frame");
  // A drag that ends where it began is a click.
  await action.consent.vet(source, { at: source.point, button: "left" });
  await approach(job, source);
  await action.begin(frame);
  action.mayScroll = true;
  action.report.point = source.outer;
  const isWithinFrame = destination.frame === frame;
  const isCarried = await carry(job, source, to, isWithinFrame);
  const { miss } = await verdictOf(job, frame);
  if (miss) throw refusal("not_actionable", `${source.mention} ${miss}.`, "Take a snapshot, and try again.");
  if (isCarried) return;
  if (!isWithinFrame)
    throw refusal("unsupported", "A drag between frames needs real input, which this tab does not take.");
  job.trusted = false;
  await job.ask(frame, "syntheticGrab", source.point);
  await job.ask(frame, "syntheticCarry", dropPoint(to, (await locate(job, to, "show")).point, source.point));
}

/** Drags with real input. False if that cannot be done, and then nothing has been moved. */
async function carry(job: Job, source: Spot, to: Target, isWithinFrame: boolean): Promise<boolean> {
  const { frame } = source;
  const hands = job.handsFor(frame);
  if (!hands || (!hands.isComplete && (!isWithinFrame || (await job.ask(frame, "isDraggable"))))) return false;
  if (!hands.isComplete) await job.ask(frame, "holdBackDrag");
  const start = pointFor(hands, source);
  const aim = async (): Promise<Point> => {
    if (!hands.isComplete && (await job.ask(frame, "wasDragHeldBack"))) throw new CannotCarry();
    // What is being dragged lies over the destination, so that is scrolled to but not hit-tested.
    return dropPoint(to, pointFor(hands, await locate(job, to, "show")), start);
  };
  // Sortable lists look at the pointer on a timer, and ignore it while their rows slide.
  const linger = async (): Promise<void> => {
    await job.tryAsk(FRAME_PATIENCE_MS, frame, "nextMutation", LINGER_MS);
    await job.tryAsk(2 * FRAME_PATIENCE_MS, frame, "settled", true);
  };
  return job
    .useHands(frame, () => hands.drag(start, aim, linger))
    .catch((error) => (error instanceof CannotCarry ? false : Promise.reject(error)));
}

/** A sortable list gives way only once the pointer is past the middle of a row. */
function dropPoint(to: Target, middle: Point, start: Point): Point {
  if (to.x !== undefined) return middle;
  return { x: middle.x + 2 * Math.sign(middle.x - start.x), y: middle.y + 2 * Math.sign(middle.y - start.y) };
}
