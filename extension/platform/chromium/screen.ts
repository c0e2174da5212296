import { within } from "../../base/time";
import type { ShotOptions } from "../platform";
import type { Connection } from "./cdp";

const NUDGE_MS = 250;
const MAX_NUDGES = 20;

/** A tab that is being filmed draws, wherever it is. The frames need no acknowledgement. */
export function keepRendering(cdp: Connection): Promise<unknown> {
  return cdp.tell("Page.startScreencast", { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16 });
}

export async function screenshot(cdp: Connection, { format, quality, area, shrink = 1 }: ShotOptions): Promise<string> {
  let beyond = {};
  if (area) {
    // A clip is measured before the browser's zoom.
    const { zoom = 1 } = (await cdp.send<{ cssVisualViewport: { zoom?: number } }>("Page.getLayoutMetrics"))
      .cssVisualViewport;
    const clip = {
      x: area.x * zoom,
      y: area.y * zoom,
      width: area.width * zoom,
      height: area.height * zoom,
      scale: shrink,
    };
    beyond = { clip, captureBeyondViewport: true };
  }
  const shot = cdp.send<{ data: string }>("Page.captureScreenshot", {
    format,
    quality,
    optimizeForSpeed: true,
    ...beyond,
  });
  // Now and then a background tab stops drawing in the middle of a capture, until something asks it again.
  for (let nudges = 0; nudges < MAX_NUDGES && !(await within(NUDGE_MS, shot)); nudges++)
    await Promise.all([cdp.tell("Page.stopScreencast"), keepRendering(cdp)]);
  return (await shot).data;
}
