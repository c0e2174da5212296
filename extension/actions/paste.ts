// Pasting: by the browser's own command, by the system's keys, or by script where neither works.

import { platform } from "#platform";
import { refusal } from "../base/failure";
import type { Clipboard, Navigation, PasteParams } from "../base/wire.gen";
import type { Pasted } from "../page/widgets/paste";
import type { Job } from "../tab/operation";
import type { Tab } from "../tab/tab";
import { browserTab } from "../tab/tabs";
import { focusWindow } from "../tab/windows";
import { Action } from "./action";
import { locate, locateFocus, type Spot, targetOf } from "./locate";
import { click, LEFT_CLICK } from "./pointer";

const EVENT_MS = 1000;
const SYSTEM_EVENT_MS = 3000;
let lastPaste: Promise<unknown> = Promise.resolve();
const readied = new WeakMap<Tab, Spot>();

/** Only a trusted site may be given what the person has copied. */
async function focusForPaste(action: Action, params: PasteParams): Promise<Spot> {
  const spot = await focusTarget(action, params);
  if (params.content || action.job.rights.isTrusted(spot.frame.site)) return spot;
  throw refusal("not_found", "This session has written nothing to the clipboard.", "Call clipboard.write first.");
}

async function focusTarget(action: Action, { target }: PasteParams): Promise<Spot> {
  const { job } = action;
  if (!target) return locateFocus(job);
  const spot = await locate(job, target, "edit");
  if (target.x === undefined && !spot.isFrame && (await job.ask(spot.frame, "focus", "end"))) return spot;
  // A zone that listens for pastes may take no focus, or pass it on.
  await click(action, { target: target.x === undefined ? targetOf(spot.ref) : target, ...LEFT_CLICK });
  return locateFocus(job);
}

/** There is one clipboard, and so one paste at a time. */
export function paste(action: Action, params: PasteParams): Promise<void> {
  const earlier = lastPaste;
  const done = action.job.deadline.race(() => earlier).then(() => pasteNow(action, params));
  lastPaste = Promise.allSettled([earlier, done]);
  return done;
}

async function pasteNow(action: Action, params: PasteParams): Promise<void> {
  const { job } = action;
  const { content = null } = params;
  const spot = await focusForPaste(action, params);
  const { frame } = spot;
  // An earlier image would pass for this one.
  const isSafe = !content?.png || job.rights.isTrusted(frame.site);
  const isWritten = Boolean(content?.png && (await job.ask(frame, "writeClipboard", content)));
  if (!isSafe && !isWritten) await action.begin(frame);
  let outcome = isSafe || isWritten ? await pasteForReal(action, spot, content) : undefined;
  // A headless browser has a clipboard of its own, and the person may have copied something since.
  if (outcome === "other content" && content && (await job.ask(frame, "writeClipboard", content)))
    outcome = await pasteForReal(action, spot, content);
  if (outcome === "pasted") return;
  job.trusted = false;
  if (!content || !(await job.ask(frame, "syntheticPaste", content)))
    throw refusal("not_actionable", `${spot.mention} did not take the paste.`, "Name an editor or a text field.");
}

async function pasteForReal(action: Action, { frame }: Spot, content: Clipboard | null): Promise<Pasted> {
  const { job } = action;
  await job.ask(frame, "watchPaste", content);
  await action.begin(frame);
  job.tab.keep();
  const keys = [{ key: "v", code: "KeyV", keyCode: 86, modifiers: navigator.platform.startsWith("Mac") ? 4 : 2 }];
  if (!(await job.useHands(frame, (hands) => hands.keys(keys)))) await job.ask(frame, "commandPaste");
  // A paste that sends the page away has arrived.
  return (await job.tryAsk(2 * EVENT_MS, frame, "pasteOutcome", EVENT_MS)) ?? "pasted";
}

/** Brings the target to the front for the system's keys. Returns the title that its window should have. */
export async function readyPaste(job: Job, params: PasteParams): Promise<Navigation> {
  await chrome.tabs.update(job.tab.id, { active: true });
  const { windowId } = await browserTab(job.tab.id);
  const { focused } = await job.deadline.race(() => focusWindow({ windowId }, job.rights));
  const spot = await focusForPaste(new Action(job), params);
  const { active, title = "", url = "" } = await browserTab(job.tab.id);
  if (!focused || !active)
    throw refusal(
      "not_actionable",
      "The tab did not come to the front, so no key was pressed.",
      "Paste without native.",
    );
  await job.ask(spot.frame, "watchPaste", params.content ?? null);
  readied.set(job.tab, spot);
  // A window without a title of its page's shows only the browser's name.
  const own = await job.ask(await job.top(), "whereabouts");
  return { url, title: own.title ? title : platform.product().replace(/ \d+$/, "") };
}

export async function awaitPaste(action: Action): Promise<void> {
  const { job } = action;
  const spot = readied.get(job.tab);
  if (!spot)
    throw refusal(
      "not_actionable",
      "The extension restarted during the paste.",
      "Take a snapshot to see what arrived.",
    );
  await action.begin(spot.frame);
  const outcome = await job.tryAsk(2 * SYSTEM_EVENT_MS, spot.frame, "pasteOutcome", SYSTEM_EVENT_MS);
  if (outcome === "other content")
    throw refusal(
      "not_actionable",
      "The clipboard held something else, so the paste was stopped.",
      "Paste without native.",
    );
  if (outcome === "no event")
    throw refusal(
      "not_actionable",
      "The keys were pressed, but the page got no paste.",
      "The address bar may have the keyboard. Paste without native.",
    );
}
