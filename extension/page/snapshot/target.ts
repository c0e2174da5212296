// From a caller's target to an element of this frame.

import { refusal } from "../../base/failure";
import { quote } from "../../base/text";
import type { Line, Target } from "../../base/wire.gen";
import { nameOf } from "../aria/name";
import { isControl, roleOf } from "../aria/role";
import { allElements, childElements, closest, contains, elementAt, parentOf, squeeze } from "../dom/dom";
import { isShown, readableText, SILENT_TAGS } from "../dom/visibility";
import { frontOf } from "./backing";
import { Describer } from "./describe";
import { type Identity, identityOf, whyStale } from "./refs";
import { fieldOf, kindOf } from "./values";

const MAX_CANDIDATES = 5;

/** The role that stands for any form field, when one is named by its label. */
const ANY_FIELD = "field";

/** The target's element, or nothing if this frame has none. A selector prefers one that is shown. */
export function resolve(target: Target): Element | undefined {
  if (target.ref) return byRef(Number(target.ref.slice(1)));
  if (target.selector) return bySelector(target.selector);
  if (target.role || target.name) return byName(target.role ?? "", target.name ?? "");
  const [x = 0, y = 0] = [target.x, target.y];
  const element = elementAt(x, y);
  if (element) return element;
  throw refusal(
    "not_actionable",
    `${x},${y} is outside the viewport, which is ${innerWidth} by ${innerHeight}.`,
    "Scroll first, or use a ref.",
  );
}

function byRef(ref: number): Element | undefined {
  const identity = identityOf(ref);
  if (!identity) return undefined;
  const why = whyStale(identity);
  if (!why) return identity.element.deref();
  const candidates = successorsOf(identity);
  const hint = candidates.length > 0 ? "It may now be one of these:" : "Take a new snapshot.";
  const was = `${identity.role || "element"}${isControl(identity.role) ? ` ${quote(identity.name)}` : ""}`;
  throw refusal("stale_ref", `e${ref} (${was}) is stale: ${why}.`, hint, { candidates });
}

function successorsOf(old: Identity): Line[] {
  const describer = new Describer();
  const likeness = (element: Element): number => {
    const chunks = describer.rows.around(element)?.mark.chunks ?? [];
    return (old.row?.chunks ?? []).filter((chunk) => chunks.includes(chunk)).length;
  };
  const alike = isControl(old.role)
    ? [...allElements()].filter((element) => roleOf(element) === old.role && nameOf(element, old.role) === old.name)
    : [];
  const same = old.element.deref();
  if (same?.isConnected && !alike.includes(same)) alike.unshift(same);
  const ranked = alike.map((element) => ({ element, score: likeness(element) })).sort((a, b) => b.score - a.score);
  const best = ranked.filter(({ element, score }) => score === ranked[0]?.score && isShown(element));
  return best.slice(0, MAX_CANDIDATES).map(({ element }) => describer.line(element));
}

function bySelector(selector: string): Element | undefined {
  const light = [...lightMatches(selector)];
  const shown = light.find(isShown);
  if (shown) return shown;
  const all = matchesOf(selector);
  return all.find(isShown) ?? all[0];
}

function lightMatches(selector: string): NodeListOf<Element> {
  try {
    return document.querySelectorAll(selector);
  } catch {
    throw refusal(
      "bad_request",
      `${quote(selector)} is not a valid CSS selector.`,
      "To match by text, use find, or the name parameter.",
    );
  }
}

