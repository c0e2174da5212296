// Screenshots whose pixels map to click positions: one image pixel for each CSS pixel, where that fits.

import { refusal } from "../../base/failure";
import { mayBeWord } from "../../base/redact";
import type { Point, ScreenshotParams, ScreenshotResult, Target } from "../../base/wire.gen";
import type { Area, ShotOptions } from "../../platform/platform";
import { secretsOf } from "../../policy/secrets";
import type { Frame } from "../../tab/frame";
import type { PageOperation } from "../../tab/page-operation";
import { locate } from "../locate";
import { type Label, redraw } from "./picture";

/** Below this scale text cannot be read, so a taller capture is cut into tiles. */
const MIN_SCALE = 0.6;
const BLANK_VIEWPORT = {
  width: 0,
  height: 0,
  scale: 1,
  fit: 1,
  scrollX: 0,
  scrollY: 0,
  scrollWidth: 0,
  scrollHeight: 0,
};

export async function screenshot(op: PageOperation, params: ScreenshotParams): Promise<ScreenshotResult> {
  const { format = "png", quality = 0, maxSide = 0, tile = 1, ref, selector, role, name, within, x, y } = params;
  const target: Target = { ref, selector, role, name, within, x, y };
  const hasTarget = Object.values(target).some((part) => part !== undefined);
  const mimeType = `image/${format}`;
  const box = hasTarget ? await boxOf(op, target) : undefined;
  const capture = (options: Partial<ShotOptions>): Promise<string> =>
    op.mustDrive("A screenshot", (driver) => driver.screenshot({ format, quality, ...options }));
  const measure = async (): Promise<typeof BLANK_VIEWPORT> =>
    op.tab.url === "about:blank"
      ? BLANK_VIEWPORT
      : op.acrossNavigations(async () => op.ask(await op.top(), "viewport"));
  // A capture takes whole frames, so the plain one starts before the viewport is known.
  const mustCover = await op.embedsClosedSite();
  const echoes = await echoesOf(op);
  const isPlain = !hasTarget && !params.fullPage && !params.annotate && !mustCover && echoes.length === 0;
  const [plain, view] = await Promise.all([isPlain ? capture({}) : undefined, measure()]);
  if (view.width === 0) {
    const data = plain ?? (await capture({}));
    return {
      ...(await redraw(data, { mimeType, quality, maxSide, labels: [] })),
      mimeType,
      scale: 1,
      x: 0,
      y: 0,
      tile: 1,
      tiles: 1,
    };
  }

  const page = { x: -view.scrollX, y: -view.scrollY, width: view.scrollWidth, height: view.scrollHeight };
  const whole: Area = box ?? (params.fullPage ? page : { x: 0, y: 0, width: view.width, height: view.height });
  const scale = Math.min(
    1,
    maxSide / whole.width,
    Math.max(maxSide / whole.height, box || params.fullPage ? MIN_SCALE : 0),
  );
  const tileHeight = Math.floor(maxSide / scale);
  const tiles = Math.ceil((whole.height - 1) / tileHeight) || 1;
  if (tile > tiles) throw refusal("bad_request", `There is no tile ${tile}: this capture has ${tiles}.`);
  const top = (tile - 1) * tileHeight;
  const area = { ...whole, y: whole.y + top, height: Math.min(tileHeight, whole.height - top) };
  const size = {
    width: Math.max(1, Math.round(area.width * scale)),
    height: Math.max(1, Math.round(area.height * scale)),
  };
  const labels = params.annotate ? await labelsOf(op, await op.top(), params.fullPage ?? false) : [];
  if (mustCover) labels.unshift(...(await coversOf(op, await op.top())));
  labels.unshift(...echoes);

  const isOnScreen =
    area.x >= 0 && area.y >= 0 && area.x + area.width <= view.width && area.y + area.height <= view.height;
  const density = view.scale * view.fit;
  const isFinal =
    isOnScreen && density === 1 && size.width === view.width && size.height === view.height && labels.length === 0;
  const beyond = isOnScreen
    ? {}
    : { area: { ...area, x: area.x + view.scrollX, y: area.y + view.scrollY }, shrink: scale / view.scale };
  const data = plain ?? (await capture({ format: isFinal ? format : "png", ...beyond }));
  if (!mustCover && (await op.embedsClosedSite())) return screenshot(op, params);
  // A frame may have moved during the capture.
  if (mustCover) labels.unshift(...(await coversOf(op, await op.top())));
  const beyondPage = params.fullPage && !box ? await op.ask(await op.top(), "paneBeyondPage") : undefined;
  const result = { mimeType, scale, x: area.x, y: area.y, tile, tiles, notes: beyondPage ? [beyondPage] : undefined };
  if (isFinal) return { ...result, ...size, data };
  const crop = isOnScreen
    ? {
        x: area.x * density,
        y: area.y * density,
        width: area.width * density,
        height: area.height * density,
      }
    : undefined;
  const placed = labels.map((label) => ({
    ...label,
    x: (label.x - area.x) * scale,
    y: (label.y - area.y) * scale,
    width: label.width * scale,
    height: label.height * scale,
  }));
  return { ...result, ...(await redraw(data, { mimeType, quality, maxSide, crop, size, labels: placed })) };
}

