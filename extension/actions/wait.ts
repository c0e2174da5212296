import { isRefusal, refusal } from "../base/failure";
import { quote } from "../base/text";
import type { Line, Report, WaitParams } from "../base/wire.gen";
import { CHILD_PATIENCE_MS } from "../tab/frames";
import type { Job } from "../tab/operation";
import { Action } from "./action";

const RECHECK_MS = 150;

export async function wait(job: Job, params: WaitParams): Promise<Report> {
  const { url, selector, text = "", state = "visible" } = params;
  const wantsPresent = state === "visible" || state === "attached";
  const action = new Action(job);
  let hasLooked = url !== undefined;
  try {
    if (url) await job.until(() => matchesURL(job.tab.url, url) === wantsPresent);
    while (!url) {
      const found = await job.acrossNavigations(() => lookFor(job, params));
      hasLooked = true;
      action.report.matched = found;
      if ((found !== undefined) === wantsPresent) break;
      await job.acrossNavigations(async () => job.ask(await job.top(), "nextMutation", RECHECK_MS));
    }
  } catch (error) {
    if (!isRefusal(error, "timeout") || !hasLooked) throw error;
    const what = url
      ? `The URL ${wantsPresent ? "did not come to match" : "still matches"} ${quote(url)}`
      : `${quote(selector ?? text)} was not ${state}`;
    throw refusal(
      "timeout",
      `${what} within ${job.deadline.timeout} ms.`,
      `The tab shows ${quote(job.tab.url)}. Take a snapshot, or raise timeout.`,
    );
  }
  if (url) {
    await action.arrive("domcontentloaded");
    action.report.value = job.tab.url;
  }
  return action.finish();
}

async function lookFor(job: Job, params: WaitParams): Promise<Line | undefined> {
  for await (const frame of job.frames()) {
    const found = frame.parent
      ? await job.tryAsk(CHILD_PATIENCE_MS, frame, "present", params)
      : await job.ask(frame, "present", params);
    if (found) return found;
  }
  return undefined;
}

function matchesURL(url: string, pattern: string): boolean {
  let from = 0;
  return pattern.split("*").every((part) => {
    const at = url.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}