/** All matches in document order. A descendant combinator also reaches into shadow roots. */
export function matchesOf(selector: string): Element[] {
  const light = new Set(lightMatches(selector));
  const steps = /[,>+~("']/.test(selector) ? [selector] : selector.trim().split(/\s+/);
  const pierces = (element: Element): boolean => {
    let at: Element | null = element.matches(steps.at(-1) ?? selector) ? element : null;
    for (const step of steps.slice(0, -1).reverse()) at = at && closest(parentOf(at), (outer) => outer.matches(step));
    return at !== null;
  };
  return [...allElements()].filter(
    (element) => light.has(element) || (element.getRootNode() !== document && pierces(element)),
  );
}

function byName(role: string, name: string): Element | undefined {
  const plain = (text: string): string => squeeze(text.toLowerCase().replace(/[\s:*]+$/, ""));
  const wanted = plain(name);
  const named: { element: Element; name: string }[] = [];
  for (const element of allElements()) {
    const own = roleOf(element);
    const fits =
      role === ANY_FIELD
        ? kindOf(element) !== "" && own !== ""
        : role
          ? own === role
          : isControl(own) || element.hasAttribute("aria-label");
    if (!fits) continue;
    const text = plain(nameOf(element, own));
    if (text.includes(wanted) && (isShown(element) || hasShownLabel(element))) named.push({ element, name: text });
  }
  let found = named.filter((candidate) => candidate.name === wanted).map(({ element }) => element);
  if (found.length === 0 && !role) found = showingText(name).filter((element) => plain(element.textContent) === wanted);
  if (found.length === 0) found = named.map(({ element }) => element);
  if (found.length === 0 && !role) found = showingText(name);
  if (found.length === 0 && role === ANY_FIELD) found = fieldsBeside(name);
  if (role === ANY_FIELD) found = mainFields(found);
  if (found.length <= 1) return found[0];
  const describer = new Describer();
  const candidates = found.slice(0, MAX_CANDIDATES).map((element) => describer.line(element));
  throw refusal(
    "ambiguous",
    `${found.length} elements match ${quote(name || role)}.`,
    "Use the ref of the one you mean:",
    { candidates },
  );
}

/** A widget, its hidden field, its search box and its list often share one label. */
function mainFields(named: Element[]): Element[] {
  let fields = [...new Set(named.map(fieldOf))];
  const prefer = (isMain: (field: Element) => boolean): void => {
    if (fields.some(isMain)) fields = fields.filter(isMain);
  };
  prefer((field) => roleOf(field) !== "listbox");
  prefer((field) => getComputedStyle(field).pointerEvents !== "none");
  prefer((field) => !fields.some((other) => other !== field && kindOf(other) === "choice" && contains(other, field)));
  return fields;
}

function hasShownLabel(element: Element): boolean {
  if (element instanceof HTMLSelectElement) return frontOf(element) !== undefined;
  return (
    element instanceof HTMLInputElement &&
    /checkbox|radio|file/.test(element.type) &&
    [...(element.labels ?? [])].some(isShown)
  );
}

/** Fields whose label is only the text before them, or their placeholder or name attribute. */
function fieldsBeside(label: string): Element[] {
  const fields = [...allElements()].filter((element) => kindOf(element) && isShown(element));
  const byAttribute = fields.filter((field) =>
    ["placeholder", "name"].some((name) => field.getAttribute(name)?.toLowerCase() === label.toLowerCase()),
  );
  if (byAttribute.length > 0) return byAttribute;
  return showingText(label).flatMap((text) => {
    // HTML ignores a label for anything but a native field.
    const pointedAt = fields.filter(({ id }) => id && id === text.closest("label")?.htmlFor);
    if (pointedAt.length > 0) return pointedAt;
    const group = closest(text, (at) => fields.some((field) => contains(at, field)));
    const inside = fields.filter((field) => group && contains(group, field));
    return inside.length === 1 ? inside : [];
  });
}

/** The innermost elements that show the text. Letter case is ignored. */
export function showingText(text: string, shownOnly = true): Element[] {
  const wanted = squeeze(text).toLowerCase();
  const holds = (content: string): boolean => squeeze(content).toLowerCase().includes(wanted);
  const found: Element[] = [];
  const descend = (parent: Element | ShadowRoot): void => {
    const before = found.length;
    for (const child of childElements(parent))
      if (!SILENT_TAGS.has(child.localName) && holds(child.textContent)) descend(child);
    const element = parent instanceof ShadowRoot ? parent.host : parent;
    if (found.length === before && found.length < 50 && (!shownOnly || holds(readableText(element, 20_000))))
      found.push(element);
  };
  if (document.body && holds(document.body.textContent)) descend(document.body);
  if (found.length > 0) return found;
  const roots = new Set([...allElements()].map((element) => element.getRootNode()));
  for (const root of roots) if (root instanceof ShadowRoot && holds(root.textContent)) descend(root);
  return found;
}
