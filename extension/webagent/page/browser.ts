// agent.browser.

import type { Browser, TabInfo } from "../../../sdk/web/web-agent";
import { activeTab } from "./active-tab";
import { call, invalid } from "./channel";

/** The daemon applies a limit before it filters. */
const MAX_FOUND = 1000;

function idOf(tab: number | TabInfo): number {
  return typeof tab === "object" ? tab?.id : tab;
}

function listTabs(query?: object): Promise<TabInfo[]> {
  return call("tabs.list", { query });
}

type Found<Search extends (...args: never[]) => unknown> = Awaited<ReturnType<Search>>;

export const browser: Browser = {
  activeTab,
  navigate: async (url) => call("navigate", { url: URL.parse(url, document.baseURI) }),
  goBack: () => call("navigate", { way: "back" }),
  goForward: () => call("navigate", { way: "forward" }),
  reload: () => call("navigate", { way: "reload" }),
  tabs: {
    list: listTabs,
    async get(id) {
      const tab = (await listTabs()).find((one) => one.id === id);
      if (!tab) throw invalid(`There is no tab ${id}.`);
      return tab;
    },
    create: async ({ url, active } = {}) =>
      call("tabs.create", { url: url && (URL.parse(url, document.baseURI) ?? url), active }),
    update: (tab, options) => call("tabs.update", { ...options, id: idOf(tab) }),
    close: (tab) => call("tabs.close", { id: idOf(tab) }),
    activate: async (tab) => void (await call("tabs.update", { id: idOf(tab), active: true })),
    click: (tab, selector) => call("tabs.click", { id: idOf(tab), selector }),
  },
  windows: {
    create: (options) => call("windows.create", options),
    list: () => call("windows.list"),
    close: (id) => call("windows.close", { id }),
  },
  history: {
    async search(text, { maxResults, startTime = 0, endTime = Infinity } = {}) {
      const items = await call<Found<Browser["history"]["search"]>>("history.search", { text, maxResults: MAX_FOUND });
      return items
        .filter(({ lastVisitTime }) => lastVisitTime >= startTime && lastVisitTime <= endTime)
        .slice(0, maxResults || 100);
    },
    getVisits: (url) => call("history.getVisits", { url }),
  },
  bookmarks: {
    search: (text) => call("bookmarks.search", { text }),
    get: (id) => call("bookmarks.get", { id }),
    create: (info) => call("bookmarks.create", info),
  },
  downloads: {
    async search(query = {}) {
      const items = await call<Found<Browser["downloads"]["search"]>>("downloads.search", {
        ...(typeof query === "string" ? { text: query } : { ...query, filter: query }),
        limit: MAX_FOUND,
      });
      return items.slice(0, query.limit || undefined);
    },
    download: (options) => call("downloads.download", options),
  },
};
