// The one owner of all that agents have set up in a tab, between their operations too.

import { platform } from "#platform";
import { type Refusal, refusal } from "../base/failure";
import { Mutex, within } from "../base/time";
import type { Request, ViewportSetParams } from "../base/wire.gen";
import { type Driver, DriverLost } from "../platform/platform";
import { remember } from "../policy/memory";
import type { Deadline } from "./deadline";
import { Routes } from "./routes";
import type { Tab } from "./tab";

const IDLE_MS = 120_000;
/** A hung page is neither set up nor restored. */
const PAGE_PATIENCE_MS = 1000;
/** Letting a page go ends the hold on its requests, so one that may only be busy gets longer. */
const GUARDED_PATIENCE_MS = 5000;
const WAKE_MS = 30_000;
/** Firefox restores a tab in several navigations, with pauses shorter than this. */
const RESTORE_STEP_MS = platform.showsPendingURL ? 0 : 300;

export class Lease {
  driver: Driver | undefined;
  /** Why there is no driver. */
  driverLoss = "";
  attachedAt = 0;
  detachedAt = 0;
  /** Who has last worked here, for the person to read. */
  who: string | undefined;
  /** Whether any of them was an agent, and not a web page. */
  hasAgent = false;
  /** The operations that wait for the person. */
  readonly held = new Set<Deadline>();
  private idle: ReturnType<typeof setTimeout> | undefined;
  private readonly attaching = new Mutex();
  private disposing: Promise<void> | undefined;

  readonly routes: Routes;

  constructor(private readonly tab: Tab) {
    this.routes = new Routes(tab);
  }

  /** What makes the tab other than it seems, for every reply. */
  get inForce(): string | undefined {
    const { phone: _, ...emulation } = this.tab.memory.emulation ?? {};
    const { length } = this.routes.all;
    const parts = Object.entries(emulation)
      .filter(([name]) => !emulation.device || !/width|height/.test(name))
      .map(([name, value]) =>
        /^(device|colorScheme|network|locale|timezone)$/.test(name) ? value : `${name}=${value}`,
      );
    return (
      [...parts, ...(length > 0 ? [`${length} ${length === 1 ? "route" : "routes"}`] : [])].join(", ") || undefined
    );
  }

  /** A session that acts in another's tab finds nothing of the other's there. */
  async renew({ session, who, rules }: Request): Promise<void> {
    const { memory } = this.tab;
    clearTimeout(this.idle);
    await this.disposing;
    if (session && memory.session && session !== memory.session)
      await this.dispose(refusal("tab_busy", "Another session has taken the tab."));
    memory.session = session ?? memory.session;
    this.who = who;
    this.hasAgent ||= !rules?.isForPage;
  }

  /** Fails what is held, restores the tab, and only then detaches. An open dialog stays answerable, unless the person objects. */
  dispose(why: Refusal, { byPerson = false } = {}): Promise<void> {
    const { tab } = this;
    for (const deadline of this.held) deadline.end(why);
    tab.guard.disarm();
    clearTimeout(this.idle);
    const { viewport, emulation } = tab.memory;
    this.who = tab.memory.session = tab.memory.viewport = tab.memory.emulation = undefined;
    this.routes.remove();
    this.hasAgent = false;
    tab.effects.messages = [];
    this.disposing = (async () => {
      if (viewport || emulation) {
        remember();
        const restored = this.attach().then((driver) =>
          Promise.all([viewport && driver?.setViewport({ width: 0, height: 0 }), emulation && driver?.emulate({})]),
        );
        await within(PAGE_PATIENCE_MS, restored).catch(() => undefined);
      }
      if (byPerson || !tab.openDialog) await this.detach("it was let go");
    })();
    return this.disposing;
  }

  /** Withdraws what the tab's page waits to send, and the questions about it. */
  async dropHeld(why: Refusal): Promise<void> {
    const { guard } = this.tab;
    if (guard.held.length === 0) return;
    for (const deadline of this.held) deadline.end(why);
    guard.refuse();
    await this.driver?.failHeld();
  }

