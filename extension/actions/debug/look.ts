// What a developer looks into: styles, storage, source maps and traces.

import { fromBase64 } from "../../base/text";
import type {
  Inspection,
  InspectParams,
  SourceMap,
  SourceMapParams,
  StorageParams,
  StorageResult,
  TraceEvents,
  TraceParams,
} from "../../base/wire.gen";
import { offLimits } from "../../policy/rights";
import type { PageOperation } from "../../tab/page-operation";
import { locate } from "../locate";

const MAX_MAP = 20_000_000;

export function inspect(op: PageOperation, { target, properties }: InspectParams): Promise<Inspection> {
  return op.acrossNavigations(async () => {
    const { frame, ref } = target ? await locate(op, target, "exist") : { frame: await op.top(), ref: undefined };
    frame.tell("forgetPendingWork");
    return op.ask(frame, "inspect", properties ?? [], ref);
  });
}

export async function useStorage(op: PageOperation, params: StorageParams): Promise<StorageResult> {
  const { verb, area, key, value } = params;
  const frame = await op.top();
  const what = `${key ? `${JSON.stringify(key)} in` : "all of"} the site's ${area === "indexeddb" ? "IndexedDB" : `${area} storage`}`;
  const action = {
    get: `Read ${what}. Whoever has it may be able to log in as you.`,
    set: `Set ${what}.`,
    clear: `Delete ${what}.`,
  }[verb];
  await op.rights.need(frame.url, { kind: "cookies", action, details: value ? [value] : [] });
  return op.ask(frame, "useStorage", params);
}

/** A page writes both addresses, so only what it could fetch itself is fetched. */
export async function readSourceMap(
  { tab, rights, deadline }: PageOperation,
  { script }: SourceMapParams,
): Promise<SourceMap> {
  const origin = URL.parse(script)?.origin;
  const isOwn = origin === URL.parse(tab.url)?.origin;
  if (!rights.reaches(script) || !(isOwn || tab.requests.hasLoaded(script))) return {};
  const get = async (url: string): Promise<{ text: string; named: string | null }> => {
    const response = await fetch(url, {
      credentials: "omit",
      redirect: "error",
      signal: AbortSignal.timeout(deadline.remaining),
    });
    return { text: response.ok ? await response.text() : "", named: response.headers.get("sourcemap") };
  };
  const { text, named } = await get(script);
  const address =
    named ?? /^=(\S+)/.exec(text.slice(text.lastIndexOf("# sourceMappingURL=") + "# sourceMappingURL".length))?.[1];
  const url = address ? URL.parse(address, script) : null;
  if (url?.protocol === "data:" && url.href.length < MAX_MAP) {
    const [kind = "", ...rest] = url.pathname.split(",");
    return {
      url: script,
      data: kind.endsWith(";base64")
        ? new TextDecoder().decode(fromBase64(rest.join()))
        : decodeURIComponent(rest.join()),
    };
  }
  const data = url && url.origin === origin ? (await get(url.href)).text : "";
  return data.length < MAX_MAP ? { url: url?.href, data } : {};
}

export async function trace(op: PageOperation, { action }: TraceParams): Promise<TraceEvents> {
  if (action === "start") return op.mustDrive("trace", (driver) => driver.startTrace()).then(() => ({ events: [] }));
  // The time of an input is known once its result has been drawn.
  const top = await op.top().catch(() => undefined);
  for (let frames = 0; top && frames < 3; frames++) await op.tryAsk(500, top, "nextFrame");
  const { urls, ...recorded } = await op.mustDrive("trace", (driver) => driver.stopTrace());
  if (!urls.every((url) => op.rights.reaches(url)) || (await op.embedsClosedSite()))
    throw offLimits("A page or a frame in this trace");
  return recorded;
}
