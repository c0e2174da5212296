/** The cookie store of a tab in one of Firefox's containers, which may be signed in to another account than the rest. */
export async function containerOf(tabId: number): Promise<string | undefined> {
  const tab = tabId ? await chrome.tabs.get(tabId).catch(() => undefined) : undefined;
  const store = (tab as { cookieStoreId?: string } | undefined)?.cookieStoreId;
  return store === "firefox-default" ? undefined : store;
}