  /** Without a driver an idle tab is the person's again. What was set up there comes back with the next operation. */
  restartIdle(): void {
    const { tab } = this;
    const letGo = async (): Promise<void> => {
      if (tab.running.size > 0 || this.held.size > 0 || tab.openDialog) return;
      this.who = undefined;
      await (tab.memory.viewport || this.inForce
        ? this.detach("it was idle")
        : this.dispose(refusal("timeout", "The tab was idle.")));
    };
    clearTimeout(this.idle);
    this.idle = setTimeout(() => void tab.turns.run(letGo), IDLE_MS);
  }

  keepViewport(viewport: ViewportSetParams): void {
    this.tab.memory.viewport = viewport.width > 0 ? viewport : undefined;
    remember();
  }

  /** Attaches and sets the page up, if the browser allows it. */
  async takeControl(needsPage: boolean): Promise<void> {
    const { tab } = this;
    if (this.driver) return;
    const { status, discarded, width, windowId } = await chrome.tabs
      .get(tab.id)
      .catch(() => Promise.reject(noTab(tab.id)));
    if (needsPage && (discarded || status === "unloaded")) await this.wake();
    const driver = await this.attach();
    if (!driver) return;
    // A tab that was unloaded has no size until it is shown.
    const [front] = width === 0 && !tab.memory.viewport ? await chrome.tabs.query({ windowId, active: true }) : [];
    const size = front?.width && front.height ? { width: front.width, height: front.height } : tab.memory.viewport;
    const { emulation } = tab.memory;
    const { router } = this.routes;
    const setUp = [
      size && driver.setViewport(size),
      emulation && driver.emulate(emulation),
      router && driver.route(router, URL.parse(tab.url)?.origin ?? ""),
    ];
    const ready = Promise.all([driver.ready, Promise.allSettled(setUp)]);
    await (needsPage ? ready : within(PAGE_PATIENCE_MS, ready));
  }

  /** The browser unloads tabs that have not been used for long. */
  private async wake(): Promise<void> {
    const { tab } = this;
    const { id, url } = tab;
    const load = async (start: () => Promise<unknown>): Promise<void> => {
      tab.leaving = "begun";
      await start();
      do await tab.signal.until(() => !tab.leaving, WAKE_MS);
      while (await tab.signal.until(() => tab.leaving !== "", RESTORE_STEP_MS));
    };
    await load(() => chrome.tabs.reload(id));
    // Firefox may not have saved the tab's last page.
    if (tab.url === "about:blank" && url !== tab.url) await load(() => chrome.tabs.update(id, { url }));
    await (await tab.frames.get(0)).ask("loaded", "load");
    tab.effects.moved = "";
  }

  /** The page's own operations run beside an agent's, and both must get the same driver. */
  attach(): Promise<Driver | undefined> {
    return this.attaching.run(async () => {
      if (this.driver) return this.driver;
      try {
        this.attachedAt = Date.now();
        this.driver = await platform.attach(this.tab.id, this.tab);
      } catch (error) {
        if (!(error instanceof DriverLost)) throw error;
        this.driverLoss = error.message;
      }
      return this.driver;
    });
  }

  async isHung(): Promise<boolean> {
    const { tab } = this;
    if (tab.hasCrashed || tab.openDialog || !/^(https?|file):/.test(tab.url)) return false;
    const asked = tab.frames.get(0).then((top) => top.ask("mutationCount"));
    const patience = tab.guard.isArmed ? GUARDED_PATIENCE_MS : PAGE_PATIENCE_MS;
    return !(await within(patience, Promise.allSettled([asked])));
  }

  /** Whether the page is hung. If so it is let go: under a debugger, the browser waits for its beforeunload for ever. */
  async abandonIfHung(): Promise<boolean> {
    if (!(await this.isHung())) return false;
    await within(PAGE_PATIENCE_MS, this.detach("its page was hung"));
    return true;
  }

  async detach(why: string): Promise<void> {
    const { driver } = this;
    this.lose(why);
    await driver?.detach();
  }

  /** The driver is gone, whoever has ended it. */
  lose(why: string): void {
    const { tab } = this;
    tab.guard.disarm();
    if (this.driver) this.detachedAt = Date.now();
    this.driver = tab.openDialog = undefined;
    this.driverLoss = why;
    tab.requests.awaited.clear();
    tab.signal.notify();
  }
}

export function noTab(tabId: number): Refusal {
  const hint = "List the tabs with tab.list (get_tabs), or open one with navigate.";
  return refusal("no_tab", `There is no tab ${tabId}. It may have been closed.`, hint);
}
