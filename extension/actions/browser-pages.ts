// Words for what the browser shows in place of a page.

import type { PageOperation } from "../tab/page-operation";

const HAND_OVER = "Ask them with user.handoff (ask_user).";

export const SIGN_IN = `The site wants a user name and a password in the browser's own sign-in box, which only the person can fill in. ${HAND_OVER}`;

function headerOf({ tab }: PageOperation, name: string, url = tab.url): string {
  const headers = tab.requests.documentAt(url)?.responseHeaders ?? {};
  return Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1] ?? "";
}

export function isPDF(op: PageOperation): boolean {
  return /^application\/(x-)?pdf/.test(headerOf(op, "content-type"));
}

export function asksToSignIn(op: PageOperation, url?: string): boolean {
  return (
    op.tab.requests.documentAt(url ?? op.tab.url)?.status === 401 &&
    /basic|digest|ntlm|negotiate/i.test(headerOf(op, "www-authenticate", url))
  );
}

/** What to do about a navigation that has failed. */
export function adviceOn(op: PageOperation, { url, error }: { url: string; error: string }): string {
  if (/AUTH_CREDENTIALS|AUTH_SCHEME/.test(error) || asksToSignIn(op, url)) return SIGN_IN;
  if (/CERT|SEC_ERROR|PKIX|INSECURE/i.test(error))
    return `The browser does not trust the site's certificate, and only the person can decide to go on past its warning. ${HAND_OVER}`;
  if (/SSL/.test(error))
    return "The secure connection failed. If the server has no certificate, write http:// before its address.";
  if (/BLOCKED|UNSAFE_PORT|PORT_ACCESS/.test(error))
    return "The browser, a policy or another extension blocks this address.";
  return "Check the address, and that the server is running.";
}
