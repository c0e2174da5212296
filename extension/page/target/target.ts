// From a caller's target to an element of this frame.

import { type Refusal, refusal } from "../../base/failure";
import { quote } from "../../base/text";
import type { Line, Target } from "../../base/wire.gen";
import { nameOf } from "../aria/name";
import { isControl, roleOf } from "../aria/role";
import { allElements, closest, elementAt, parentOf } from "../dom/dom";
import { isShown } from "../dom/visibility";
import { Describer, mention } from "../snapshot/describe";
import { type Identity, identityOf, whyStale } from "../snapshot/refs";
import { type Matching, tiersOf } from "./names";
import { heldBy } from "./within";

const MAX_CANDIDATES = 5;

/** The target's element, or nothing if this frame has none. A selector prefers one that is shown. */
export function resolve(target: Target, how: Matching = {}): Element | undefined {
  const { ref, selector, role = "", name = "", within } = target;
  if (ref) return inHolder(byRef(Number(ref.slice(1))), within);
  if (selector && !within && !how.strict) return bySelector(selector);
  if (selector || role || name) {
    const matches = selector ? matchesOf(selector) : [];
    const nameAt = how.strict?.nameAt;
    const placed = nameAt ? matchesOf(nameAt) : [];
    for (const all of selector ? [matches.filter(isShown), matches] : tiersOf(role, name, how)) {
      const tier = placed.length > 0 ? all.filter((element) => placed.includes(element)) : all;
      const found = inFront(within && tier.length > 0 ? heldBy(within, tier, how.strict) : tier);
      if (found.length === 1) return found[0];
      if (found.length > 1) throw ambiguous(found, selector || name || role);
    }
    return undefined;
  }
  const [x = 0, y = 0] = [target.x, target.y];
  const element = elementAt(x, y);
  if (element) return element;
  throw refusal(
    "not_actionable",
    `${x},${y} is outside the viewport, which is ${innerWidth} by ${innerHeight}.`,
    "Scroll first, or use a ref.",
  );
}

/** What lies behind a modal dialog is not meant, if the dialog has a match. */
function inFront(found: Element[]): Element[] {
  const inside = found.filter(
    (element) => found.length > 1 && closest(element, (at) => at.matches("dialog:modal,[aria-modal=true]")),
  );
  return inside.length > 0 ? inside : found;
}

function inHolder(element: Element | undefined, within: string | undefined): Element | undefined {
  if (!element || !within || heldBy(within, [element]).length > 0) return element;
  throw refusal(
    "not_found",
    `${mention(element)} is not within ${quote(within)}.`,
    "Give its name in place of the ref.",
  );
}

export function ambiguous(found: Element[], what: string): Refusal {
  const describer = new Describer();
  const candidates = found.slice(0, MAX_CANDIDATES).map((element) => describer.line(element));
  const hint = "Use the ref of the one you mean, or give within, the text of its row:";
  return refusal("ambiguous", `${found.length} elements match ${quote(what)}.`, hint, { candidates });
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
