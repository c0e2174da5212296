import { messageOf, refusal } from "../failure";
import { clip } from "../text";
import type { Download, DownloadStartParams, DownloadsResult, SearchParams } from "../wire.gen";
import { Signal } from "./time";

const ACTION_WAIT_MS = 1000;

const changed = new Signal();
let changes = 0;

function onChange(): void {
  changes++;
  changed.notify();
}

function describe({ id, url, filename, bytesReceived, state, error }: chrome.downloads.DownloadItem): Download {
  return { id, url: clip(url, 300), path: filename, size: bytesReceived, state, error: error ?? undefined };
}

/** The newest download that matches, once it has ended or the time is up. */
async function awaitDownload(
  query: chrome.downloads.DownloadQuery,
  ms: number,
  url?: string,
): Promise<Download | undefined> {
  // The API is there only once the person has allowed it. A second add of a listener does nothing.
  for (const event of [chrome.downloads.onCreated, chrome.downloads.onChanged]) event.addListener(onChange);
  for (const giveUpAt = performance.now() + ms; ; ) {
    const seen = changes;
    const found = await chrome.downloads.search({ ...query, orderBy: ["-startTime"] });
    const item = found.find((one) => !url || one.url === url || one.finalUrl === url);
    const hasEnded = item && item.state !== "in_progress";
    if (hasEnded || !(await changed.until(() => changes !== seen, giveUpAt - performance.now())))
      return item && describe(item);
  }
}

/** The downloads that a tab has just begun. */
export async function downloadsFrom(urls: string[], since: number): Promise<Download[]> {
  const found = await Promise.all([...new Set(urls)].map((url) => downloadFrom(url, since)));
  return found.filter((download) => download !== undefined);
}

/** The download that a link to this address has just begun. */
export function downloadFrom(url: string, since: number): Promise<Download | undefined> {
  return awaitDownload({ startedAfter: new Date(since).toISOString() }, ACTION_WAIT_MS, url);
}

export async function searchDownloads({ query, limit }: SearchParams): Promise<DownloadsResult> {
  const items = await chrome.downloads.search({ query: query ? [query] : [], orderBy: ["-startTime"], limit });
  return { downloads: items.map(describe) };
}

export async function startDownload({ url, filename, timeout = 0 }: DownloadStartParams): Promise<Download> {
  const id = await chrome.downloads.download({ url, filename, saveAs: false }).catch((error) => {
    throw refusal(
      "bad_request",
      `The browser refused the download: ${messageOf(error)}`,
      "filename must be a relative path without “..”.",
    );
  });
  const download = await awaitDownload({ id }, timeout);
  if (download && download.state !== "interrupted") return download;
  throw refusal(
    "navigation_failed",
    `The download failed: ${download?.error ?? "it was removed"}.`,
    "Check the address.",
  );
}
