// Input files to a file input or a drop zone.

import { quirks } from "#quirks";
import { refusal } from "../../base/failure";
import { fromBase64 } from "../../base/text";
import type { FileData } from "../../base/wire.gen";
import { FILE_EVENTS } from "../../platform/files";
import { drop } from "../input/synthetic";
import { mention } from "../snapshot/describe";
import { announce } from "./fields";

function transferOf(files: FileData[], withPaths = false): DataTransfer {
  const transfer = quirks.newTransfer();
  for (const { name, data, mimeType } of files)
    transfer.items.add(new File([fromBase64(data)], withPaths ? name : name.replace(/.*\//, ""), { type: mimeType }));
  return transfer;
}

/** The file input that the element is, labels or holds. */
export function fileInputOf(element: Element): HTMLInputElement | undefined {
  const inside = element.querySelectorAll("input[type=file]");
  const candidate = element.closest("label")?.control ?? (inside.length === 1 ? inside[0] : element);
  return candidate instanceof HTMLInputElement && candidate.type === "file" ? candidate : undefined;
}

export function setFiles(input: HTMLInputElement, files: FileData[]): void {
  if (input.disabled) throw refusal("not_actionable", `${mention(input)} is disabled.`);
  const misfit = misfitOf(input.webkitdirectory ? "folder" : input.multiple ? "files" : "file", files);
  if (misfit) throw refusal("bad_request", `${mention(input)} ${misfit}.`);
  input.files = transferOf(files, input.webkitdirectory).files;
  if (input.webkitdirectory) input.dispatchEvent(new Event(FILE_EVENTS.given, { composed: true }));
  announce(input);
}

function misfitOf(wanted: string, files: FileData[]): string {
  if (wanted === "folder" && !files.every(({ name }) => name.includes("/"))) return "takes a folder, not files";
  return wanted === "file" && files.length > 1 ? "takes one file only" : "";
}

/** Has the files ready for a picker that the page opens in the next moments. Once one has, gives what was wrong with them, if anything. */
export function offerFiles(files: FileData[], lifetimeMs: number): Promise<string> {
  const signal = AbortSignal.timeout(lifetimeMs);
  return new Promise((resolve) => {
    const give = (event: Event): void => {
      const misfit = misfitOf(String((event as CustomEvent<unknown>).detail), files);
      if (!misfit) dispatchEvent(new CustomEvent(FILE_EVENTS.given, { detail: JSON.stringify(files) }));
      resolve(misfit);
    };
    addEventListener(FILE_EVENTS.wanted, give, { once: true, signal });
  });
}

export function dropFiles(zone: Element, files: FileData[]): boolean {
  const box = zone.getBoundingClientRect();
  return drop(zone, { x: box.x + box.width / 2, y: box.y + box.height / 2 }, transferOf(files));
}
