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
/** These tell which processes are the tab's. All else of the browser's own process may be about other tabs. */
const ABOUT_FRAMES = /^(TracingStartedInBrowser|FrameCommittedInBrowser|ProcessReadyInBrowser)$/;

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
      const frames = all.flatMap(({ name, args }) =>
        ABOUT_FRAMES.test(name) ? (args?.data?.frames ?? args?.data ?? []) : [],
      );
      const processes = new Set(frames.map(({ processId }) => processId));
      let size = 0;
      const own = all.filter(({ name, pid, ph }) => ph === "M" || processes.has(pid) || ABOUT_FRAMES.test(name));
      // A response's headers have its cookies.
      for (const { args } of own) delete args?.data?.headers;
      const kept = own.filter((event) => {
        size += JSON.stringify(event).length;
        return size < MAX_CHARACTERS;
      });
      return {
        events: kept,
        isCut: hasLostData || kept.length < own.length,
        urls: frames.flatMap(({ url }) => url ?? []),
      };
    },
  };
}
