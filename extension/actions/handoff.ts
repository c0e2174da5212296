// Handing a tab to the person, and taking it back.

import type { Report, Tab } from "../base/wire.gen";
import type { PageOperation } from "../tab/page-operation";
import { Effects } from "../tab/tab";
import { browserTab } from "../tab/tabs";
import { describeTab } from "../tab/windows";
import { Action } from "./action";
import { report } from "./report";
import { arrive } from "./settle";

/** Letting go keeps what the person types out of the tab's logs. */
export async function handOver({ tab }: PageOperation): Promise<Tab> {
  tab.keep();
  await tab.lease.detach("the person has the tab");
  return describeTab(await browserTab(tab.id));
}

export async function resume(op: PageOperation): Promise<Report> {
  op.tab.effects = Object.assign(new Effects(), { moved: "document" });
  const action = new Action(op);
  await arrive(action, "domcontentloaded");
  op.check(op.tab.url);
  return report(action);
}
