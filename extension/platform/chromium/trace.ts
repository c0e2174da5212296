// A performance trace, with the categories that DevTools draws.

import { messageOf, refusal } from "../../base/failure";
import type { Driver } from "../platform";
import type { Connection, TraceEvent } from "./cdp";

const CATEGORIES = [
  "devtools.timeline",
  "disabled-by-default-devtools.timeline",
  "disabled-by-default-devtools.timeline.frame",
  "disabled-by-default-v8.cpu_profiler",
  "blink.user_timing",
  "loading",
  "v8.execute",
];
const BUFFER_KB = 30_000;
const MAX_CHARACTERS = 30_000_000;

export function tracer(cdp: Connection): Pick<Driver, "startTrace" | "stopTrace"> {
  let events: TraceEvent[] | undefined;
  let complete = (_hasLostData: boolean): void => {};
  cdp.on("Tracing.dataCollected", ({ value }) => {
    for (const event of value) events?.push(event);
  });
  cdp.on("Tracing.tracingComplete", ({ dataLossOccurred }) => complete(dataLossOccurred));
  const end = async (): Promise<boolean> => {
    const { promise, resolve } = Promise.withResolvers<boolean>();
    complete = resolve;
    await cdp.send("Tracing.end");
    return promise;
  };
  return {
    async startTrace() {
      if (events) await end();
      const traceConfig = { includedCategories: CATEGORIES, excludedCategories: ["*"], traceBufferSizeInKb: BUFFER_KB };
      events = undefined;
      await cdp.send("Tracing.start", { traceConfig }).catch((error) => {
        throw refusal(
          "unsupported",
          `The browser records one trace at a time: ${messageOf(error)}`,
          "Stop the other one.",
        );
      });
      events = [];
    },
    async stopTrace() {
      if (!events)
        throw refusal(
          "not_found",
          "No trace is being recorded in this tab.",
          "Start one. It is dropped when the tab has been idle for two minutes.",
        );
      const [all, hasLostData] = [events, await end()];
      events = undefined;
      // The browser gives an extension only the tab's own processes, and DevTools must be told which is the page's.
      const {
        frameTree: { frame },
      } = await cdp.send<{ frameTree: { frame: { id: string; url: string } } }>("Page.getFrameTree");
      const page = all.findLast(({ args }) => (args?.data?.frame ?? args?.frame) === frame.id);
      const frames = [
        {
          frame: frame.id,
          url: frame.url,
          name: "",
          processId: page?.pid,
          isInPrimaryMainFrame: true,
          isOutermostMainFrame: true,
        },
      ];
      const ts = all.reduce(
        (first, event) => (event.ts > 0 && event.ph !== "M" ? Math.min(first, event.ts) : first),
        page?.ts ?? 0,
      );
      const start = {
        name: "TracingStartedInBrowser",
        cat: CATEGORIES[1],
        ph: "I",
        s: "t",
        pid: 0,
        tid: 0,
        ts,
        args: { data: { frames, persistentIds: true } },
      };
      const own = [start, ...all];
      const urls = all.flatMap(({ name, args }) => (name === "CommitLoad" ? (args?.data?.url ?? []) : []));
      let size = 0;
      // A response's headers have its cookies.
      for (const { args } of all) delete args?.data?.headers;
      const kept = own.filter((event) => {
        size += JSON.stringify(event).length;
        return size < MAX_CHARACTERS;
      });
      return {
        events: kept,
        isCut: hasLostData || kept.length < own.length,
        urls,
      };
    },
  };
}
