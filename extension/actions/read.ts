// Reading a page, with its frames merged in.

import { isRefusal } from "../base/failure";
import type { Line, Markup, MarkupParams, QueryParams, QueryResult, View, WalkParams } from "../base/wire.gen";
import type { Frame, Result } from "../tab/frame";
import { CHILD_PATIENCE_MS } from "../tab/frames";
import type { Job } from "../tab/operation";
import { locate } from "./locate";

const BLANK = { url: "about:blank", title: "" };
const MIN_FRAME_LIMIT = 2000;

/** Gives the fallback for about:blank, which the page runtime cannot enter. */
async function reading<T>(job: Job, blank: T, work: () => Promise<T>): Promise<T> {
  try {
    return await job.acrossNavigations(work);
  } catch (error) {
    if (job.tab.url === BLANK.url && isRefusal(error, "not_found")) return blank;
    throw error;
  }
}

export function walk(job: Job, params: WalkParams): Promise<View> {
  return reading(job, { ...BLANK, lines: [] }, async () => {
    const frame = params.target ? (await locate(job, params.target, "exist")).frame : await job.top();
    // Nearly always no listener is new, so the walk does not wait to hear that.
    const [first, isOutdated] = await Promise.all([
      job.ask(frame, "walk", params, null),
      job.pointOutListeners(frame.parent !== undefined),
    ]);
    const view = isOutdated ? await job.ask(frame, "walk", params, null) : first;
    view.lines = await withFrames(job, frame, view.lines, params, view);
    return frame.parent ? { ...view, ...(await job.ask(await job.top(), "whereabouts")) } : view;
  });
}

/** The lines, with each frame's own lines under its iframe line. Tallies go into the view. */
export async function withFrames(
  job: Job,
  parent: Frame,
  lines: Line[],
  params: WalkParams,
  view: Partial<View> = {},
): Promise<Line[]> {
  if (!lines.some(({ role }) => role === "iframe")) return lines;
  const children = await job.childrenOf(parent);
  await job.pointOutListeners(true);
  const merged: Line[] = [];
  let limit = params.limit;
  for (const line of lines) {
    merged.push(line);
    if (line.role !== "iframe" || !line.ref) continue;
    const { frame, backdrop } = await frameAt(job, parent, children, line.ref);
    const inner = { ...params, target: undefined, limit: Math.max(limit, MIN_FRAME_LIMIT) };
    const child = frame && (await job.tryAsk(CHILD_PATIENCE_MS + params.limit / 200, frame, "walk", inner, backdrop));
    if (!frame || !child) {
      merged[merged.length - 1] = { ...line, states: ["unreadable"] };
      continue;
    }
    frame.isDirty = false;
    view.partial ||= child.partial;
    view.unseen = (view.unseen ?? 0) + (child.unseen ?? 0);
    for (const inside of await withFrames(job, frame, child.lines, inner, view)) {
      limit -= inside.name?.length ?? 0;
      merged.push({
        ...inside,
        depth: inside.depth + line.depth + 1,
        screen: (inside.screen ?? 0) + (line.screen ?? 0),
      });
    }
  }
  return merged;
}

async function frameAt(
  job: Job,
  parent: Frame,
  children: Frame[],
  ref: number,
): Promise<Result<"frameAt"> & { frame?: Frame }> {
  const at = await job.ask(parent, "frameAt", ref);
  return { ...at, frame: children.find(({ id }) => id === at.frameId) };
}

export function markup(job: Job, { target }: MarkupParams): Promise<Markup> {
  const fillFrames = async (parent: Frame, page: Markup): Promise<Markup> => {
    const parts = page.html.split(/<iframe ref="(\d+)">/);
    const children = parts.length > 1 ? await job.childrenOf(parent) : [];
    for (let at = 1; at < parts.length; at += 2) {
      const { frame } = await frameAt(job, parent, children, Number(parts[at]));
      const child = frame && (await job.tryAsk(2 * CHILD_PATIENCE_MS, frame, "markup", false));
      parts[at] = frame && child ? (await fillFrames(frame, child)).html : "";
    }
    return { ...page, html: parts.join("") };
  };
  return reading(job, { ...BLANK, html: "" }, async () => {
    const frame = target ? (await locate(job, target, "exist")).frame : await job.top();
    return fillFrames(frame, await job.ask(frame, "markup", target !== undefined));
  });
}

export function query(job: Job, params: QueryParams): Promise<QueryResult> {
  return reading(job, { elements: [], total: 0 }, async () => {
    const all: QueryResult = { elements: [], total: 0 };
    for await (const frame of job.frames()) {
      const left = { ...params, limit: (params.limit ?? 0) - all.elements.length };
      const found = frame.parent
        ? await job.tryAsk(CHILD_PATIENCE_MS, frame, "query", left)
        : await job.ask(frame, "query", left);
      all.elements.push(...(found?.elements ?? []));
      all.total += found?.total ?? 0;
    }
    return all;
  });
}
