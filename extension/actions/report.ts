// Says what an action has caused.

import { pdfRefusal } from "../base/failure";
import { clip } from "../base/text";
import type { Download, Effects as Meanwhile, NetworkRequest, Report, WalkParams } from "../base/wire.gen";
import { mayUse } from "../policy/controls";
import { askFor } from "../policy/permissions";
import { downloadsFrom } from "../tab/downloads";
import type { Frame } from "../tab/frame";
import { noteOnHeld } from "../tab/held";
import type { PageOperation } from "../tab/page-operation";
import { outcomeOfPopups } from "../tab/popups";
import { Effects, type Item } from "../tab/tab";
import { Action, REPORT_MS } from "./action";
import { adviceOn, asksToSignIn, isPDF, SIGN_IN } from "./browser-pages";
import { walk, withFrames } from "./read";

const COMPARE_CAP_MS = 4000;
const MAX_NEW_FRAMES = 3;
const SHORT_VIEW: WalkParams = { limit: 4000, screens: 2 };

/** Adds how the page has changed, and all else that has happened. */
export async function report(action: Action): Promise<Report> {
  const { op } = action;
  const { tab } = op;
  const { failure, moved } = tab.effects;
  const showsError = failure && !/ABORTED/.test(failure.error);
  op.deadline.extend(REPORT_MS);
  if (isBystander(action)) leaveChanges(action);
  else if (!op.rights.reaches(tab.url))
    action.note("The tab has gone to a site that the owner's rules close to this key.");
  else if (showsError)
    action.note(`The next page failed to load: ${failure.error} ${clip(failure.url, 200)}. ${adviceOn(op, failure)}`);
  else if (!mayUse(tab.id, tab.url)) action.note("The tab has gone to another site, which the person has not shared.");
  else if (moved === "document" && isPDF(op)) {
    action.report.navigation = { url: tab.url, title: "" };
    action.note(`${pdfRefusal().message} ${pdfRefusal().failure.hint}`);
  } else if (moved === "document") {
    if (asksToSignIn(op)) action.note(SIGN_IN);
    action.report.view = await walk(op, SHORT_VIEW);
    const { url, title, status } = action.report.view;
    action.report.navigation = { url, title, status };
  } else await addChanges(action);
  return takeEffects(action);
}

/** A page is told nothing of what its action caused, and must not use up what an agent in its tab has yet to hear. */
function isBystander({ op }: Action): boolean {
  return op.rights.isForPage && op.tab.lease.hasAgent;
}

function leaveChanges({ op, frame }: Action): void {
  if (op.tab.running.size === 1) frame?.tell("forgetPendingWork");
}

async function addChanges(action: Action): Promise<void> {
  const { op } = action;
  const { tab } = op;
  const acted = new Set<Frame>();
  for (let frame = action.frame; frame; frame = frame.parent) acted.add(frame);
  action.report.regions = [];
  for (const frame of tab.frames.connected()) {
    if (!op.mayEnter(frame)) continue;
    if (frame.id !== 0 && !acted.has(frame) && !frame.isDirty) continue;
    frame.isDirty = false;
    const patience = frame.id === 0 || acted.has(frame) ? COMPARE_CAP_MS : REPORT_MS / 2;
    op.deadline.extend(patience + REPORT_MS);
    const { changes, notes = [] } =
      (await op.tryAsk(
        patience,
        frame,
        "takeChanges",
        action.report.value === undefined && !action.report.fields && !action.report.scroll,
      )) ?? {};
    for (const note of notes) action.note(note);
    if (!changes && !frame.isGone && patience === COMPARE_CAP_MS)
      action.note("The page is too busy to say what changed. Take a snapshot.");
    for (const { before, after } of changes ?? []) {
      action.report.regions.push({
        before,
        after: before.some(({ role }) => role === "iframe") ? after : await withFrames(op, frame, after, SHORT_VIEW),
      });
    }
    if (frame.id === 0 && tab.effects.moved)
      action.report.navigation = await op.tryAsk(REPORT_MS / 2, frame, "whereabouts");
  }
  await addNewFrames(action);
}

