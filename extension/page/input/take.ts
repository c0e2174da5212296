// From a target to the point that an action aims at, and what is noted of the page before its input.

import { quirks } from "#quirks";
import type { Point, Target } from "../../base/wire.gen";
import { isControl, roleOf } from "../aria/role";
import { isDisabled } from "../aria/states";
import { boxesOf } from "../dom/boxes";
import { closest, elementAt, embedsDocument, isFrame, isSmall, parentOf } from "../dom/dom";
import { isSecret } from "../dom/secrets";
import { isShown, isShownOnHover } from "../dom/visibility";
import { backingOf, skinOf } from "../snapshot/backing";
import { rememberAround } from "../snapshot/changes";
import { mention } from "../snapshot/describe";
import { rememberLooks } from "../snapshot/looks";
import { refOf } from "../snapshot/refs";
import { Rows } from "../snapshot/rows";
import { type FieldKind, fieldOf, isDropdown, isProxy, kindOf, offersChoices } from "../snapshot/values";
import { type Description, describe } from "../target/lasting";
import type { Matching } from "../target/names";
import { resolve } from "../target/target";
import { rangesOf } from "../target/text";
import { placeOf } from "../target/within";
import { coveredBy, findPoint, isMoving, type Miss, surfaceOf } from "./aim";
import { focus } from "./focus";
import { outward, ownerOf } from "./frames";
import { arm, hasMissedKeys } from "./guard";
import { dismissPopupOver, leave } from "./leave";
import { watchPendingWork } from "./pending";

/** What an action needs of its element. "exist" takes it as it is, and "show" only scrolls to it. */
export type Need = "exist" | "show" | "point" | "press" | "edit";

export interface Aim {
  point: Point;
  ref: number;
  mention: string;
  kind: FieldKind;
  /** It opens a list, and has no role that makes it a field. */
  isDropdown: boolean;
  /** It is a hidden select, for which the page draws something else. */
  isSkinned: boolean;
  /** Its suggestions start a search. */
  isSearch: boolean;
  role: string;
  /** A text field that offers a list to choose from: "only" if it takes nothing else. */
  offers: "" | "suggestions" | "only";
  /** The element is a frame, so input that lands there is not seen here. */
  isFrame: boolean;
  isSecret: boolean;
  found?: Description;
}

/** holder is what to rest the pointer on, for the element to show. One without a mention is not there at all. */
export type Obstacle = Miss & { mention: string; holder?: number; found?: Description };

export interface How extends Matching {
  need: Need;
  attempt: number;
  isGuarded: boolean;
  /** The reply is to say how the element can be found again. */
  describes?: boolean;
}

const MAX_MOVING_ATTEMPTS = 20;
const FOCUSED_ATTEMPTS = 5;
const MAX_ROW = 60;

/** What the last action was about, which tells how long to wait for its outcome. */
export let lastAim = { element: document.documentElement as Element, at: 0 };

export function take(element: Element, point: Point = { x: 0, y: 0 }): Aim {
  lastAim = { element, at: performance.now() };
  rememberAround(element);
  rememberLooks(element);
  watchPendingWork();
  hasMissedKeys();
  return {
    point,
    ref: refOf(element, new Rows()),
    mention: mention(element),
    kind: skinOf(element) ? "choice" : kindOf(element),
    isDropdown: kindOf(element) === "" && isDropdown(element),
    isSkinned: skinOf(element) !== undefined,
    isSearch: element.matches(
      "[type=search]:not([aria-controls][aria-autocomplete]),[name=q],search *,[role=search] *",
    ),
    role: roleOf(element),
    offers: kindOf(element) !== "text" || !offersChoices(element) ? "" : backingOf(element) ? "only" : "suggestions",
    isFrame: isFrame(element),
    isSecret: isSecret(element),
  };
}

