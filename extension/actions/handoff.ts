// Handing a tab to the person, and taking it back.

import type { Report, Tab } from "../base/wire.gen";
import type { Job } from "../tab/operation";
import { News } from "../tab/tab";
import { browserTab } from "../tab/tabs";
import { describeTab } from "../tab/windows";
import { Action } from "./action";

/** Letting go keeps what the person types out of the tab's logs. */
export async function handOver({ tab }: Job): Promise<Tab> {
  tab.keep();
  await tab.letGo();
  return describeTab(await browserTab(tab.id));
}

export async function resume(job: Job): Promise<Report> {
  job.tab.news = Object.assign(new News(), { moved: "document" });
  const action = new Action(job);
  await action.arrive("domcontentloaded");
  job.check(job.tab.url);
  return action.finish();
}
