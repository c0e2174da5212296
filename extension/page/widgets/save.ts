// The file that a link or an image stands for.

import { refusal } from "../../base/failure";
import { mention } from "../snapshot/describe";

export function addressOf(element: Element): string {
  const source = element.matches("img,video,audio")
    ? element
    : (element.closest("a[href]") ?? element.querySelector("a[href],img"));
  const given = source && "currentSrc" in source ? String(source.currentSrc) : (source?.getAttribute("href") ?? "");
  const address = /^\s*(#|$)/.test(given) ? undefined : URL.parse(given, element.baseURI)?.href;
  if (address && /^(https?|blob|data):/.test(address)) return address;
  throw refusal(
    "not_actionable",
    `${mention(element)} is no link to a file, and no image.`,
    "If a click on it gives a file, click it.",
  );
}

/** For an address that only the page can fetch. */
export function save(href: string, download: string): void {
  Object.assign(document.createElement("a"), { href, download }).click();
}
