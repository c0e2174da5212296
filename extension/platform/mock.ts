// What a mocked reply holds besides what its route says.

import type { Route } from "../base/wire.gen";

/** The page may read it from any origin, and no cache keeps it. */
export function mockHeaders({ headers = {}, body = "" }: Route, page: string): [string, string][] {
  const type = /^\s*[[{]/.test(body) ? "application/json" : /^\s*</.test(body) ? "text/html" : "text/plain";
  return Object.entries({
    "content-type": `${type}; charset=utf-8`,
    "access-control-allow-origin": page,
    "access-control-allow-credentials": "true",
    ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    "cache-control": "no-store",
    "x-mocked-by": "Tabwire",
  });
}

/** The server of a mocked request may not be there to allow it. */
export function preflightFor(route: Route | undefined, method: string, headers = ""): Route | undefined {
  const allowing = {
    "access-control-allow-methods": method,
    "access-control-allow-headers": headers,
    "access-control-max-age": "0",
  };
  return route?.status ? { pattern: route.pattern, status: 204, headers: allowing } : undefined;
}
