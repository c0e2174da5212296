import { refusal } from "../base/failure";
import type { FileData, UploadParams } from "../base/wire.gen";
import type { Action } from "./action";
import { type Located, locate } from "./locate";
import { click, LEFT_CLICK } from "./pointer";

const CHOOSER_WAIT_MS = 2500;
const REACTION_CHECKS = 15;
const HINT = "Name the file input itself, hidden or not, with the selector input[type=file].";

/** Files are sent as bytes, so this needs no access to file URLs and works from another machine. */
export async function upload(action: Action, { target, files }: UploadParams): Promise<void> {
  const { op } = action;
  const { tab } = op;
  const found = await locate(op, target, "exist");
  op.trusted = false;
  tab.keep();
  const { frame, ref } = found;
  if (await op.ask(frame, "hasFileInput", ref))
    return action.giveInPage(frame, () => op.ask(frame, "setFiles", ref, files));
  const isButton = found.role === "button" || found.role === "link";
  if (!isButton && (await drop(action, found, files))) return;
  await click(action, { target, ...LEFT_CLICK });
  // Another frame, such as an advertisement's, must not get the files.
  const isOwn = (): boolean =>
    Boolean(tab.effects.chooser) && (tab.effects.chooser?.frameId ?? found.frame.id) === found.frame.id;
  const chooser = (await op.until(isOwn, CHOOSER_WAIT_MS)) && isOwn() ? tab.effects.chooser : undefined;
  tab.effects.chooser = undefined;
  if (!chooser) {
    if (isButton && (await drop(action, found, files))) return;
    throw refusal("not_actionable", `${found.mention} was clicked, but opened no file chooser.`, HINT);
  }
  if (files.length > 1 && !chooser.multiple) throw refusal("bad_request", `${found.mention} takes one file only.`);
  await op.deadline.race(() => chooser.choose(files));
}

/** Pages also accept drops only to keep the browser from opening the file, so a drop must have an effect. */
async function drop(action: Action, { frame, ref, mention }: Located, files: FileData[]): Promise<boolean> {
  const { op } = action;
  const activity = async (): Promise<string> =>
    `${await op.tryAsk(CHOOSER_WAIT_MS, frame, "mutationCount")} ${op.tab.requests.lastId}`;
  const before = await activity();
  await action.begin(frame);
  if (!(await op.ask(frame, "dropFiles", ref, files))) {
    action.retract();
    return false;
  }
  for (let checks = 0; checks < REACTION_CHECKS; checks++) {
    if ((await activity()) !== before) return true;
    await op.tryAsk(CHOOSER_WAIT_MS, frame, "nextMutation", 100);
  }
  throw refusal("not_actionable", `The files were dropped on ${mention}, and the page did nothing with them.`, HINT);
}
