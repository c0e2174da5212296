// Fields whose label is only a text beside them.

import { fold } from "../../base/text";
import { isControl, roleOf } from "../aria/role";
import { closest, contains, isSmall } from "../dom/dom";
import { isShown } from "../dom/visibility";
import { skinOf } from "../snapshot/backing";
import { kindOf } from "../snapshot/values";

const MAX_BELOW = 70;
const MAX_GROUP = 12;

/** The field that a text is the caption of: the one that it points at, the only one close by, or the next. */
export function captionedBy(text: Element, fields: Element[]): Element | undefined {
  const label = text.closest("label");
  // HTML ignores a label for anything but a native field.
  const pointedAt = fields.find(({ id }) => id && id === label?.htmlFor);
  if (pointedAt || label?.control?.checkVisibility())
    return pointedAt ?? fields.find((field) => field === label?.control);
  const control = closest(text, (at) => isControl(roleOf(at)));
  // A list may have its caption on its own face.
  if (control) return fields.find((field) => field === control && kindOf(field) === "choice");
  const group = closest(text, (at) => fields.some((field) => contains(at, field)));
  const inside = fields.filter((field) => group && contains(group, field));
  if (
    inside.length === 1 &&
    group !== document.body &&
    group &&
    isSmall(group, MAX_GROUP) &&
    inside[0]?.matches("[type=checkbox],[type=radio],[role=checkbox],[role=switch]")
  )
    return inside[0];
  const next = inside.find((field) => text.compareDocumentPosition(field) === Node.DOCUMENT_POSITION_FOLLOWING);
  return next && isNextTo(text, next) ? next : undefined;
}

/** On the caption's line or just under it, with no other caption or control between. */
function isNextTo(text: Element, field: Element): boolean {
  const drawn = closest(skinOf(field) ?? field, (at) => isShown(at) && at.clientHeight > 4) ?? field;
  const [from, to] = [text.getBoundingClientRect(), drawn.getBoundingClientRect()];
  const isOnLine = to.top < from.bottom && to.bottom > from.top;
  const isUnder =
    to.top >= from.top && to.top - from.bottom < MAX_BELOW && to.left < from.right && to.right > from.left;
  const between = new Range();
  between.setStartAfter(text);
  between.setEndBefore(field);
  const others = [
    ...(between.commonAncestorContainer as Element).querySelectorAll("label,legend,th,h1,h2,h3,h4,button,a[href]"),
  ];
  const isBetween = (other: Element): boolean =>
    between.intersectsNode(other) &&
    !contains(other, text) &&
    !contains(other, field) &&
    isShown(other) &&
    fold(other.textContent).length > 2;
  return (isOnLine || isUnder) && !others.some(isBetween);
}
