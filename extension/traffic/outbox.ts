// Reports wait here until the daemon says that it has them.

import { Signal } from "../base/time";
import type { TrafficBatch, TrafficCursor, TrafficReport } from "../base/wire.gen";
import { DEFAULT_ACCOUNT, onWatches, watchAt, watchesLoaded } from "./watches";

/** For each site. Sizes are in characters. */
const MAX_REPORTS = 20_000;
const MAX_SIZE = 32 << 20;
const BATCH_SIZE = 2 << 20;
const COUNT_MS = 1000;

export type News = Omit<TrafficReport, "site" | "account" | "time">;

export interface Place {
  site: string;
  account: string;
}

interface Load {
  reports: number;
  size: number;
  lost: number;
}

const run = crypto.randomUUID();
const arrival = new Signal();
const loads = new Map<string, Load>();
const waiting: { report: TrafficReport; size: number }[] = [];
/** How many reports came before those that wait. */
let delivered = 0;
let isCounting = false;

function loadOf(site: string): Load {
  const load = loads.get(site) ?? { reports: 0, size: 0, lost: 0 };
  loads.set(site, load);
  return load;
}

export function post(place: Place, news: News): void {
  const load = loadOf(place.site);
  const size = JSON.stringify(news).length;
  if (load.reports >= MAX_REPORTS || load.size + size > MAX_SIZE) load.lost++;
  else {
    admitLoss(place.site);
    push({ site: place.site, account: place.account, time: Date.now(), ...news }, size);
  }
  countSoon();
}

export function countLoss(site: string, reports: number): void {
  loadOf(site).lost += reports;
  if (waiting.length === 0) admitLoss(site);
}

function push(report: TrafficReport, size: number): void {
  const load = loadOf(report.site);
  load.reports++;
  load.size += size;
  waiting.push({ report, size });
  arrival.notify();
}

function admitLoss(site: string): void {
  const { lost } = loadOf(site);
  loadOf(site).lost = 0;
  if (lost > 0) push({ site, account: DEFAULT_ACCOUNT, time: Date.now(), lost }, 0);
}

/** Waits so long for a report, if there is none. */
export async function read(cursor: TrafficCursor, patience: number): Promise<TrafficBatch> {
  for (const { report, size } of waiting.splice(0, cursor.run === run ? Math.max(cursor.after - delivered, 0) : 0)) {
    const load = loadOf(report.site);
    load.reports--;
    load.size -= size;
    delivered++;
    countSoon();
  }
  for (const site of loads.keys()) admitLoss(site);
  if (patience > 0) await arrival.until(() => waiting.length > 0, patience);
  const reports: TrafficReport[] = [];
  let room = BATCH_SIZE;
  for (const { report, size } of waiting) {
    if (room < 0) break;
    reports.push(report);
    room -= size;
  }
  return { run, after: delivered, reports, last: delivered + waiting.length };
}

/** The reports end with the background, and so a count of them is kept where it outlasts that. */
function countSoon(): void {
  if (isCounting) return;
  isCounting = true;
  setTimeout(() => {
    isCounting = false;
    const undelivered = Object.fromEntries([...loads].map(([site, { reports, lost }]) => [site, reports + lost]));
    void chrome.storage.session.set({ undelivered });
  }, COUNT_MS);
}

void Promise.all([
  chrome.storage.session.get<{ undelivered?: Record<string, number> }>("undelivered"),
  watchesLoaded,
]).then(([{ undelivered = {} }]) => {
  for (const [site, reports] of Object.entries(undelivered)) countLoss(site, reports);
});

// A report keeps its place, since the daemon counts them.
onWatches(() => {
  for (const entry of waiting) {
    const { site, account, time, login } = entry.report;
    const watch = watchAt(site);
    if (!watch || (login && !watch.credentials)) entry.report = { site, account, time };
  }
});
