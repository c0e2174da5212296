import { refusal } from "../base/failure";
import type { DragParams, Point, Target } from "../base/wire.gen";
import { offLimits } from "../policy/rights";
import type { PageOperation } from "../tab/page-operation";
import type { Action } from "./action";
import { type Located, locate } from "./locate";
import { missed } from "./miss";
import { aimAt, FRAME_PATIENCE_MS, pointFor, verdictOf } from "./pointer";

const LINGER_MS = 60;

/** The page has begun a drag that this input could not drop. */
class CannotCarry extends Error {}

export async function drag(action: Action, { from, to, via: passed }: DragParams): Promise<void> {
  const { op } = action;
  const destination = await locate(op, to, "exist");
  if (destination.isFrame && op.rights.hasSiteRules && !(await op.childAt(destination.frame, destination.ref)))
    throw offLimits("That frame");
  // A drag that ends where it began is a click.
  const source = await aimAt(action, from, "left");
  const { frame } = source;
  await action.begin(frame);
  action.mayScroll = true;
  action.report.point = source.outer;
  const isWithinFrame = destination.frame === frame;
  // Between two positions, as on a canvas, the pointer keeps to the line.
  const via =
    passed ??
    (from.x !== undefined && to.x !== undefined
      ? [{ x: (from.x + to.x) / 2, y: ((from.y ?? 0) + (to.y ?? 0)) / 2 }]
      : undefined);
  const inFrame = via?.map(({ x, y }) => ({
    x: x + source.point.x - source.outer.x,
    y: y + source.point.y - source.outer.y,
  }));
  const isCarried = await carry(op, source, { to, via: op.inputFor(frame)?.isComplete ? via : inFrame }, isWithinFrame);
  const miss = op.inputFor(frame) && (await verdictOf(op, frame)).miss;
  if (miss || !isCarried) action.retract();
  if (miss) throw missed(source.mention, miss);
  if (isCarried) return;
  if (!isWithinFrame)
    throw refusal("unsupported", "A drag between frames needs real input, which this tab does not take.");
  op.trusted = false;
  await action.begin(frame);
  await op.ask(frame, "syntheticGrab", source.point, inFrame);
  await op.ask(frame, "syntheticCarry", dropPoint(to, (await locate(op, to, "show")).point, source.point));
}

/** Drags with real input. False if that cannot be done, and then nothing has been moved. */
async function carry(
  op: PageOperation,
  source: Located,
  { to, via }: Omit<DragParams, "from">,
  isWithinFrame: boolean,
): Promise<boolean> {
  const { frame } = source;
  const input = op.inputFor(frame);
  if (!input || (!input.isComplete && (!isWithinFrame || (await op.ask(frame, "isDraggable", source.ref)))))
    return false;
  if (!input.isComplete) await op.ask(frame, "holdBackDrag");
  const start = pointFor(input, source);
  const aim = async (): Promise<Point> => {
    if (!input.isComplete && (await op.ask(frame, "wasDragHeldBack"))) throw new CannotCarry();
    // What is being dragged lies over the destination, so that is scrolled to but not hit-tested.
    return dropPoint(to, pointFor(input, await locate(op, to, "show")), start);
  };
  // Sortable lists look at the pointer on a timer, and ignore it while their rows slide.
  const linger = async (): Promise<void> => {
    await op.tryAsk(FRAME_PATIENCE_MS, frame, "nextMutation", LINGER_MS);
    await op.tryAsk(2 * FRAME_PATIENCE_MS, frame, "settled", true);
  };
  try {
    if (await op.useInput(frame, () => input.drag(start, aim, linger, via))) return true;
  } catch (error) {
    if (error instanceof CannotCarry) return false;
    throw error;
  }
  throw refusal(
    "not_actionable",
    "The browser detached the debugger during the drag.",
    "Take a snapshot to see what has moved.",
  );
}

/** A sortable list gives way only once the pointer is past the middle of a row. */
function dropPoint(to: Target, middle: Point, start: Point): Point {
  if (to.x !== undefined) return middle;
  return { x: middle.x + 2 * Math.sign(middle.x - start.x), y: middle.y + 2 * Math.sign(middle.y - start.y) };
}
