// What the daemon permits one operation: its sites, its files, and what it may do unasked.

import { NeedsDecision, type Refusal, refusal } from "../base/failure";
import type { Risk } from "../base/intent";
import { clip, toBase64 } from "../base/text";
import type { Question, Request, Rules } from "../base/wire.gen";
import { checkURL } from "./addresses";
import { mayUse, notShared } from "./controls";

/** More than the daemon shows, so that it can say when there is more. */
const MAX_DETAIL = 100_000;
const MAX_EXPRESSIONS = 200;
const expressions = new Map<string, RegExp>();

/** The address as the daemon's sets of sites match it, or nothing for one without a site. */
function subjectOf(address: string): string | undefined {
  const url = URL.parse(address.replace(/^blob:/, ""));
  if (url?.protocol === "file:") return "file://:";
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) return undefined;
  const scheme = url.protocol.replace("ws", "http");
  return `${scheme}//${url.hostname.replace(/\.+$/, "")}:${url.port || (scheme === "https:" ? 443 : 80)}`;
}

function holds(set: string | undefined, subject: string): boolean {
  if (!set) return false;
  if (expressions.size > MAX_EXPRESSIONS) expressions.clear();
  const expression = expressions.get(set) ?? new RegExp(set);
  expressions.set(set, expression);
  return expression.test(subject);
}

export function offLimits(what = "That tab or site"): Refusal {
  return refusal(
    "forbidden",
    `${what} is closed to this key by the owner's site rules.`,
    "Use a tab from tab.list (get_tabs), or open one with tab.create (tabs_create).",
  );
}

export class Rights {
  private readonly rules: Rules;
  private readonly approved = new Set<string>();
  readonly files: string[];
  readonly hasRules: boolean;

  constructor({ rules, files = [] }: Request) {
    this.rules = rules ?? {};
    this.hasRules = rules !== undefined;
    this.files = files;
  }

  get hasSiteRules(): boolean {
    return Boolean(this.rules.allow ?? this.rules.deny);
  }

  get isForPage(): boolean {
    return this.rules.isForPage ?? false;
  }

  get ownsTab(): boolean {
    return this.rules.ownsTab ?? false;
  }

  /** Whether the site rules let the caller see the address. */
  readonly reaches = (url = ""): boolean => {
    const { allow = [], deny = [] } = this.rules;
    const subject = this.hasSiteRules ? subjectOf(url) : undefined;
    return !subject || (allow.every((set) => holds(set, subject)) && !deny.some((set) => holds(set, subject)));
  };

  checkSite(url: string, what?: string): void {
    if (!this.reaches(url)) throw offLimits(what);
  }

  mayUse(tabId: number, url: string): boolean {
    return mayUse(tabId, url) && this.reaches(url);
  }

  /** Throws unless the operation may touch such a page in that tab. */
  check(tabId: number, url: string): void {
    if (!mayUse(tabId, url)) throw notShared();
    this.checkSite(url);
    checkURL(url, this.files);
  }

  isTrusted(url: string): boolean {
    return holds(this.rules.trusted, subjectOf(url) ?? "");
  }

  /** Without a kind, whether nothing at all needs approval there. Blank pages and local files hold no account. */
  isUnasked(url: string, kind?: Risk["kind"]): boolean {
    const subject = subjectOf(url);
    if (!subject || url.startsWith("file:")) return true;
    return holds(this.rules.unasked, subject) || (kind !== undefined && holds(this.rules.granted?.[kind], subject));
  }

  /** Throws the question for the person, unless it needs no answer or has one. */
  async need(url: string, { kind, action, details = [], state }: Risk): Promise<void> {
    if (this.isUnasked(url, kind)) return;
    const origin = URL.parse(url)?.origin ?? "";
    const all = new TextEncoder().encode(JSON.stringify([kind, url, action, details, state]));
    const digest = toBase64(new Uint8Array(await crypto.subtle.digest("SHA-256", all)));
    if (this.approved.has(digest)) return;
    const shown = details.map((text) => clip(text, MAX_DETAIL));
    throw new NeedsDecision({ ask: { kind, origin, action, details: shown, digest } });
  }

  /** Adds what the daemon has allowed. */
  allow({ ask, file }: Pick<Question, "ask" | "file">): void {
    if (ask) this.approved.add(ask.digest);
    if (file) this.files.push(file);
  }
}
