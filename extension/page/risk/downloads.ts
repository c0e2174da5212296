// A script can save a file that it has made itself, which is no request. While an agent acts, that is held back,
// and can be let go once the person has approved.

import type { Risk } from "../../base/intent";
import { clip, quote } from "../../base/text";

/** The person's own download must never be caught by a watch that was left behind. */
const LIFETIME_MS = 5000;

interface NavigateEvent extends Event {
  destination: { url: string };
  downloadRequest: string | null;
}

interface Download {
  risk: Risk;
  release(): Promise<void>;
}

let watching: AbortController | undefined;
let held: Download | undefined;
/** What earlier watches have held, while their operations wait for the person. */
const waiting = new Map<number, Download>();
let lastId = 0;

export function holdDownloads(): void {
  watching?.abort();
  watching = new AbortController();
  const expires = performance.now() + LIFETIME_MS;
  const onNavigate = (event: NavigateEvent): void => {
    if (event.downloadRequest === null || performance.now() > expires) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    held ??= download(event.destination.url, event.downloadRequest);
  };
  const { navigation } = window as { navigation?: EventTarget };
  navigation?.addEventListener("navigate", onNavigate as EventListener, { capture: true, signal: watching.signal });
}

function download(url: string, name: string): Download {
  // A page revokes such an address as soon as it has used it.
  const copy = url.startsWith("blob:")
    ? fetch(url).then(
        (response) => response.blob(),
        () => undefined,
      )
    : undefined;
  const details = url.startsWith("http") ? [clip(url, 300)] : [];
  return {
    risk: { kind: "download", action: `Let the page download ${name ? quote(name) : "a file"}.`, details },
    async release() {
      const blob = await copy;
      const link = Object.assign(document.createElement("a"), {
        href: blob ? URL.createObjectURL(blob) : url,
        download: name,
      });
      // Firefox's hooks hear only of a link that is in the page.
      document.documentElement.append(link);
      link.click();
      link.remove();
    },
  };
}

/** Ends the watch, and gives the id of what it has held. */
export function endWatch(): number | null {
  watching?.abort();
  if (!held) return null;
  waiting.set(++lastId, held);
  held = undefined;
  return lastId;
}

export function dropWatch(): void {
  watching?.abort();
  held = undefined;
}

export function describeHeld(id: number): Risk | null {
  return waiting.get(id)?.risk ?? null;
}

export async function settleHeld(id: number, isApproved: boolean): Promise<void> {
  const download = waiting.get(id);
  waiting.delete(id);
  if (isApproved) await download?.release();
}
