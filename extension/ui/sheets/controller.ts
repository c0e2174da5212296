// The page on which the person chooses the sites that are watched, and sees what is recorded.

import "./sheet";
import type {
  Account,
  AccountState,
  TrafficEndpointsResult,
  TrafficEvent,
  TrafficEventsResult,
  TrafficListResult,
  TrafficWatchParams,
  WatchedSite,
} from "../../base/wire.gen";
import { currentState, onState } from "../shared/connection";
import { call, undoable } from "../shared/daemon";
import { button, cells, element, make, once, onSubmit, setText } from "../shared/dom";
import { List } from "../shared/list";

const LOG_LINES = 60;

type Site = WatchedSite & { isPaused: boolean };

/** The account whose log the person has asked for. */
let chosen: Account | undefined;

const sites: List<Site> = new List("sites", {
  empty: "No site is watched.",
  keyOf: ({ site, watching }) => `${watching} ${site}`,
  row: siteSection,
  fetch: fetchSites,
});
const asRow = {
  keyOf: (texts: string[]) => texts.join(),
  row: (texts: string[]) => make("tr", {}, ...cells(...texts.slice(1))),
};
const endpointRows = new List("endpoints", { ...asRow, empty: "None yet." });
const logRows = new List("log", { ...asRow, empty: "Nothing has been recorded yet." });

function act(command: string, params: object): Promise<unknown> {
  return call(command, params).finally(() => sites.load());
}

function rewatch({ site }: WatchedSite, change: Partial<TrafficWatchParams>): Promise<unknown> {
  return act("traffic.watch", { site, ...change });
}

function accountRow(site: Site, { account, tabs, lastCredentialAt, endpointCount }: AccountState): HTMLElement {
  const place = { site: site.site, account };
  const seen = lastCredentialAt ? `Seen ${new Date(lastCredentialAt).toLocaleString()}` : "Missing: log in";
  const open = button(
    tabs.length > 0 ? "Show tab" : "Open tab",
    () => act("traffic.open", { ...place, active: true }),
    {
      id: `open ${site.site} ${account}`,
    },
  );
  const choose = (): Promise<void> => {
    chosen = place;
    return sites.load();
  };
  const log = button("Log", choose, { id: `log ${site.site} ${account}` });
  return make(
    "tr",
    {},
    ...cells(
      account,
      tabs.length > 0 ? "Present" : "Missing",
      site.credentials ? seen : "Not kept",
      String(endpointCount),
    ),
    make("td", {}, ...(site.watching && !site.isPaused ? [open] : []), log),
  );
}

function switches(site: Site): HTMLElement[] {
  const remover = (verb: string, done: string, forget: boolean): HTMLElement =>
    sites.remover(site, {
      verb,
      done,
      what: site.site,
      remove: () => undoable("traffic.unwatch", { site: site.site, forget }),
    });
  if (!site.watching)
    return [
      button("Watch again", () => rewatch(site, {}), { id: `watch ${site.site}` }),
      remover("Delete its endpoints", "Endpoints deleted", true),
    ];
  const keep = make("input", { id: `keep ${site.site}`, type: "checkbox", checked: site.credentials });
  keep.onchange = () => once(keep, () => rewatch(site, { credentials: keep.checked }));
  return [
    make("label", { className: "choice" }, keep, " Keep credentials"),
    remover("Stop watching", "No longer watched", false),
  ];
}

