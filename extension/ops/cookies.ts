// Cookies, as the tab that a call means has them.

import { platform } from "#platform";
import { messageOf, refusal } from "../base/failure";
import { quote } from "../base/text";
import type { Cookie, CookieGetParams, CookieRemoveParams, CookieSetParams, CookiesResult } from "../base/wire.gen";
import type { Rights } from "../policy/rights";
import { containerOf } from "../tab/container";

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

export async function getCookies(
  { url = "", name }: CookieGetParams,
  rights: Rights,
  tabId: number,
): Promise<CookiesResult> {
  rights.checkSite(url);
  const which = name ? `the cookie ${quote(name)}` : "the site's cookies";
  await rights.need(url, { kind: "cookies", action: `Read ${which}. Whoever has them may be able to log in as you.` });
  return { cookies: (await sentTo(url, name, tabId)).map(describeCookie) };
}

export async function removeCookie(
  { url = "", name }: CookieRemoveParams,
  rights: Rights,
  tabId: number,
): Promise<CookiesResult> {
  rights.checkSite(url);
  await rights.need(url, { kind: "cookies", action: `Delete the cookie ${quote(name)}.` });
  const found = await sentTo(url, name, tabId);
  if (found.length === 0)
    throw refusal("not_found", `No cookie ${quote(name)} is sent to that URL.`, "cookie.get lists those that are.");
  // Each call takes the one with the longest path.
  for (const { storeId, partitionKey } of found)
    await chrome.cookies.remove({ url, name, storeId, ...(partitionKey ? { partitionKey } : {}) });
  if ((await sentTo(url, name, tabId)).length > 0)
    throw refusal("not_actionable", `The cookie ${quote(name)} is still there.`, "The page may set it anew.");
  return { cookies: found.map((cookie) => ({ ...describeCookie(cookie), value: "" })) };
}

async function sentTo(url: string, name: string | undefined, tabId: number): Promise<Partitioned[]> {
  const [storeId, top] = await Promise.all([containerOf(tabId), topHostOf(url, tabId)]);
  const all: Partitioned[] = await chrome.cookies.getAll({ url, name, storeId, ...platform.everyCookiePartition });
  const isUnder = (site = ""): boolean => !site || `.${top}`.endsWith(`.${URL.parse(site)?.hostname || site}`);
  return all.filter((one) => isUnder(one.partitionKey?.topLevelSite) && isUnder(one.firstPartyDomain));
}

type Partitioned = chrome.cookies.Cookie & { firstPartyDomain?: string };

/** A site that the tab has in a frame gets the cookies that are kept for it under the tab's own. */
async function topHostOf(url: string, tabId: number): Promise<string> {
  const frames = (tabId && (await chrome.webNavigation.getAllFrames({ tabId }).catch(() => null))) || [];
  const isFramed = frames.some((frame) => URL.parse(frame.url)?.origin === new URL(url).origin);
  return new URL((isFramed && frames.find(({ frameId }) => frameId === 0)?.url) || url).hostname;
}

export async function setCookie(
  { url = "", cookie: { sameSite, url: _, ...cookie } }: CookieSetParams,
  rights: Rights,
  tabId: number,
): Promise<CookiesResult> {
  rights.checkSite(url);
  // A cookie for a domain goes to more than the URL's host.
  const widest = new URL(url);
  widest.hostname = cookie.domain?.replace(/^\./, "") || widest.hostname;
  rights.checkSite(widest.href, "The cookie's domain");
  await rights.need(widest.href, { kind: "cookies", action: `Set the cookie ${quote(cookie.name)}.` });
  const details = { path: "/", ...cookie, url, sameSite: sameSite === "none" ? ("no_restriction" as const) : sameSite };
  const set = await chrome.cookies.set({ ...details, storeId: await containerOf(tabId) }).catch((error) => {
    throw refusal(
      "bad_request",
      messageOf(error),
      "Its domain must fit the URL, and secure or sameSite none needs https.",
    );
  });
  return { cookies: set ? [describeCookie(set)] : [] };
}
