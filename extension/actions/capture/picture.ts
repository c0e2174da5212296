// Crops, scales and labels a screenshot here, so that the page is not touched.

import { fromBase64 } from "../../base/text";
import type { Area } from "../../platform/platform";

export interface Label extends Area {
  text: string;
  /** It hides its area. */
  isOpaque?: boolean;
}

interface Drawing {
  mimeType: string;
  quality: number;
  maxSide: number;
  crop?: Area;
  size?: { width: number; height: number };
  labels: Label[];
}

const MARK_COLOR = "#d6006c";
const TAG_HEIGHT = 14;

export async function redraw(
  base64: string,
  drawing: Drawing,
): Promise<{ data: string; width: number; height: number }> {
  const image = await createImageBitmap(new Blob([fromBase64(base64)]));
  const from = drawing.crop ?? { x: 0, y: 0, width: image.width, height: image.height };
  const fit = Math.min(1, drawing.maxSide / Math.max(from.width, from.height));
  const { width, height } = drawing.size ?? {
    width: Math.floor(from.width * fit),
    height: Math.floor(from.height * fit),
  };
  const canvas = new OffscreenCanvas(width, height);
  const pen = canvas.getContext("2d", { alpha: false }) as OffscreenCanvasRenderingContext2D;
  pen.imageSmoothingQuality = "high";
  pen.drawImage(image, from.x, from.y, from.width, from.height, 0, 0, width, height);
  image.close();
  pen.font = "bold 11px sans-serif";
  pen.strokeStyle = MARK_COLOR;
  for (const label of drawing.labels) {
    if (label.y + label.height < 0) continue;
    const top = Math.max(label.y - TAG_HEIGHT, 0);
    pen.fillStyle = "#888";
    if (label.isOpaque) pen.fillRect(label.x - 1, label.y - 1, label.width + 2, label.height + 2);
    pen.strokeRect(label.x + 0.5, label.y + 0.5, label.width, label.height);
    pen.fillStyle = MARK_COLOR;
    pen.fillRect(label.x, top, pen.measureText(label.text).width + 4, TAG_HEIGHT);
    pen.fillStyle = "#fff";
    pen.fillText(label.text, label.x + 2, top + TAG_HEIGHT - 3);
  }
  const blob = await canvas.convertToBlob({ type: drawing.mimeType, quality: drawing.quality / 100 });
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onload = resolve;
    reader.readAsDataURL(blob);
  });
  return { data: String(reader.result).replace(/^[^,]*,/, ""), width, height };
}
