// Keeps the window in which the person answers requests in step with the daemon's queue.

import { Mutex } from "../base/time";
import type { Approval, ApprovalListResult } from "../base/wire.gen";
import type { Link } from "../link/link";
import { showWaiting } from "../policy/controls";
import { PANEL_KEY, PANEL_PORT, type Waiting } from "../ui/messages";

const PAGE = "requests.html";

/** A failure is passed over: a link that has dropped is heard of again when it is back. */
const turns = new Mutex();
let isQueued = false;

export function refreshPrompts(link: Link, browser: string): void {
  if (isQueued) return;
  isQueued = true;
  void turns.run(async () => {
    isQueued = false;
    const { approvals } = await link.call<ApprovalListResult>("approval.list");
    await show(approvals.filter((approval) => (approval.browser ?? browser) === browser));
  });
}

export function clearPrompts(): void {
  void turns.run(() => show([]));
}

export function reopenPrompts(): void {
  void turns.run(() => openWindow(true));
}

export async function waitingApprovals(): Promise<Approval[]> {
  return (await chrome.storage.session.get<Partial<Waiting>>("approvals")).approvals ?? [];
}

async function show(approvals: Approval[]): Promise<void> {
  const before = await waitingApprovals();
  if (before.length + approvals.length === 0) return;
  await chrome.storage.session.set({ approvals });
  showWaiting(approvals.length);
  const windowId = await findWindow();
  if (approvals.length === 0 && windowId) await chrome.windows.remove(windowId);
  // A window that the person has closed stays so until there is something new.
  const news = approvals.filter(({ id }) => !before.some((known) => known.id === id));
  if (news.some(({ key }) => key !== PANEL_KEY) || (news.length > 0 && panels.size === 0)) await openWindow(false);
}

/** Those that are in sight, and show their agent's requests themselves. */
const panels = new Set<chrome.runtime.Port>();

chrome.runtime.onConnect.addListener((port) => {
  if (port.name !== PANEL_PORT || !port.sender?.url?.startsWith(chrome.runtime.getURL(""))) return;
  panels.add(port);
  port.onDisconnect.addListener(() => {
    panels.delete(port);
    void turns.run(async () => {
      if (panels.size === 0 && (await waitingApprovals()).some(({ key }) => key === PANEL_KEY)) await openWindow(false);
    });
  });
});

async function findWindow(): Promise<number | undefined> {
  const { promptWindow } = await chrome.storage.session.get<{ promptWindow?: number }>("promptWindow");
  return promptWindow && (await chrome.windows.get(promptWindow).catch(() => undefined))?.id;
}

/** A new window takes the focus, or it would open out of sight. An open one does so only when the person asks. */
async function openWindow(focused: boolean): Promise<void> {
  const open = await findWindow();
  if (open) return void (await chrome.windows.update(open, focused ? { focused } : { drawAttention: true }));
  const opened = await chrome.windows.create({
    url: chrome.runtime.getURL(PAGE),
    type: "popup",
    width: 460,
    height: 480,
  });
  await chrome.storage.session.set({ promptWindow: opened?.id });
}
