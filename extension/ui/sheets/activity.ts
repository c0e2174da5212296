// The page that lists what agents have done, as they do it.

import "./sheet";
import type { Activity, ActivityListParams, ActivityListResult, PermissionListResult } from "../../base/wire.gen";
import { PANEL_KEY } from "../messages";
import { onState } from "../shared/connection";
import { call } from "../shared/daemon";
import { cells, element, make, onPress, onSubmit, reporting } from "../shared/dom";
import { List } from "../shared/list";

const PAGE_SIZE = 200;
const EXPORT_PAGE_SIZE = 10_000;
const OUTCOMES: Record<string, string> = { ok: "done", started: "not ended", confirmation_pending: "asked you" };

const form = element<HTMLFormElement>("filters");
const keys = element<HTMLSelectElement>("keys");
/** The calls that pass the filters, newest first, and where the older ones begin. */
let shown: { filters: string; calls: Activity[]; cursor?: string } = { filters: "", calls: [] };

function filters(): ActivityListParams {
  return Object.fromEntries(new FormData(form));
}

function offerKeys(names: string[]): void {
  for (const name of names)
    if (![...keys.options].some(({ value }) => value === name))
      keys.append(make("option", { value: name }, name || "Any"));
}

function callRow({ time, key, session, command, site, outcome, note = "" }: Activity): HTMLElement {
  const result = make(
    "td",
    { className: outcome in OUTCOMES ? "" : "failed" },
    OUTCOMES[outcome] ?? outcome.replaceAll("_", " "),
  );
  const when = new Date(time).toLocaleString(undefined, { dateStyle: "short", timeStyle: "medium" });
  return make("tr", {}, ...cells(when, key || "(no key)", session, command, site), result, ...cells(note));
}

async function fetchNewest(): Promise<Activity[]> {
  const asked = JSON.stringify(filters());
  const { calls, cursor } = await call<ActivityListResult>("activity.list", { ...filters(), limit: PAGE_SIZE });
  if (asked !== JSON.stringify(filters())) return shown.calls;
  // The older calls that the person has asked for stay, as long as the new ones join up with them.
  const joint =
    asked === shown.filters && shown.calls.length > PAGE_SIZE
      ? shown.calls.findIndex(({ id }) => id === calls[0]?.id)
      : -1;
  const older = joint < 0 ? [] : shown.calls.slice(joint + 1);
  shown = { filters: asked, calls: [...calls.reverse(), ...older], cursor: joint < 0 ? cursor : shown.cursor };
  offerKeys(calls.map(({ key }) => key));
  element("older").hidden = !shown.cursor;
  return shown.calls;
}

const list = new List<Activity>("calls", {
  empty: () => (Object.values(filters()).some(Boolean) ? "No call matches." : "No agent has made a call yet."),
  keyOf: ({ id }) => id,
  row: callRow,
  fetch: fetchNewest,
});

async function showOlder(): Promise<void> {
  const from = shown;
  const { calls, cursor } = await call<ActivityListResult>("activity.list", {
    ...filters(),
    cursor: from.cursor,
    limit: PAGE_SIZE,
  });
  if (from.cursor === shown.cursor && from.filters === shown.filters)
    shown = { ...shown, calls: [...shown.calls, ...calls.reverse()], cursor };
  await list.load();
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

// The filters outlast a reload and the tab, for as long as the browser runs.
const restored = chrome.storage.session.get<{ filters?: Record<string, string> }>("filters").then((stored) => {
  offerKeys(["", "local", PANEL_KEY, "owner", stored.filters?.key ?? ""]);
  for (const [name, value] of Object.entries(stored.filters ?? {}))
    (form.elements.namedItem(name) as HTMLInputElement).value = value;
});

async function offerMadeKeys(): Promise<void> {
  const { permissions } = await call<PermissionListResult>("permission.list");
  offerKeys(permissions.flatMap(({ kind, key = "" }) => (kind === "key" ? key : [])));
}

form.oninput = () => {
  void chrome.storage.session.set({ filters: filters() });
  void list.load();
};
onSubmit("filters", () => list.load());
onPress(element("older"), showOlder);
for (const format of ["csv", "jsonl"] as const) onPress(element(format), () => exportCalls(format));
onState(async (state, hasJoined) => {
  await restored;
  list.follow(state);
  element("older").hidden ||= !state.connected;
  if (hasJoined) void reporting(offerMadeKeys());
});
