// Pressing keys.

import { Refusal, refusal } from "../base/failure";
import type { Key, PressParams } from "../base/wire.gen";
import type { Result } from "../tab/frame";
import type { PageOperation } from "../tab/page-operation";
import type { Action } from "./action";
import { type Located, locate, locateFocus } from "./locate";

export const SHIFT = 8;
export const FRAME_MS = 300;

export function namedKey(key: string, keyCode: number, more: Partial<Key> = {}): Key {
  return { key, code: key, keyCode, ...more };
}

export const ENTER = namedKey("Enter", 13, { text: "\r" });
export const BACKSPACE = namedKey("Backspace", 8);

/** Text that goes in at once, as from an input method. */
export function insertion(text: string): Key[] {
  return text ? [{ key: "", code: "", keyCode: 0, text }] : [];
}

/** Throws KeysLost if the driver is lost midway, when some of the keys may have arrived. */
export async function sendKeys(op: PageOperation, found: Located, keys: Key[]): Promise<void> {
  const input = op.inputFor(found.frame);
  const script = (some: Key[]): Promise<unknown> =>
    op.tryAsk(op.deadline.remaining + 100, found.frame, "syntheticPress", some);
  if (op.keepsKeysInFrame) return void (await script(keys));
  if (!input) {
    op.trusted = false;
    await script(keys);
    return;
  }
  for (const run of input.isComplete ? [keys] : runsOf(keys)) {
    // The browser counts text that an extension inserts as real input.
    if (!input.isComplete && !run[0]?.key) await script(run);
    else if (!(await op.useInput(found.frame, () => input.keys(run)))) {
      op.trusted = false;
      throw new KeysLost();
    }
    // While the browser shows a prompt of its own, such as for opening an app, it drops real input.
    const mayBeDropped = input.isComplete && run.length > 0 && run.every(({ key }) => key) && !found.frame.parent;
    if (mayBeDropped && (await op.tryAsk(op.deadline.remaining + 100, found.frame, "hasMissedKeys"))) {
      op.trusted = false;
      await script(run);
    }
  }
}

/** Keys and insertions, each in runs of their own. */
function runsOf(keys: Key[]): Key[][] {
  const runs: Key[][] = [];
  for (const key of keys) {
    const run = runs.at(-1);
    if (run && !run[0]?.key === !key.key) run.push(key);
    else runs.push([key]);
  }
  return runs;
}

export class KeysLost extends Refusal {
  constructor() {
    super({
      code: "not_actionable",
      message: "The browser detached the debugger while keys were being sent.",
      hint: "Take a snapshot to see what arrived.",
    });
  }
}

export async function press(action: Action, { target, key, repeat }: PressParams): Promise<void> {
  const { op } = action;
  // What Enter operates may change with each press, so each is looked at.
  const mayOperate = key.key === "Enter" || key.key === " " || Boolean(key.modifiers);
  for (let done = 0; done < repeat; done += mayOperate ? 1 : repeat) {
    const found = await op.consenting(async () => {
      const focused = target && done === 0 ? await locate(op, target, "show") : await locateFocus(op);
      if (target && done === 0 && !(await op.ask(focused.frame, "focus", focused.ref, "keep")))
        throw refusal("not_actionable", `${focused.mention} does not take the focus.`);
      await action.consent.vet(focused, { key });
      return focused;
    });
    await action.begin(found.frame);
    action.mayScroll = true;
    if (key.key === "Enter" || key.key === " ") await op.drive((driver) => driver.catchFileChoosers());
    const mayNotPress = (key.key === "Enter" || key.key === " ") && op.inputFor(found.frame)?.isComplete === false;
    if (mayNotPress) await op.ask(found.frame, "watchActivation");
    await sendKeys(op, found, Array(mayOperate ? 1 : repeat).fill(key));
    if (mayNotPress && (await op.tryAsk(op.deadline.remaining, found.frame, "completeActivation", key.key)))
      op.trusted = false;
  }
}

/** The field once the page has rendered again. Nothing if the input sent the page away. */
export function readBack(op: PageOperation, { frame, ref }: Located): Promise<Result<"read"> | undefined> {
  return op.tryAsk(op.deadline.remaining + 100, frame, "readRendered", ref);
}
