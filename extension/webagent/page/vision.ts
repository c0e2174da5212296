// Draws the numbers of a page's controls onto its screenshot.

import type { BoundingBox, VisionElement } from "../../../sdk/web/web-agent";
import { fromBase64, toBase64 } from "../../base/text";

const COLOR = "#d0006f";
const LABEL = 14;

export async function annotated(
  image: string,
  area: BoundingBox,
  elements: VisionElement[],
  format = "png",
): Promise<string> {
  const bitmap = await createImageBitmap(new Blob([fromBase64(image)]));
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.drawImage(bitmap, 0, 0);
  pen.scale(bitmap.width / area.width, bitmap.width / area.width);
  pen.translate(-area.x, -area.y);
  Object.assign(pen, { font: `bold ${LABEL - 2}px sans-serif`, textBaseline: "top", strokeStyle: COLOR });
  for (const { annotationId, boundingBox } of elements) {
    const { x, y, width, height } = boundingBox;
    pen.strokeRect(x, y, width, height);
    pen.fillStyle = COLOR;
    pen.fillRect(x, y, pen.measureText(String(annotationId)).width + 4, LABEL);
    pen.fillStyle = "white";
    pen.fillText(String(annotationId), x + 2, y + 1);
  }
  return toBase64(new Uint8Array(await (await canvas.convertToBlob({ type: `image/${format}` })).arrayBuffer()));
}
