// agent.web.fetch.

import type { Agent } from "../../../sdk/web/web-agent";
import { fromBase64, toBase64 } from "../../base/text";
import { call, invalid, messageOf } from "./channel";

interface Fetched {
  status: number;
  statusText: string;
  headers: Record<string, string[]>;
  body: string | null;
  url: string;
  redirected: boolean;
}

function requestOf(url: string | URL, options: RequestInit): Request {
  try {
    return new Request(url, options);
  } catch (error) {
    throw invalid(messageOf(error));
  }
}

export const webFetch: Agent["web"]["fetch"] = async (address, options = {}) => {
  const request = requestOf(address, options);
  const { followRedirects, timeout, userAgent, credentials, redirect, signal } = options;
  const sent = { url: request.url, method: request.method, headers: Object.fromEntries(request.headers) };
  const body = toBase64(new Uint8Array(await request.arrayBuffer()));
  const args = { ...sent, body, followRedirects, timeout, userAgent, credentials, redirect };
  const { status, statusText, url, redirected, ...got } = await call<Fetched>("fetch", args, signal ?? undefined);
  const headers = Object.entries(got.headers).flatMap(([name, values]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const response = new Response(got.body ? fromBase64(got.body) : null, { status, statusText, headers });
  return Object.defineProperties(response, { url: { value: url }, redirected: { value: redirected } });
};
