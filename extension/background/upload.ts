import { refusal } from "../failure";
import type { UploadParams } from "../wire.gen";
import type { Action } from "./action";
import { locate } from "./locate";
import { click, LEFT_CLICK } from "./pointer";

const CHOOSER_WAIT_MS = 1500;

/** Files are sent as bytes, so this needs no access to file URLs and works from another machine. */
export async function upload(action: Action, { target, files }: UploadParams): Promise<void> {
  const { job } = action;
  const { tab } = job;
  const spot = await locate(job, target, "exist");
  job.trusted = false;
  tab.keep();
  action.begin(spot.frame);
  if (await job.ask(spot.frame, "hasFileInput")) return job.ask(spot.frame, "setFiles", files);
  // Pages accept drops everywhere only to keep the browser from opening the file, so a button is clicked.
  if (spot.role !== "button" && spot.role !== "link" && (await job.ask(spot.frame, "dropFiles", files))) return;
  await click(action, { target, ...LEFT_CLICK });
  await job.until(() => tab.news.chooser, CHOOSER_WAIT_MS);
  const { chooser } = tab.news;
  tab.news.chooser = undefined;
  if (!chooser) {
    throw refusal(
      "not_actionable",
      `${spot.mention} was clicked, but opened no file chooser.`,
      "Name the file input itself, hidden or not, with the selector input[type=file].",
    );
  }
  if (files.length > 1 && !chooser.multiple) throw refusal("bad_request", `${spot.mention} takes one file only.`);
  await job.deadline.race(() => chooser.choose(files));
}
