// Whether a request may change something. By its method it does, unless it or its cause shows that it only reads.
// docs/security.md has the rules in words.

import type { Cause } from "../base/intent";
import type { Field, Sent } from "./payload";

const setOf = (words: string): Set<string> => new Set(words.split(" "));

const SAFE_METHODS = setOf("GET HEAD OPTIONS PROPFIND REPORT SEARCH QUERY");
/** The fields in which an API with one address names its operation. */
const OPERATION = /^(\d+\.|params\.)?(p?action|op|operation|operationName|call|cmd|command|do|task|_?method)$/i;
const DESTROYS = setOf("delete del remove destroy unsubscribe revoke");
const TOGGLES = setOf(
  "vote upvote downvote like unlike follow unfollow star unstar watch unwatch patrol approve toggle",
);
const WRITES = new Set([
  ...DESTROYS,
  ...TOGGLES,
  ...setOf(
    "add create new insert update edit save set put patch write send submit publish upload import move rename attach detach assign",
  ),
  ...setOf("cancel confirm accept subscribe invite merge deploy reset enable disable archive mutation"),
]);
const PAYS = setOf("pay payment payments charge charges checkout purchase transfer transfers");
const READS = setOf(
  "get fetch load list search msearch qsearch find query lookup filter count browse history suggest suggestions autocomplete typeahead opensearch validate available availability calculate estimate",
);
const POLLS = setOf("poll status progress notifications unread updates");
const GRAPHQL = setOf("graphql gql");
const QUERY_FIELD =
  /^(\w+\.)?(q|term|prefix|search|keywords?|filters?|facets?|offset|cursor|page_?size|per_?page|draw|sort(_?by)?|order_?by)($|[.[])/i;
const RENDERS = setOf(
  "preview render markdown markup parse parsefragment serialize serializeforcache highlight stashedit",
);
const ANALYTICS = setOf(
  "analytics telemetry collect beacon rum metrics vitals pageview envelope heartbeat keepalive ping csp",
);
const ONLY_ANALYTICS = setOf("analytics telemetry collect beacon rum vitals pageview envelope heartbeat");
const MAY_BE_ANALYTICS = setOf("event events track tracking log logs stats impression impressions");
const EVENT_FIELD = /(^|\.)(events?|event_?(name|type)|en)(\.|$)|^n$/i;
const EVENT_NAMES = setOf("click clicked view viewed pageview impression scroll pageload");
/** What an app notes of its own windows and of who is there. */
const HOUSEKEEPING = setOf("workspace workspaces layout layouts state recent settings options preferences");
const PRESENCE = setOf("presence typing");
const VIEW_FIELD = /layout|sidebar|viewport|scroll|dock/i;
const SIGN_IN_STEP = /^(SAMLRe(sponse|quest)|id_token|wresult)$/;

/** Without a cause, it is the page's own doing as it loads. isLate says that the action has returned. */
export function mayChange(sent: Sent, cause: Cause | undefined, isLate: boolean): boolean {
  const intent = cause?.intent ?? "reads";
  const commits = !isLate && (intent === "commits" || intent === "pays");
  const { named, last, all } = wordsOf(sent);
  const own = [...named, ...last];
  if (isSafe(sent))
    return changesByGet(sent, commits ? [...own, ...sent.query.flatMap(([name]) => split(name))] : [], cause);
  const graphQL = graphQLKindOf(sent);
  if (graphQL === "mutation" || sent.method === "DELETE") return true;
  if (graphQL && (!commits || hasAny(all, GRAPHQL))) return false;
  if (refreshesToken(sent, all, commits) || isAnalytics(sent, own, all, commits)) return false;
  if (sent.type === "data" && !hasAny(own, WRITES) && isHousekeeping(sent, all, !cause)) return false;
  if (sent.method !== "POST" || hasAny(named, DESTROYS)) return true;
  // A path may have the person's own words in it, so only a named operation outweighs a control that commits.
  if (hasAny(named, RENDERS) || READS.has(named[0] ?? "") || (cause?.takesInput && sent.type === "page")) return false;
  if (!READS.has(last[0] ?? "") && (hasAny(own, WRITES) || hasAny(own, PAYS))) return true;
  if (!commits && looksLikeRead(sent, own, named)) return false;
  if (isLate && !cause?.isEdit && hasAny(own, POLLS)) return false;
  if ((!cause || cause.isReload) && sent.type === "page") return !sent.fields.some(([name]) => SIGN_IN_STEP.test(name));
  return intent !== "reads";
}

function looksLikeRead({ fields, body }: Sent, own: string[], named: string[]): boolean {
  // An editor keeps others out of the page that is being written, and socket.io's heartbeat is one digit.
  const isUpkeep = named.includes("lock") || /^[23]$/.test(body ?? "");
  const lists = named.some((word) => /(list|search|^index|^tree)$/.test(word));
  return (
    hasAny(own, READS) || hasAny(own, RENDERS) || isUpkeep || lists || fields.some(([name]) => QUERY_FIELD.test(name))
  );
}

function isHousekeeping({ fields }: Sent, words: string[], isLoading: boolean): boolean {
  const isLayout = fields.some(([name]) => VIEW_FIELD.test(name) && name.includes("."));
  return hasAny(words, PRESENCE) || (hasAny(words, HOUSEKEEPING) && (isLoading || isLayout));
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
  return names.length > 0 && names.every((name) => /query$/i.test(name) || READS.has(split(name)[0] ?? ""))
    ? "query"
    : undefined;
}

function refreshesToken({ fields, address }: Sent, words: string[], commits: boolean): boolean {
  const isRefresh = ([name, value]: Field): boolean => name === "grant_type" && value === "refresh_token";
  const renews = words.includes("refresh") || words.includes("renew");
  return (
    fields.some(isRefresh) ||
    (words.at(-1) === "refresh" && !commits && !/\d/.test(address.pathname.replace(/\/v\d/, ""))) ||
    (renews && !commits && hasAny(words, setOf("token auth oauth session jwt")))
  );
}

function isAnalytics({ type, method, fields }: Sent, own: string[], all: string[], commits: boolean): boolean {
  if (method !== "POST" || type === "page" || hasAny(own, WRITES)) return false;
  if (commits ? own.length === 1 && hasAny(own, ONLY_ANALYTICS) : hasAny(all, ANALYTICS)) return true;
  const events = fields.filter(([name]) => EVENT_FIELD.test(name));
  if (
    events.some(
      ([name, value]) =>
        !/\.(?!name$|type$|event$)[a-z]/i.test(name.replace(/.*events?/i, "")) &&
        value.length < 40 &&
        hasAny(split(value), EVENT_NAMES),
    )
  )
    return true;
  return hasAny(own, MAY_BE_ANALYTICS) && (type === "beacon" || (events.length > 0 && !commits));
}
