// Puts the API into the sites that the person has turned it on for. The manifest does so for loopback.

import { Mutex } from "../base/time";
import type { PermissionListResult } from "../base/wire.gen";
import type { Link } from "../link/link";

const SCRIPTS = [
  { id: "web-relay", world: "ISOLATED" },
  { id: "web-api", world: "MAIN" },
] as const;

const turns = new Mutex();

/** A pattern knows no port, so it can cover more than its rule. The daemon refuses those pages. */
function patternsOf(rule: string): string[] {
  const [, scheme, host] = /^(?:(https?):\/\/)?(?:\*\.)?(\[.*\]|[^:/]+)(?::\d+)?$/.exec(rule) ?? [];
  if (host === "*") return ["*://*/*"];
  const isExact = scheme !== undefined || /^[\d.]+$|^\[/.test(host ?? "");
  return host ? [`${scheme ?? "*"}://${isExact ? "" : "*."}${host}/*`] : [];
}

async function register(link: Link): Promise<void> {
  const { scripting, runtime } = chrome;
  const { permissions } = await link.call<PermissionListResult>("permission.list");
  const sites = permissions.flatMap(({ kind, site = "", isDenial, tabId }) =>
    kind === "page" && !isDenial && !tabId ? site : [],
  );
  const [ids, matches] = [SCRIPTS.map(({ id }) => id), [...new Set(sites.flatMap(patternsOf))]];
  const isRegistered = (await scripting.getRegisteredContentScripts({ ids })).length > 0;
  if (matches.length === 0) return isRegistered ? scripting.unregisterContentScripts({ ids }) : undefined;
  const excludeMatches = runtime.getManifest().content_scripts?.[0]?.matches;
  const scripts = SCRIPTS.map((script) => ({
    ...script,
    js: [`${script.id}.js`],
    matches,
    excludeMatches,
    allFrames: true,
    runAt: "document_start" as const,
  }));
  await (isRegistered ? scripting.updateContentScripts(scripts) : scripting.registerContentScripts(scripts));
}

export function refreshPresence(link: Link): void {
  // A link that has dropped is heard of again when it is back.
  void turns.run(() => register(link));
}