/** With isGuarded, real input at the point is watched from now on. */
export async function aim(target: Target, how: How): Promise<Aim | Obstacle | null> {
  const { need, isExact } = how;
  const resolved = resolve(target, how);
  if (!resolved) {
    const place =
      target.within && (need === "press" || need === "point") && !isExact ? placeOf(target.within) : undefined;
    return place ? { miss: "hidden", mention: "", holder: refOf(place, new Rows()) } : null;
  }
  const element = need === "edit" ? fieldOf(resolved) : resolved;
  const found = how.describes ? describe(element, target) : undefined;
  return { ...(await aimAt(element, target, how)), found };
}

async function aimAt(element: Element, target: Target, { need, attempt, isGuarded }: How): Promise<Aim | Obstacle> {
  if (need === "exist") return take(element);
  const miss = (why: Miss): Obstacle => {
    const holder = /hidden|noPointerEvents/.test(why.miss) && need !== "show" ? holderOf(element) : undefined;
    return { ...why, mention: mention(element), holder: holder && refOf(holder, new Rows()) };
  };
  const control = closest(element, (at) => isControl(roleOf(at))) ?? element;
  if ((need === "press" || need === "edit") && isDisabled(control)) return miss({ miss: "disabled" });
  if (
    need === "edit" &&
    kindOf(element) !== "choice" &&
    (element.matches("[readonly]") || element.ariaReadOnly === "true")
  ) {
    // Fields that ward off autofill drop the attribute once they have the focus.
    if (attempt === 0) focus(element, "keep");
    else if (attempt === FOCUSED_ATTEMPTS) leave(element);
    if (element.matches("[readonly]") || element.ariaReadOnly === "true") return miss({ miss: "readOnly" });
  }
  let point: Point | Miss = { x: target.x ?? 0, y: target.y ?? 0 };
  if (target.x === undefined) {
    const surface = surfaceOf(element);
    if (!surface) return miss({ miss: "hidden" });
    if (need === "show") return take(element, centreInView(surface));
    if (attempt < MAX_MOVING_ATTEMPTS && (await isMoving(surface))) return miss({ miss: "moving" });
    // A name that is a few words of a paragraph means those words.
    const [piece] =
      target.name && !isControl(roleOf(element)) && element.textContent.trim().length > target.name.length
        ? rangesOf(element, target.name)
        : [];
    point = findPoint(element, surface, attempt, piece);
    // A terminal keeps the field that takes its keys out of sight.
    if (
      "miss" in point &&
      point.miss === "offscreen" &&
      need === "edit" &&
      kindOf(element) === "text" &&
      isProxy(element)
    )
      return take(element);
    if ("miss" in point && point.miss === "covered") dismissPopupOver(surface);
    if ("miss" in point) return miss(point);
  }
  if (need !== "press" && need !== "point") return take(element, point);
  if (isGuarded) arm(element, point);
  return { ...take(element, point), isFrame: embedsDocument(elementAt(point.x, point.y)) };
}

/** What shows the hidden element, or may, while the pointer is over it. */
function holderOf(hidden: Element): Element | undefined {
  const isPointed = (at: Element): boolean =>
    isShown(at) && at.clientHeight * at.clientWidth > 4 && getComputedStyle(at).pointerEvents !== "none";
  const holder = closest(parentOf(hidden), isPointed);
  return holder && !holder.matches("body,html") && (isSmall(holder, MAX_ROW) || isShownOnHover(hidden))
    ? holder
    : undefined;
}

function centreInView(element: Element): Point {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  const isInside = top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
  element.scrollIntoView({ block: isInside ? "nearest" : "center", inline: "nearest", behavior: "instant" });
  const box = boxesOf(element)[0] ?? element.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Takes a point of a child frame into this frame, if the child can be reached there. */
export function passOut(frameId: number, inner: Point, need: Need, isGuarded: boolean): Point | Miss {
  const owner = ownerOf(frameId);
  if (!owner) return { miss: "frameHidden" };
  rememberAround(owner);
  const point = outward(owner, inner);
  if (need === "exist" || need === "show") return point;
  const hit = elementAt(point.x, point.y);
  if (hit !== owner) return coveredBy(owner, hit);
  if (need === "press" && isGuarded) arm(undefined, point);
  if (need === "edit" && quirks.framesNeedFocus) (owner as HTMLElement).focus({ preventScroll: true });
  return point;
}
