// The one way out for results, errors, questions and events. It leaves out what is of sites that are closed
// to the caller, and masks what secret fields have held.

import type { Line, Message } from "../base/wire.gen";
import { redactorFor } from "../policy/secrets";
import type { Operation } from "../tab/operation";
import { PageOperation } from "../tab/page-operation";

/**
 * What a person sees on the page stays: a password such as "password" would be cut out of every label.
 * So do the values that a program needs exact, and traffic, which is scrubbed as it is recorded.
 */
const VERBATIM = new Set([
  "html",
  "data",
  "value",
  "field",
  "code",
  "digest",
  "origin",
  "file",
  "reports",
  "given",
  "secret",
]);
const ADDRESS = /\b(https?|wss?):\/\/[^\s"'<>)]+/g;

export function exit(message: Message, op?: Operation): Message {
  const redactor = redactorFor(op instanceof PageOperation ? op.tab : undefined);
  const reaches = op?.rights.hasSiteRules ? op.rights.reaches : undefined;
  const hide = redactor?.hide ?? String;
  const clean = (value: unknown, key: string): unknown => {
    if (!value || VERBATIM.has(key)) return value;
    // A page without a title has its address for one.
    if (typeof value === "string" && key === "title") return value.includes("=") ? hide(value) : value;
    if (typeof value === "string")
      return hide(reaches ? value.replace(ADDRESS, (url) => (reaches(url) ? url : "(a closed site)")) : value);
    if (typeof value !== "object") return value;
    if (Array.isArray(value))
      return value.filter((item) => !reaches || isLine(item) || reaches(item?.url)).map((item) => clean(item, key));
    if (isLine(value)) return value.url ? { ...value, url: hide(value.url) } : value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, clean(inner, name)]));
  };
  const whole = { ...message, found: op?.found.size ? [...op.found.values()] : undefined };
  const cleaned = redactor || reaches ? (clean(whole, "") as Message) : whole;
  // The daemon keeps these two to itself.
  return op ? { ...cleaned, url: op.url, secrets: op.secrets.length > 0 ? op.secrets : undefined } : cleaned;
}

function isLine(value: unknown): value is Line {
  return typeof (value as Partial<Line> | null)?.depth === "number";
}