/** A link or a form can lead to a new page in any frame. */
async function addNewFrames(action: Action): Promise<void> {
  const { op } = action;
  const { frames } = op.tab.effects;
  if (action.frame?.isGone && action.frame.parent) frames.set(action.frame.id, frames.get(action.frame.id) ?? "");
  if (frames.size === 0) return;
  let left = MAX_NEW_FRAMES;
  await op.acrossNavigations(async () => {
    for await (const frame of op.frames()) {
      if (!frames.has(frame.id) || left-- <= 0) continue;
      op.deadline.extend(2 * REPORT_MS);
      await op.tryAsk(REPORT_MS / 3, frame, "loaded", "domcontentloaded");
      const view = await op.tryAsk(REPORT_MS / 2, frame, "walk", SHORT_VIEW, null);
      const size = await op.tryAsk(REPORT_MS / 2, frame, "viewport");
      if (view && size && size.width * size.height > 4) action.report.regions?.push({ before: [], after: view.lines });
      else frames.delete(frame.id);
    }
  });
}

/** For a read, which shows only how things are now. */
export async function takeMeanwhile(op: PageOperation): Promise<Meanwhile | undefined> {
  const { tab } = op;
  const action = new Action(op);
  const { inForce } = tab.lease;
  if (isBystander(action)) return undefined;
  if (tab.guard.held.length === 0 && (tab.leaving || tab.effects.isEmpty)) return inForce ? { inForce } : undefined;
  const navigation = tab.effects.moved && op.mayLook ? { url: tab.url, title: "" } : undefined;
  const { frames, messages, newTabs, downloads, consoleErrors, failedRequests, notes } = await takeEffects(action);
  return { navigation, frames, messages, newTabs, downloads, consoleErrors, failedRequests, notes, inForce };
}

/** Adds all else that has happened in the tab since the last reply. */
export async function takeEffects(action: Action): Promise<Report> {
  const { tab, trusted, rights } = action.op;
  const { effects } = tab;
  if (!isBystander(action)) tab.effects = new Effects();
  for (const note of isBystander(action) ? [] : [...effects.notes, ...noteOnHeld(tab)]) action.note(note);
  if (effects.chooser)
    action.note("This opens a file chooser. Give it files with file.set (upload_file) on the same element.");
  if (!trusted && !tab.driver) {
    action.note(
      `The debugger is unavailable (${tab.lease.driverLoss}), so the input was scripted, and dialogs and requests went unseen.`,
    );
  }
  const opened = await outcomeOfPopups(effects.newTabs, effects.since, rights);
  const downloads = await downloadsOf(action, effects, opened.downloads);
  const visible = (items: Item[]): string[] =>
    items.filter(({ from }) => from.every(rights.reaches)).map(({ text, request }) => text + reasonOf(request));
  // On the owner's own sites, what an API has said of its failure saves two calls.
  const reasonOf = ({ url = "", responseBody = "" }: Partial<NetworkRequest> = {}): string =>
    rights.isTrusted(url) && /^\s*[^<\s]/.test(responseBody)
      ? ` said ${clip(responseBody.replace(/\s+/g, " ").trim(), 200)}`
      : "";
  return {
    ...action.report,
    trusted,
    inForce: tab.lease.inForce,
    downloads,
    dialog: tab.dialogFor(rights),
    newTabs: opened.tabs,
    frames: [...effects.frames.values()]
      .filter((url) => /^https?:/.test(url) && rights.reaches(url))
      .slice(0, MAX_NEW_FRAMES)
      .map((url) => ({ url, title: "" })),
    messages: visible(effects.messages),
    consoleErrors: visible(effects.consoleErrors),
    failedRequests: visible(effects.failedRequests),
  };
}

/** The downloads since the last reply, also those of popups. */
async function downloadsOf(action: Action, { downloads, since }: Effects, ofPopups: Download[]): Promise<Download[]> {
  const { op, consent, earlierDownloads } = action;
  const urlsOf = (isEarlier: boolean): string[] =>
    downloads.filter((one) => earlierDownloads.includes(one) === isEarlier).map(({ url }) => url);
  const isUnapproved = op.hasGivenInput && !consent.mayDownload;
  if (!chrome.downloads) {
    const urls = downloads.map(({ url }) => url).filter(op.rights.reaches);
    if (urls.length > 0)
      action.note(`A download began from ${clip(urls.join(" "), 300)}. download.search gives its path.`);
    // With that permission, the next one can be stopped.
    if (isUnapproved && urlsOf(false).length > 0) askFor("downloads");
    return [];
  }
  const made = [...(await downloadsFrom(urlsOf(false), since, !isUnapproved)), ...ofPopups];
  const own = isUnapproved ? await consent.vetDownloads(made) : made;
  return [...(await downloadsFrom(urlsOf(true), since, true)), ...own];
}
