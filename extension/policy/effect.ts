// Whether a request may change something. By its method it does, unless it or its cause shows that it only reads.
// docs/security.md has the rules in words.

import type { Cause } from "../base/intent";
import type { Field, Sent } from "./payload";

const setOf = (words: string): Set<string> => new Set(words.split(" "));

const SAFE_METHODS = setOf("GET HEAD OPTIONS PROPFIND REPORT SEARCH QUERY");
/** The fields in which an API with one address names its operation. */
const OPERATION = /^(\d+\.)?(p?action|op|operation|operationName|call|cmd|command|do|task|_?method)$/i;
const DESTROYS = setOf("delete del remove destroy unsubscribe revoke");
const TOGGLES = setOf("vote upvote downvote like unlike follow unfollow star unstar approve toggle");
const WRITES = new Set([
  ...DESTROYS,
  ...TOGGLES,
  ...setOf("add create new insert update edit save set put patch write send submit publish upload import move rename"),
  ...setOf("cancel confirm accept subscribe invite merge deploy reset enable disable archive mutation"),
]);
const PAYS = setOf("pay payment payments charge charges checkout purchase transfer transfers");
const READS = setOf(
  "get fetch load list search qsearch find query lookup filter count suggest suggestions autocomplete complete typeahead opensearch validate poll",
);
const RENDERS = setOf(
  "preview render markdown markup parse parsefragment serialize serializeforcache highlight stashedit",
);
const ANALYTICS = setOf(
  "analytics telemetry collect beacon rum metrics vitals pageview envelope heartbeat keepalive ping csp",
);
const MAY_BE_ANALYTICS = setOf("event events track tracking log logs stats impression impressions");
const EVENT_FIELD = /(^|\.)(events?|event_?(name|type)|en)(\.|$)/i;
const EVENT_NAME = /^[\w$ .:-]*(click|view|impression|scroll|pageload|visit)/i;
/** What an app notes of its own windows and of who is there. */
const HOUSEKEEPING = setOf(
  "workspace workspaces layout layouts state presence typing seen viewed recent settings options preferences",
);
const VIEW_FIELD = /layout|sidebar|viewport|scroll|dock/i;
const SIGN_IN_STEP = /^(SAMLRe(sponse|quest)|id_token|wresult)$/;

/** Without a cause, it is the page's own doing as it loads. */
export function mayChange(sent: Sent, cause: Cause | undefined): boolean {
  const intent = cause?.intent ?? "reads";
  const commits = intent === "commits" || intent === "pays";
  const { named, last, all } = wordsOf(sent);
  const own = [...named, ...last];
  if (isSafe(sent)) return changesByGet(sent, commits ? own : [], cause);
  const graphQL = graphQLKindOf(sent);
  if (graphQL) return graphQL === "mutation";
  if (sent.method === "DELETE") return true;
  if (refreshesToken(sent, all) || isAnalytics(sent, own, all, commits)) return false;
  if (
    hasAny(all, HOUSEKEEPING) &&
    (intent === "reads" || sent.fields.some(([name]) => VIEW_FIELD.test(name) && name.includes(".")))
  ) {
    if (sent.type === "data" && !hasAny(own, WRITES) && (!commits || hasAny(all, setOf("workspaces layout"))))
      return false;
  }
  if (sent.method !== "POST") return true;
  if (hasAny(own, RENDERS) || READS.has(named[0] ?? "")) return hasAny(named, DESTROYS);
  if (!READS.has(last[0] ?? "") && (hasAny(own, WRITES) || hasAny(own, PAYS))) return true;
  if (hasAny(own, READS) && !commits && !own.includes("complete")) return false;
  // An editor keeps others out of the page that is being written.
  if (named.includes("lock") && !commits) return false;
  if ((!cause || cause.isReload) && sent.type === "page") return !sent.fields.some(([name]) => SIGN_IN_STEP.test(name));
  return intent !== "reads";
}