async function boxOf(op: PageOperation, target: Target): Promise<Area> {
  const { frame, ref } = await locate(op, target, "show");
  const [box] = await boxesInTop(op, frame, [await op.ask(frame, "corners", ref)]);
  if (!box || box.width < 1 || box.height < 1) throw refusal("not_actionable", "The element has no size.");
  return box;
}

async function boxesInTop(op: PageOperation, frame: Frame, corners: Point[][]): Promise<Area[]> {
  let points = corners.flat();
  for (let child = frame; child.parent; child = child.parent)
    points = await op.ask(child.parent, "pointsOut", child.id, points);
  return corners.map((_, at) => {
    const own = points.slice(at * 4, at * 4 + 4);
    const [xs, ys] = [own.map(({ x }) => x), own.map(({ y }) => y)];
    const [x, y] = [Math.floor(Math.min(...xs)), Math.floor(Math.min(...ys))];
    return { x, y, width: Math.ceil(Math.max(...xs)) - x, height: Math.ceil(Math.max(...ys)) - y };
  });
}

/** Blanks for the frames that cannot be entered, which those of closed sites are among. */
async function coversOf(op: PageOperation, frame: Frame): Promise<Label[]> {
  const children = await op.childrenOf(frame);
  const corners = await op.ask(
    frame,
    "framesBesides",
    children.map(({ id }) => id),
  );
  const boxes = (await boxesInTop(op, frame, corners)).filter(({ width }) => width > 0);
  const covers = boxes.map((box) => ({ ...box, text: "closed", isOpaque: true }));
  return [...covers, ...(await Promise.all(children.map((child) => coversOf(op, child)))).flat()];
}

/** Blanks for where the page repeats a password. One that may be a word would blank out the page's own. */
async function echoesOf(op: PageOperation): Promise<Label[]> {
  const texts = secretsOf(op.tab).filter((text) => !mayBeWord(text));
  const covers: Label[] = [];
  if (texts.length === 0 || op.tab.url === "about:blank") return covers;
  for await (const frame of op.frames()) {
    const corners = (await op.tryAsk(op.deadline.remaining, frame, "echoCorners", texts)) ?? [];
    const boxes = corners.length > 0 ? await boxesInTop(op, frame, corners) : [];
    covers.push(...boxes.map((box) => ({ ...box, text: "secret", isOpaque: true })));
  }
  return covers;
}

async function labelsOf(op: PageOperation, frame: Frame, fullPage: boolean): Promise<Label[]> {
  const { lines } = await op.ask(
    frame,
    "walk",
    { limit: 50_000, interactive: true, screens: 1, windowed: !fullPage },
    null,
  );
  const refs = lines
    .filter((line, at) => (lines[at + 1]?.depth ?? 0) <= line.depth && line.role !== "iframe")
    .flatMap(({ ref }) => ref ?? []);
  const boxes = await boxesInTop(op, frame, await op.ask(frame, "shownCorners", refs));
  const labels = boxes.map((box, at) => ({ ...box, text: `e${refs[at]}` })).filter(({ width }) => width > 0);
  const children = lines.some(({ role }) => role === "iframe") ? await op.childrenOf(frame) : [];
  for (const child of children) labels.push(...(await labelsOf(op, child, false)));
  return labels;
}
