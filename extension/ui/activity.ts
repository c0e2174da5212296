// The page that lists what agents have done, and what they may do unasked.

import type { Activity, ActivityListParams, ActivityListResult, Grant, GrantsResult } from "../base/wire.gen";
import { call, cells, element, make, reporting } from "./dom";

const PAGE_SIZE = 200;
const EXPORT_PAGE_SIZE = 10_000;

let shown: ActivityListParams = {};

function filters(): ActivityListParams {
  return Object.fromEntries(new FormData(element<HTMLFormElement>("filters")));
}

function when(time: string): string {
  return new Date(time).toLocaleString();
}

function callRow({ time, key, session, command, site, outcome, note = "" }: Activity): HTMLElement {
  const result = make("td", { className: outcome === "ok" ? "" : "failed" }, outcome);
  return make("tr", {}, ...cells(when(time), key || "(no key)", session, command, site), result, ...cells(note));
}

async function showCalls(params: ActivityListParams): Promise<void> {
  const { calls, cursor } = await call<ActivityListResult>("activity.list", { ...params, limit: PAGE_SIZE });
  const rows = calls.reverse().map(callRow);
  if (params.cursor) element("calls").append(...rows);
  else element("calls").replaceChildren(...rows);
  element("no-calls").hidden = element("calls").hasChildNodes();
  element("older").hidden = !cursor;
  shown = { ...params, cursor };
}

async function exportCalls(format: "csv" | "jsonl"): Promise<void> {
  const parts: string[] = [];
  const params = { ...filters(), format, limit: EXPORT_PAGE_SIZE };
  do {
    const { text = "", cursor } = await call<ActivityListResult>("activity.list", params);
    parts.unshift(text);
    params.cursor = cursor;
  } while (params.cursor);
  const href = URL.createObjectURL(new Blob(parts));
  make("a", { href, download: `tabwire-activity.${format}` }).click();
}

function grantRow({ origin, key, scopes, created }: Grant): HTMLElement {
  const onclick = (): void => reporting(call("grant.revoke", { origin, key, scopes }).then(showGrants));
  const revoke = make("button", { className: "plain", ariaLabel: `Revoke ${origin} for ${key}`, onclick }, "Revoke");
  const texts = [
    origin === "*" ? "Every site" : origin,
    key === "*" ? "Every key" : key,
    scopes.join(", "),
    when(created),
  ];
  return make("tr", {}, ...cells(...texts), make("td", {}, revoke));
}

async function showGrants(): Promise<void> {
  const { grants } = await call<GrantsResult>("grant.list");
  element("grants").replaceChildren(...grants.map(grantRow));
  element("grant-table").hidden = grants.length === 0;
  element("no-grants").hidden = grants.length > 0;
}

function refresh(): void {
  reporting(Promise.all([showGrants(), showCalls(filters())]));
}

element("filters").addEventListener("submit", (event) => {
  event.preventDefault();
  refresh();
});
element("filters").addEventListener("change", refresh);
element("older").addEventListener("click", () => reporting(showCalls(shown)));
for (const format of ["csv", "jsonl"] as const)
  element(format).addEventListener("click", () => reporting(exportCalls(format)));
document.addEventListener("visibilitychange", () => document.hidden || refresh());
refresh();