export function isSafe({ method, query }: Sent): boolean {
  return SAFE_METHODS.has(method) && !query.some(([name, value]) => name === "_method" && !/^get$/i.test(value));
}

export function pays(sent: Sent): boolean {
  const { named, last } = wordsOf(sent);
  return hasAny([...named, ...last], PAYS);
}

function changesByGet({ type, address }: Sent, words: string[], cause: Cause | undefined): boolean {
  if (address.origin + address.pathname === cause?.sendsTo) return true;
  const namesAThing = address.search !== "" || /\/\d+(\/|$)/.test(address.pathname);
  return namesAThing && (hasAny(words, DESTROYS) || (type === "data" && hasAny(words, TOGGLES)));
}

/** The words of the operation that its fields name, of the last part of its path that is no id, and of all its address. */
function wordsOf({ address, query, fields }: Sent): { named: string[]; last: string[]; all: string[] } {
  const named = [...query, ...fields]
    .filter(([name, value]) => OPERATION.test(name) && value.length < 80)
    .flatMap(([, value]) => split(value));
  // A form's button may name it, as in do[preview].
  for (const [name] of fields) named.push(...split(/^(?:do|action|op)\[(\w+)\]$/.exec(name)?.[1] ?? ""));
  const parts = address.pathname.replace(/\.\w{2,4}$/, "").split("/");
  const last = split(parts.findLast((part) => /\p{L}/u.test(part) && !/\d{3}/.test(part)) ?? "");
  return { named, last, all: [...named, ...split(address.hostname), ...parts.flatMap(split)] };
}

function split(text: string): string[] {
  return (
    text
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

function hasAny(words: string[], known: Set<string>): boolean {
  return words.some((word) => known.has(word));
}

function graphQLKindOf({ fields }: Sent): "query" | "mutation" | undefined {
  const valuesOf = (name: RegExp): string[] => fields.filter(([key]) => name.test(key)).map(([, value]) => value);
  const documents = valuesOf(/^(\d+\.)?(query)?$/).filter((text) =>
    /^\s*(#.*\s*)*((query|mutation|subscription|fragment)\b[^{]*)?\{\s*[\w.]/.test(text.slice(0, 2000)),
  );
  if (documents.length > 0)
    return documents.some((text) => /(^|[}\s])mutation\b[^{:]*[({]/.test(text)) ? "mutation" : "query";
  // A stored query is known only by its name.
  const names = valuesOf(/^(\d+\.)?(operationName|fb_api_req_friendly_name)$/);
  if (names.some((name) => /mutation$/i.test(name))) return "mutation";
  return names.length > 0 && names.every((name) => /query$/i.test(name)) ? "query" : undefined;
}

function refreshesToken({ fields }: Sent, words: string[]): boolean {
  const isRefresh = ([name, value]: Field): boolean => name === "grant_type" && value === "refresh_token";
  const renews = words.includes("refresh") || words.includes("renew");
  return (
    fields.some(isRefresh) ||
    words.at(-1) === "refresh" ||
    (renews && hasAny(words, setOf("token auth oauth session jwt")))
  );
}

function isAnalytics({ type, method, fields }: Sent, own: string[], all: string[], commits: boolean): boolean {
  if (method !== "POST" || type === "page" || hasAny(own, WRITES)) return false;
  if (hasAny(commits ? own : all, ANALYTICS)) return true;
  const events = fields.filter(([name]) => EVENT_FIELD.test(name));
  if (
    events.some(
      ([name, value]) =>
        !/\.(?!name$|type$|event$)[a-z]/i.test(name.replace(/.*events?/i, "")) && EVENT_NAME.test(value),
    )
  )
    return true;
  return (
    hasAny(own, MAY_BE_ANALYTICS) &&
    (type === "beacon" || (events.length > 0 && !commits) || (own.includes("track") && !commits))
  );
}
