// History and bookmarks.

import { messageOf, refusal } from "../base/failure";
import { quote } from "../base/text";
import type {
  Bookmark,
  BookmarkCreateParams,
  BookmarkGetParams,
  BookmarksResult,
  HistorySearchResult,
  HistoryVisitsParams,
  HistoryVisitsResult,
  SearchParams,
} from "../base/wire.gen";
import { isOpenToAgents } from "../policy/addresses";
import type { Rights } from "../policy/rights";

/** How far back the history is searched for a key that may not see all of it. */
const MAX_SEARCHED = 20_000;

function time(ms = 0): string {
  return new Date(ms).toISOString();
}

export async function searchHistory({ query = "", limit }: SearchParams, rights: Rights): Promise<HistorySearchResult> {
  const maxResults = rights.hasSiteRules ? MAX_SEARCHED : limit;
  const found = await chrome.history.search({ text: query, startTime: 0, maxResults });
  const items = found.map(({ url = "", title = "", lastVisitTime, visitCount = 0 }) => ({
    url,
    title,
    lastVisit: time(lastVisitTime),
    visitCount,
  }));
  return { items: items.filter(({ url }) => isOpenToAgents(url) && rights.reaches(url)).slice(0, limit) };
}

export async function listVisits({ url }: HistoryVisitsParams, rights: Rights): Promise<HistoryVisitsResult> {
  rights.checkSite(url);
  const visits = await chrome.history.getVisits({ url });
  return { visits: visits.map(({ visitTime, transition }) => ({ time: time(visitTime), transition })) };
}

function describeBookmark({ id, parentId, title, url }: chrome.bookmarks.BookmarkTreeNode): Bookmark {
  return { id, parentId, title, url };
}

export async function searchBookmarks({ query, limit }: SearchParams, rights: Rights): Promise<BookmarksResult> {
  const found = await chrome.bookmarks.search(query ?? {});
  return {
    bookmarks: found
      .filter(({ url }) => rights.reaches(url))
      .slice(0, limit)
      .map(describeBookmark),
  };
}

export async function getBookmark({ id }: BookmarkGetParams, rights: Rights): Promise<Bookmark> {
  const [found] = await chrome.bookmarks.get(id).catch(() => []);
  if (!found) throw refusal("not_found", `There is no bookmark ${quote(id)}.`, "Find its id with bookmark.search.");
  rights.checkSite(found.url ?? "", "That bookmark's site");
  return describeBookmark(found);
}

export async function createBookmark(
  { url, title = url, parentId }: BookmarkCreateParams,
  rights: Rights,
): Promise<Bookmark> {
  rights.checkSite(url);
  if (parentId) await getBookmark({ id: parentId }, rights);
  const created = chrome.bookmarks.create({ url, title, parentId });
  return describeBookmark(await created.catch((error) => Promise.reject(refusal("bad_request", messageOf(error)))));
}
