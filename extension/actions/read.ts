// Reading a page, with its frames merged in.

import { isRefusal, pdfRefusal } from "../base/failure";
import type { Line, Markup, MarkupParams, QueryParams, QueryResult, Target, View, WalkParams } from "../base/wire.gen";
import type { Frame, Result } from "../tab/frame";
import { CHILD_PATIENCE_MS } from "../tab/frames";
import type { PageOperation } from "../tab/page-operation";
import { isPDF } from "./browser-pages";
import { locate } from "./locate";

const BLANK = { url: "about:blank", title: "" };
const MIN_FRAME_LIMIT = 2000;

/** Gives the fallback for about:blank, which the page runtime cannot enter. */
async function reading<T>(op: PageOperation, blank: T, work: () => Promise<T>): Promise<T> {
  if (isPDF(op)) throw pdfRefusal();
  try {
    return await op.acrossNavigations(work);
  } catch (error) {
    if (op.tab.url === BLANK.url && isRefusal(error, "not_found")) return blank;
    throw error;
  }
}

async function rootOf(op: PageOperation, target: Target | undefined): Promise<{ frame: Frame; ref?: number }> {
  return target ? locate(op, target, "exist") : { frame: await op.top() };
}

export function walk(op: PageOperation, params: WalkParams): Promise<View> {
  return reading(op, { ...BLANK, lines: [] }, async () => {
    const { frame, ref } = await rootOf(op, params.target);
    // Nearly always no listener is new, so the walk does not wait to hear that.
    const [first, isOutdated] = await Promise.all([
      op.ask(frame, "walk", params, null, ref),
      op.pointOutListeners(frame.parent !== undefined),
    ]);
    const view = isOutdated ? await op.ask(frame, "walk", params, null, ref) : first;
    view.lines = await withFrames(op, frame, view.lines, params, view);
    return frame.parent ? { ...view, ...(await op.ask(await op.top(), "whereabouts")) } : view;
  });
}

/** The lines, with each frame's own lines under its iframe line. Tallies go into the view. */
export async function withFrames(
  op: PageOperation,
  parent: Frame,
  lines: Line[],
  params: WalkParams,
  view: Partial<View> = {},
): Promise<Line[]> {
  if (!lines.some(({ role }) => role === "iframe")) return lines;
  const children = await op.childrenOf(parent);
  await op.pointOutListeners(true);
  const merged: Line[] = [];
  let limit = params.limit;
  for (const line of lines) {
    merged.push(line);
    if (line.role !== "iframe" || !line.ref) continue;
    const { frame, backdrop } = await frameAt(op, parent, children, line.ref);
    const inner = { ...params, target: undefined, limit: Math.max(limit, MIN_FRAME_LIMIT) };
    const child = frame && (await op.tryAsk(CHILD_PATIENCE_MS + params.limit / 200, frame, "walk", inner, backdrop));
    if (!frame || !child) {
      merged[merged.length - 1] = { ...line, states: ["unreadable"] };
      continue;
    }
    frame.isDirty = false;
    view.partial ||= child.partial;
    view.unseen = (view.unseen ?? 0) + (child.unseen ?? 0);
    for (const inside of await withFrames(op, frame, child.lines, inner, view)) {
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
  op: PageOperation,
  parent: Frame,
  children: Frame[],
  ref: number,
): Promise<Result<"frameAt"> & { frame?: Frame }> {
  const at = await op.ask(parent, "frameAt", ref);
  return { ...at, frame: children.find(({ id }) => id === at.frameId) };
}

export function markup(op: PageOperation, { target }: MarkupParams): Promise<Markup> {
  const fillFrames = async (parent: Frame, page: Markup): Promise<Markup> => {
    const parts = page.html.split(/<iframe ref="(\d+)">/);
    const children = parts.length > 1 ? await op.childrenOf(parent) : [];
    for (let at = 1; at < parts.length; at += 2) {
      const { frame } = await frameAt(op, parent, children, Number(parts[at]));
      const child = frame && (await op.tryAsk(2 * CHILD_PATIENCE_MS, frame, "markup"));
      parts[at] = frame && child ? (await fillFrames(frame, child)).html : "";
    }
    return { ...page, html: parts.join("") };
  };
  return reading(op, { ...BLANK, html: "" }, async () => {
    const { frame, ref } = await rootOf(op, target);
    return fillFrames(frame, await op.ask(frame, "markup", ref));
  });
}

export function query(op: PageOperation, params: QueryParams): Promise<QueryResult> {
  return reading(op, { elements: [], total: 0 }, async () => {
    const all: QueryResult = { elements: [], total: 0 };
    for await (const frame of op.frames()) {
      const left = { ...params, limit: (params.limit ?? 0) - all.elements.length };
      const found = frame.parent
        ? await op.tryAsk(CHILD_PATIENCE_MS, frame, "query", left)
        : await op.ask(frame, "query", left);
      all.elements.push(...(found?.elements ?? []));
      all.total += found?.total ?? 0;
    }
    return all;
  });
}
