import { isRefusal, refusal } from "../base/failure";
import { quote } from "../base/text";
import type { Line, Report, WaitParams } from "../base/wire.gen";
import { CHILD_PATIENCE_MS } from "../tab/frames";
import type { PageOperation } from "../tab/page-operation";
import { Action } from "./action";
import { report } from "./report";
import { arrive } from "./settle";

const RECHECK_MS = 150;

export async function wait(op: PageOperation, params: WaitParams): Promise<Report> {
  const { url, urlPattern = "", selector, text = "", state = "visible", ms } = params;
  const wantsPresent = state === "visible" || state === "attached";
  const action = new Action(op);
  if (ms) {
    await op.until(() => false, ms);
    return report(action);
  }
  let hasLooked = url !== undefined;
  try {
    if (url) await op.until(() => new RegExp(urlPattern).test(op.tab.url) === wantsPresent);
    while (!url) {
      const found = await op.acrossNavigations(() => lookFor(op, params));
      hasLooked = true;
      action.report.matched = found;
      if ((found !== undefined) === wantsPresent) break;
      await op.acrossNavigations(async () => op.ask(await op.top(), "nextMutation", RECHECK_MS));
    }
  } catch (error) {
    if (!isRefusal(error, "timeout") || !hasLooked) throw error;
    const what = url
      ? `The URL ${wantsPresent ? "did not come to match" : "still matches"} ${quote(url)}`
      : `${quote(selector ?? text)} was not ${state}`;
    throw refusal(
      "timeout",
      `${what} within ${op.deadline.timeout} ms.`,
      `The tab shows ${quote(op.tab.url)}. Take a snapshot, or raise timeout.`,
      { missing: wantsPresent ? text : undefined },
    );
  }
  if (url) {
    await arrive(action, "domcontentloaded");
    action.report.value = op.tab.url;
  }
  return report(action);
}

async function lookFor(op: PageOperation, params: WaitParams): Promise<Line | undefined> {
  for await (const frame of op.frames()) {
    const found = frame.parent
      ? await op.tryAsk(CHILD_PATIENCE_MS, frame, "present", params)
      : await op.ask(frame, "present", params);
    if (found) return found;
  }
  return undefined;
}
