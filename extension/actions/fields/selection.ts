// Selecting a piece of text.

import { refusal } from "../../base/failure";
import { quote } from "../../base/text";
import type { Point, SelectTextParams } from "../../base/wire.gen";
import type { Result } from "../../tab/frame";
import { CHILD_PATIENCE_MS } from "../../tab/frames";
import type { PageOperation } from "../../tab/page-operation";
import type { Action } from "../action";
import { FRAME_MS, SHIFT } from "../keyboard";
import { type Located, locate, targetOf } from "../locate";
import { pressNear } from "../pointer";

export async function selectText(action: Action, { target, text, caret }: SelectTextParams): Promise<void> {
  const { op } = action;
  const found = await locate(op, target ?? targetOf(await holderOf(op, text)), "show");
  await selectIn(action, found, text, caret);
  action.report.value = await op.ask(found.frame, "describeSelected");
}

async function holderOf(op: PageOperation, text: string): Promise<number> {
  for await (const frame of op.frames()) {
    const ref = await op.tryAsk(
      frame.parent ? CHILD_PATIENCE_MS : op.deadline.remaining + 100,
      frame,
      "holderOf",
      text,
    );
    if (ref) return ref;
  }
  throw refusal("not_found", `The page does not show ${quote(text)}.`, "Give a piece of it as it stands.", {
    missing: text,
  });
}

export async function selectIn(
  action: Action,
  found: Located,
  piece: string,
  caret?: "before" | "after",
): Promise<Result<"select">> {
  const { op } = action;
  const { frame, ref } = found;
  const selected = await action.giveInPage(frame, () => op.ask(frame, "select", ref, piece, caret));
  const pressAt = (point: Point | undefined, modifiers: number): Promise<void> | undefined =>
    point && pressNear(action, found, point, modifiers);
  // A code editor that draws its own selection is given it by the pointer.
  await pressAt(selected.ends?.[caret === "after" ? 1 : 0], 0);
  if (!caret) await pressAt(selected.ends?.[1], SHIFT);
  await op.tryAsk(FRAME_MS, frame, "nextFrame");
  if (selected.isPartial) action.note("The editor draws only a part of its text, and only that was searched.");
  return selected;
}
