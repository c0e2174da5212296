// Input files to a file input or a drop zone.

import { quirks } from "#quirks";
import { refusal } from "../../base/failure";
import { fromBase64 } from "../../base/text";
import type { FileData } from "../../base/wire.gen";
import { drop } from "../input/synthetic";
import { mention } from "../snapshot/describe";
import { announce } from "./fields";

function transferOf(files: FileData[]): DataTransfer {
  const transfer = quirks.newTransfer();
  for (const { name, data, mimeType } of files)
    transfer.items.add(new File([fromBase64(data)], name, { type: mimeType }));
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
  if (files.length > 1 && !input.multiple) throw refusal("bad_request", `${mention(input)} takes one file only.`);
  input.files = transferOf(files).files;
  announce(input);
}

export function dropFiles(zone: Element, files: FileData[]): boolean {
  const box = zone.getBoundingClientRect();
  return drop(zone, { x: box.x + box.width / 2, y: box.y + box.height / 2 }, transferOf(files));
}
