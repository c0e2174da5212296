import { refusal } from "../base/failure";
import type { FileData, UploadParams } from "../base/wire.gen";
import type { Action } from "./action";
import { locate, type Spot } from "./locate";
import { click, LEFT_CLICK } from "./pointer";

const CHOOSER_WAIT_MS = 2500;
const REACTION_CHECKS = 15;
const HINT = "Name the file input itself, hidden or not, with the selector input[type=file].";

/** Files are sent as bytes, so this needs no access to file URLs and works from another machine. */
export async function upload(action: Action, { target, files }: UploadParams): Promise<void> {
  const { job } = action;
  const { tab } = job;
  const spot = await locate(job, target, "exist");
  job.trusted = false;
  tab.keep();
  await action.begin(spot.frame);
  if (await job.ask(spot.frame, "hasFileInput")) return job.ask(spot.frame, "setFiles", files);
  const isButton = spot.role === "button" || spot.role === "link";
  if (!isButton && (await drop(action, spot, files))) return;
  await click(action, { target, ...LEFT_CLICK });
  // Another frame, such as an advertisement's, must not get the files.
  const isOwn = (): boolean =>
    Boolean(tab.news.chooser) && (tab.news.chooser?.frameId ?? spot.frame.id) === spot.frame.id;
  const chooser = (await job.until(isOwn, CHOOSER_WAIT_MS)) && isOwn() ? tab.news.chooser : undefined;
  tab.news.chooser = undefined;
  if (!chooser) {
    if (isButton && (await drop(action, spot, files))) return;
    throw refusal("not_actionable", `${spot.mention} was clicked, but opened no file chooser.`, HINT);
  }
  if (files.length > 1 && !chooser.multiple) throw refusal("bad_request", `${spot.mention} takes one file only.`);
  await job.deadline.race(() => chooser.choose(files));
}

/** Pages also accept drops only to keep the browser from opening the file, so a drop must have an effect. */
async function drop({ job }: Action, { frame, mention }: Spot, files: FileData[]): Promise<boolean> {
  const activity = async (): Promise<string> =>
    `${await job.tryAsk(CHOOSER_WAIT_MS, frame, "mutationCount")} ${job.tab.requests.lastId}`;
  const before = await activity();
  if (!(await job.ask(frame, "dropFiles", files))) return false;
  for (let checks = 0; checks < REACTION_CHECKS; checks++) {
    if ((await activity()) !== before) return true;
    await job.tryAsk(CHOOSER_WAIT_MS, frame, "nextMutation", 100);
  }
  throw refusal("not_actionable", `The files were dropped on ${mention}, and the page did nothing with them.`, HINT);
}
