// Cookies, history and bookmarks.

import { messageOf, refusal } from "../failure";
import { quote } from "../text";
import type {
  Bookmark,
  BookmarkCreateParams,
  BookmarkGetParams,
  BookmarksResult,
  Cookie,
  CookieGetParams,
  CookieSetParams,
  CookiesResult,
  HistorySearchResult,
  HistoryVisitsParams,
  HistoryVisitsResult,
  SearchParams,
} from "../wire.gen";
import { isOpenToAgents } from "./policy";

function describeCookie({
  name,
  value,
  domain,
  path,
  secure,
  httpOnly,
  sameSite,
  expirationDate,
}: chrome.cookies.Cookie): Cookie {
  const policy = sameSite === "no_restriction" ? "none" : sameSite === "unspecified" ? undefined : sameSite;
  return { name, value, domain, path, secure, httpOnly, sameSite: policy, expirationDate };
}

export async function getCookies({ url, name }: CookieGetParams): Promise<CookiesResult> {
  return { cookies: (await chrome.cookies.getAll({ url, name })).map(describeCookie) };
}

export async function setCookie({
  url = "",
  cookie: { sameSite, url: _, ...cookie },
}: CookieSetParams): Promise<CookiesResult> {
  const details = { path: "/", ...cookie, url, sameSite: sameSite === "none" ? ("no_restriction" as const) : sameSite };
  const set = await chrome.cookies.set(details).catch((error) => {
    throw refusal(
      "bad_request",
      messageOf(error),
      "Its domain must fit the URL, and secure or sameSite none needs https.",
    );
  });
  return { cookies: set ? [describeCookie(set)] : [] };
}

function time(ms = 0): string {
  return new Date(ms).toISOString();
}

export async function searchHistory({ query = "", limit }: SearchParams): Promise<HistorySearchResult> {
  const found = await chrome.history.search({ text: query, startTime: 0, maxResults: limit });
  const items = found.map(({ url = "", title = "", lastVisitTime, visitCount = 0 }) => ({
    url,
    title,
    lastVisit: time(lastVisitTime),
    visitCount,
  }));
  return { items: items.filter(({ url }) => isOpenToAgents(url)) };
}

export async function listVisits({ url }: HistoryVisitsParams): Promise<HistoryVisitsResult> {
  const visits = await chrome.history.getVisits({ url });
  return { visits: visits.map(({ visitTime, transition }) => ({ time: time(visitTime), transition })) };
}

function describeBookmark({ id, parentId, title, url }: chrome.bookmarks.BookmarkTreeNode): Bookmark {
  return { id, parentId, title, url };
}

export async function searchBookmarks({ query, limit }: SearchParams): Promise<BookmarksResult> {
  return { bookmarks: (await chrome.bookmarks.search(query ?? {})).slice(0, limit).map(describeBookmark) };
}

export async function getBookmark({ id }: BookmarkGetParams): Promise<Bookmark> {
  const [found] = await chrome.bookmarks.get(id).catch(() => []);
  if (!found) throw refusal("not_found", `There is no bookmark ${quote(id)}.`, "Find its id with bookmark.search.");
  return describeBookmark(found);
}

export async function createBookmark({ url, title = url, parentId }: BookmarkCreateParams): Promise<Bookmark> {
  if (parentId) await getBookmark({ id: parentId });
  const created = chrome.bookmarks.create({ url, title, parentId });
  return describeBookmark(await created.catch((error) => Promise.reject(refusal("bad_request", messageOf(error)))));
}
