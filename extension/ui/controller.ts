// The page on which the person chooses the sites that are watched, and sees what is recorded.

import type {
  Account,
  AccountState,
  TrafficEndpointsResult,
  TrafficEvent,
  TrafficEventsResult,
  TrafficListResult,
  TrafficWatchParams,
  WatchedSite,
} from "../base/wire.gen";
import { call, cells, element, make, reporting, setRows, setText, showLink } from "./dom";
import type { PopupRequest, PopupState } from "./messages";

const REFRESH_MS = 1000;
const LOG_LINES = 60;

/** The account whose log the person has asked for. */
let chosen: Account | undefined;

function act(command: string, params: object): void {
  reporting(call(command, params).finally(refresh));
}

function button(id: string, label: string, onclick: () => void): HTMLElement {
  return make("button", { id, type: "button", className: "plain", onclick }, label);
}

function rewatch({ site, platform, credentials, apis }: WatchedSite, change: Partial<TrafficWatchParams>): void {
  act("traffic.watch", { site, credentials, apis, preset: platform === site ? undefined : platform, ...change });
}

function accountRow(site: WatchedSite, { account, tabs, lastCredentialAt, endpointCount }: AccountState): HTMLElement {
  const place = { site: site.site, account };
  const seen = lastCredentialAt ? `Seen ${new Date(lastCredentialAt).toLocaleString()}` : "Missing: log in";
  const open = button(`open ${site.site} ${account}`, tabs.length > 0 ? "Show tab" : "Open tab", () =>
    act("traffic.open", { ...place, active: true }),
  );
  const log = button(`log ${site.site} ${account}`, "Log", () => {
    chosen = place;
    void refresh();
  });
  return make(
    "tr",
    {},
    ...cells(
      account,
      tabs.length > 0 ? "Present" : "Missing",
      site.credentials ? seen : "Not kept",
      String(endpointCount),
    ),
    make("td", {}, ...(site.watching ? [open] : []), log),
  );
}

function switches(site: WatchedSite): HTMLElement[] {
  if (!site.watching)
    return [
      button(`watch ${site.site}`, "Watch again", () => rewatch(site, {})),
      button(`forget ${site.site}`, "Delete its endpoints", () =>
        act("traffic.unwatch", { site: site.site, forget: true }),
      ),
    ];
  const onchange = (): void => rewatch(site, { credentials: !site.credentials });
  const keep = make("input", { id: `keep ${site.site}`, type: "checkbox", checked: site.credentials, onchange });
  return [
    make("label", { className: "choice" }, keep, " Keep credentials"),
    button(`stop ${site.site}`, "Stop watching", () => act("traffic.unwatch", { site: site.site })),
  ];
}

function siteSection(site: WatchedSite, isPaused: boolean): HTMLElement {
  const { apis = [], others = [], lost } = site;
  const state =
    site.watching && !isPaused
      ? make("p", { className: "recording" }, "● Recording")
      : make("p", { className: "quiet" }, "Not recording");
  const heads = ["Account", "Tab", "Credentials", "Endpoints"].map((name) => make("th", {}, name));
  const add = (origin: string): HTMLElement =>
    button(`add ${site.site} ${origin}`, origin, () => rewatch(site, { apis: [...apis, origin] }));
  return make(
    "section",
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
    method,
    origin.replace(place.site, "") + path,
    via.join(", "),
    String(calls),
  ]);
  setRows("endpoints", rows, () => rows.map((row) => make("tr", {}, ...cells(...row))));
  const lines = events.reverse().map((event) => [new Date(event.ts).toLocaleTimeString(), ...describe(event)]);
  setRows("log", lines, () => lines.map((line) => make("tr", {}, ...cells(...line))));
}

async function show(state: PopupState): Promise<void> {
  showLink(state);
  element("start").disabled = !state.connected;
  if (!state.connected) {
    const waiting =
      state.watched.length > 0 ? [`Still recording ${state.watched.join(", ")}. To stop, pause in the popup.`] : [];
    element("recent").hidden = true;
    return setRows("sites", waiting, () => waiting.map((text) => make("p", { className: "recording" }, text)));
  }
  const sites = (await call<TrafficListResult>("traffic.list")).sites.filter(({ browser }) => browser === state.detail);
  element("nothing").hidden = sites.length > 0;
  setRows("sites", [sites, state.paused], () => sites.map((site) => siteSection(site, state.paused)));
  const places = sites.flatMap(({ site, accounts }) => accounts.map(({ account }) => ({ site, account })));
  const place = places.find(({ site, account }) => site === chosen?.site && account === chosen.account) ?? places[0];
  if (place) await showRecent(place);
  element("recent").hidden = !place;
}

// A link that drops meanwhile shows in the next round.
async function refresh(type: "status" | "connect" = "status"): Promise<void> {
  await show(await chrome.runtime.sendMessage<PopupRequest, PopupState>({ type })).catch(() => undefined);
}

element("watch").addEventListener("submit", (event) => {
  event.preventDefault();
  const params = { site: element("site").value, credentials: element("credentials").checked };
  const watching = call<WatchedSite>("traffic.watch", params).then(({ site }) => {
    element<HTMLFormElement>("watch").reset();
    chosen = { site, account: "default" };
    return call("traffic.open", { site });
  });
  reporting(watching.finally(refresh));
});
setInterval(() => document.hidden || void refresh(), REFRESH_MS);
void refresh("connect");