function siteSection(site: Site): HTMLElement {
  const { apis = [], others = [], lost } = site;
  const state =
    site.watching && !site.isPaused
      ? make("p", { className: "recording" }, "● Recording")
      : make("p", { className: "quiet" }, "Not recording");
  const heads = ["Account", "Tab", "Credentials", "Endpoints"].map((name) => make("th", {}, name));
  const add = (origin: string): HTMLElement =>
    button(origin, () => rewatch(site, { apis: [...apis, origin] }), { id: `add ${site.site} ${origin}` });
  return make(
    "li",
    {},
    make("div", { className: "title" }, make("h2", {}, site.site), state, ...switches(site)),
    make(
      "table",
      {},
      make("tr", {}, ...heads, make("td", {})),
      ...site.accounts.map((account) => accountRow(site, account)),
    ),
    make("p", { className: "quiet" }, apis.length > 0 ? `Its calls to ${apis.join(", ")} are recorded too.` : ""),
    make(
      "p",
      { className: "quiet others", hidden: others.length === 0 },
      "Record its calls to another origin too:",
      ...others.map(add),
    ),
    make("p", { className: "failed" }, lost ? `${lost} reports were dropped at a limit.` : ""),
  );
}

function describe(event: TrafficEvent): [what: string, details: string] {
  const { method, url = "", status = "", error = "", cut } = event;
  const flaws = `${error} ${cut ? `(cut: ${cut})` : ""}`;
  const request = `${method} ${url.replace(event.site, "")}`;
  switch (event.type) {
    case "hello":
      return ["Connected", event.clientId ?? ""];
    case "status":
      return [
        "Status",
        `${event.wsConnected ? "Link up" : "Link down"}, ${event.tabId ? `tab ${event.tabId}` : "no tab"}`,
      ];
    case "endpoint_discovered":
      return ["New endpoint", request];
    case "credential_snapshot":
      return ["Credentials", Object.keys(event.headers ?? {}).join(", ") || "none"];
    case "network_event":
      return ["Request", `${request} → ${status} ${flaws}`];
    default:
      if (!event.done) return ["First chunk", event.data ?? ""];
      return [
        "Stream ended",
        `${event.reason}, after ${event.chunks} chunks. ${flaws} ${event.last ? `Last chunk: ${event.last}` : ""}`,
      ];
  }
}

async function showRecent(place: Account): Promise<void> {
  const [{ endpoints }, { events }] = await Promise.all([
    call<TrafficEndpointsResult>("traffic.endpoints", place),
    call<TrafficEventsResult>("traffic.events", { ...place, brief: true, limit: LOG_LINES }),
  ]);
  setText("shown", `Recent traffic of ${place.site}${place.account === "default" ? "" : ` in ${place.account}`}`);
  setText("endpoint-count", `Endpoints (${endpoints.length})`);
  const rows = endpoints.map(({ method, origin, path, via, calls }) => [
    origin,
    method,
    origin.replace(place.site, "") + path,
    via.join(", "),
    String(calls),
  ]);
  endpointRows.show(rows);
  logRows.show(
    events.map((event, at) => [String(at), new Date(event.ts).toLocaleTimeString(), ...describe(event)]).reverse(),
  );
}

async function fetchSites(): Promise<Site[]> {
  const { detail, paused = false } = currentState() ?? {};
  const own = (await call<TrafficListResult>("traffic.list")).sites.filter(({ browser }) => browser === detail);
  const places = own.flatMap(({ site, accounts }) => accounts.map(({ account }) => ({ site, account })));
  const place = places.find(({ site, account }) => site === chosen?.site && account === chosen.account) ?? places[0];
  // A site that has just been deleted has no log.
  element("recent").hidden = !place || (await showRecent(place).catch(() => true)) === true;
  return own.map((site) => ({ ...site, isPaused: paused }));
}

onSubmit("watch", async (form) => {
  // An unticked box does not take away the credentials of a site that is watched already.
  const params = { site: element("site").value, credentials: element("credentials").checked || undefined };
  const { site } = await call<WatchedSite>("traffic.watch", params);
  form.reset();
  chosen = { site, account: "default" };
  await (currentState()?.paused ? sites.load() : act("traffic.open", { site }));
});
onState((state) => {
  const { connected, paused, watched } = state;
  sites.follow(state);
  element("begin").disabled = !connected;
  element("recent").hidden ||= !connected;
  const goesOn = !connected && !paused && watched.length > 0;
  setText("offline", goesOn ? `Still recording ${watched.join(", ")}. To stop, pause in the popup.` : "");
});
