// What a request carries, as named values.

import { clip } from "../base/text";
import { MASKED, SECRET_NAME } from "../base/wire.gen";
import type { Outgoing } from "../platform/platform";

export type Field = [name: string, value: string];

/** A request with its query and its body taken apart. */
export interface Sent extends Outgoing {
  address: URL;
  query: Field[];
  fields: Field[];
}

const MAX_FIELDS = 2000;
const MAX_DEPTH = 12;
const MAX_LINES = 60;
const MAX_COMPARED = 20_000;
const MAX_VALUE = 5000;
const PASSWORD = /^(p|pw|pass|pin|sectok)$/i;
/** These come first, so that no number of others can push them out of sight. */
const AMOUNT = /amount|price|total|(?<![a-z])sum(?![a-z])|betrag|montant|importe|iban|recipient|payee/i;

export function withoutBody(request: Outgoing): Sent {
  const address = new URL(request.url);
  return { ...request, address, query: [...address.searchParams], fields: [] };
}

export async function withBody(request: Outgoing): Promise<Sent> {
  return { ...withoutBody(request), fields: await fieldsOf(request.body ?? "") };
}

async function fieldsOf(body: string): Promise<Field[]> {
  if (body === "") return [];
  try {
    const [, boundary] = /^--(.{1,70})\r\n/.exec(body) ?? [];
    if (boundary) return await partsOf(body, boundary);
    if (/^[\w%.~[\]*$:+-]+=\S*$/.test(body)) return [...new URLSearchParams(body)];
    const fields: Field[] = [];
    flatten(JSON.parse(body), "", fields, 0);
    return fields;
  } catch {
    return [["", body]];
  }
}

async function partsOf(body: string, boundary: string): Promise<Field[]> {
  const headers = { "content-type": `multipart/form-data; boundary="${boundary}"` };
  const parts = await new Response(body, { headers }).formData();
  return [...parts].map(([name, value]) => [
    name,
    typeof value === "string" ? value : value.name && `the file ${value.name}`,
  ]);
}

function flatten(value: unknown, name: string, fields: Field[], depth: number): void {
  if (typeof value !== "object" || value === null) fields.push([name, String(value)]);
  else if (depth === MAX_DEPTH || fields.length > MAX_FIELDS) fields.push([name, JSON.stringify(value)]);
  else
    for (const [key, inner] of Object.entries(value)) flatten(inner, name ? `${name}.${key}` : key, fields, depth + 1);
}

/** The request as the person is shown it. */
export function linesOf({ type, method, address, query, fields, body }: Sent): string[] {
  const all = [...query, ...fields].filter(([, value]) => value !== "");
  const ordered =
    all.length > MAX_LINES ? all.toSorted(([a], [b]) => Number(AMOUNT.test(b)) - Number(AMOUNT.test(a))) : all;
  const lines = ordered.slice(0, MAX_LINES).map(([name, value]) => {
    const shown = SECRET_NAME.test(name) || PASSWORD.test(name) ? MASKED : clip(value, MAX_VALUE);
    const rest = shown !== MASKED && value.length > MAX_VALUE ? ` (${value.length} characters in all)` : "";
    return `  ${name && `${clip(name, 80)} = `}${shown}${rest}`;
  });
  if (all.length > MAX_LINES) lines.push(`  (and ${all.length - MAX_LINES} more values)`);
  if (body === null) lines.push("  (a file or a stream, which the browser does not show)");
  return [`${type === "file" ? "From" : method} ${clip(address.origin + address.pathname, 300)}`, ...lines];
}

/** The same only for a request that is sent again. */
export function exactly({ method, url, body }: Sent): string {
  return `${method} ${url} ${clip(body ?? "", MAX_COMPARED)}`;
}

export function endpointOf({ method, address }: Sent): string {
  return `${method} ${address.origin}${address.pathname}`;
}

export function amountsIn({ query, fields }: Sent): string[] {
  return [...query, ...fields].filter(([name, value]) => AMOUNT.test(name) && value !== "").map(([, value]) => value);
}
