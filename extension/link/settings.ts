// What the extension knows across restarts, and what it tells the popup.

import { load, save } from "../base/storage";

export interface Pairing {
  address: string;
  token: string;
  /** The token is a pairing code. */
  isCode?: boolean;
}

export interface Settings {
  pairing?: Pairing;
  /** What the person calls this browser. */
  name?: string;
  /** Tabwire started this browser, and wrote the pairing into the extension's folder. */
  managed: boolean;
  profile: string;
  run: string;
}

export async function loadSettings(): Promise<Settings> {
  const written = await fetch(chrome.runtime.getURL("pairing.json")).then(
    (response) => response.json() as Promise<Pairing & { profile: string }>,
    () => undefined,
  );
  const [pairing, name, profile, run] = await Promise.all([
    load<Pairing>("pairing"),
    load<string>("name"),
    profileId(),
    runId(),
  ]);
  return {
    profile: written?.profile ?? profile,
    pairing: written ?? pairing,
    name,
    managed: written !== undefined,
    run,
  };
}

/** The manifest's version_name when this code was bundled. */
declare const VERSION_NAME: string;

/** A newer Tabwire rewrites the extension's folder, while the browser keeps running the old worker. */
export async function reloadIfUpgraded(): Promise<void> {
  const response = await fetch(chrome.runtime.getURL("manifest.json")).catch(() => undefined);
  const manifest = (await response?.json().catch(() => undefined)) as chrome.runtime.Manifest | undefined;
  if (manifest && manifest.version_name !== VERSION_NAME) chrome.runtime.reload();
}

export async function savePairing(pairing: Pairing): Promise<void> {
  await save("pairing", pairing);
}

export async function saveName(name: string): Promise<void> {
  await save("name", name);
}

/** True once in each run of the browser. */
export async function isFirstStart(): Promise<boolean> {
  const { hasStarted } = await chrome.storage.session.get<{ hasStarted?: boolean }>("hasStarted");
  if (!hasStarted) await chrome.storage.session.set({ hasStarted: true });
  return !hasStarted;
}

async function profileId(): Promise<string> {
  const known = await load<string>("profile");
  const id = known ?? crypto.randomUUID();
  if (!known) await save("profile", id);
  return id;
}

async function runId(): Promise<string> {
  const { run: known } = await chrome.storage.session.get<{ run?: string }>("run");
  const run = known ?? crypto.randomUUID();
  if (!known) await chrome.storage.session.set({ run });
  return run;
}

/** A pairing from what a person typed: a code, which holds its port, or an address and a token. */
export function pairingOf(typedAddress: string, typedSecret: string): Pairing | undefined {
  const [, port, letters] = /^(\d{2,5})((?:[\s\p{Pd}]+\w{4}){3})$/u.exec(typedSecret.trim()) ?? [];
  if (letters) return { address: `127.0.0.1:${port}`, token: letters.replace(/\W/g, "").toUpperCase(), isCode: true };
  const address = loopbackAddress(typedAddress);
  return address ? { address, token: typedSecret.trim() } : undefined;
}

/** The link is plain, so it may only stay on this machine. */
function loopbackAddress(typed: string): string | undefined {
  const text = typed.trim().replace(/^\w+:\/\//, "");
  const url = URL.parse(`http://${/^\d+$/.test(text) ? `127.0.0.1:${text}` : text}`);
  if (!url?.port || !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)) return undefined;
  return url.host;
}
