// What secret fields have held. Pages copy that into addresses, attributes and logs, and the exit takes it out again.

import { Redactor } from "../base/redact";
import { memory, remember } from "./memory";

const MAX_PER_TAB = 50;
const MAX_SECRETS = 500;

export function noteSecrets(tabId: number, url: string, values: string[]): void {
  const origin = URL.parse(url)?.origin ?? "";
  const others = memory.secrets.filter((known) => known.tabId !== tabId);
  const own = memory.secrets.filter((known) => known.tabId === tabId && !values.includes(known.value));
  own.push(...values.map((value) => ({ tabId, origin, value })));
  memory.secrets = [...others, ...own.slice(-MAX_PER_TAB)].slice(-MAX_SECRETS);
  remember();
}

/** For one tab, those of that tab and its site: another site must not be able to blank out its words. Else all. */
export function secretsOf(tab?: { id: number; url: string }): string[] {
  const origin = tab && URL.parse(tab.url)?.origin;
  return memory.secrets
    .filter((secret) => !tab || secret.tabId === tab.id || secret.origin === origin)
    .map(({ value }) => value);
}

export function redactorFor(tab?: { id: number; url: string }): Redactor | undefined {
  const values = secretsOf(tab);
  return values.length > 0 ? new Redactor(values) : undefined;
}
