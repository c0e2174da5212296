// What the extension knows across restarts, and what it tells the popup.

export interface Pairing {
  address: string;
  token: string;
}

export interface Settings extends Partial<Pairing> {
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
  const { pairing } = await chrome.storage.local.get<{ pairing?: Pairing }>("pairing");
  const [profile, run] = await Promise.all([
    idIn(chrome.storage.local, "profile"),
    idIn(chrome.storage.session, "run"),
  ]);
  return { profile, ...(written ?? pairing), managed: written !== undefined, run };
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
  await chrome.storage.local.set({ pairing });
}

async function idIn(area: chrome.storage.StorageArea, name: string): Promise<string> {
  const known = (await area.get<Record<string, string>>(name))[name];
  if (known) return known;
  const id = crypto.randomUUID();
  await area.set({ [name]: id });
  return id;
}

/** host:port from what a person typed. The link is plain, so it may only stay on this machine. */
export function loopbackAddress(typed: string): string | undefined {
  const text = typed.trim().replace(/^\w+:\/\//, "");
  const url = URL.parse(`http://${/^\d+$/.test(text) ? `127.0.0.1:${text}` : text}`);
  if (!url?.port || !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)) return undefined;
  return url.host;
}
