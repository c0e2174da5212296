// What a press or a key looks meant to do. The requests that come of it are judged by that, and put down to it.

import { type Cause, deletionAt, kindMeantBy, meansReading, meansSearch, type Risk } from "../../base/intent";
import { clip, quote } from "../../base/text";
import { type Key, MASKED, type Point, SECRET_NAME } from "../../base/wire.gen";
import { isControl, roleOf } from "../aria/role";
import { isForCode } from "../dom/code-editors";
import { allElements, closest, elementAt, embedsDocument, focusedElement } from "../dom/dom";
import { isSecret } from "../dom/secrets";
import { isShown, readableText } from "../dom/visibility";
import { refOf } from "../snapshot/refs";
import { Rows } from "../snapshot/rows";
import { fieldValue, kindOf, offersChoices } from "../snapshot/values";
import {
  contextOf,
  fieldsNear,
  fieldsOfForm,
  formOf,
  hiddenIn,
  isFilled,
  isSearchField,
  labelOf,
  MAX_LABEL,
  submits,
  submitterOf,
  takesCard,
} from "./context";

import { hasWriteAttribute, intentOfPress, isMessageBox, narrowsAList, ONLY_CHOOSES } from "./controls";

/** typed is text that goes into the subject before the key is pressed there. */
export type Gesture = { at: Point; button: string; count?: number } | { key: Key; typed?: string };

export interface Foreseen {
  cause?: Cause;
  /** What needs approval whatever the page then sends. */
  risk?: Risk;
  /** What to ask before the input, where its requests cannot be held. */
  ifUnheld?: Risk;
  /** Its request would be another tab's. */
  opensTab?: boolean;
  link?: string;
}

const [ALT, CONTROL, META, SHIFT] = [1, 2, 4, 8];
const ACTS_BY_LINK = /^\P{L}*(unsubscribe|(up|down)?vote)\P{L}*$/iu;
const MOVES = /^(Arrow\w+|Page(Up|Down)|Home|End|Tab|Escape)$/;
const FILES =
  /\.(zip|gz|tgz|bz2|xz|7z|rar|tar|exe|msi|dmg|pkg|deb|rpm|apk|iso|appimage|jar|csv|(doc|xls|ppt)x?|od[tsp]|epub)$/i;
const PASTE: Risk = { kind: "clipboard", action: "Paste whatever your clipboard holds into the page." };

/** Gives the ref of a frame, if the input would go there. */
export function foresee(gesture: Gesture, subject: Element): Foreseen | { frame: number } {
  const element =
    "at" in gesture ? elementAt(gesture.at.x, gesture.at.y) : gesture.typed === undefined ? focusedElement() : subject;
  if (!element) return {};
  if (embedsDocument(element)) return { frame: refOf(element, new Rows()) };
  if ("key" in gesture) return foreseeKey(element, gesture.key, gesture.typed);
  // On Linux the middle button pastes what the person has last selected.
  if (gesture.button === "middle" && element.matches(":read-write")) return { risk: PASTE };
  const pressed = foreseePress(element, "Click");
  const opens =
    gesture.button === "right" ||
    (gesture.count === 2 &&
      pressed.cause?.intent === "unknown" &&
      !closest(element, (at) => isControl(roleOf(at)) && !at.closest("li,[role=row]")));
  return opens && pressed.cause ? { cause: { ...pressed.cause, intent: "reads" } } : pressed;
}

/** For input that is no press: typing, choosing, dragging and the like. */
export function causeOf(verb: string, element: Element): Cause {
  const label = labelOf(element);
  const suggests = verb === "Type in" && (offersChoices(element) || element.hasAttribute("list"));
  const form = formOf(element);
  const button = form && submitterOf(form);
  const reads =
    kindOf(element) !== "" && (suggests || narrowsAList(element, label) || (!!button && meansSearch(labelOf(button))));
  const action = `${verb} ${quote(clip(label, MAX_LABEL))}`;
  return {
    intent: reads ? "reads" : "unknown",
    action,
    details: contextOf(element, []),
    isEdit: !reads && kindOf(element) !== "",
  };
}

function foreseePress(hit: Element, verb: string): Foreseen {
  const isOperable = (at: Element): boolean =>
    at instanceof HTMLLabelElement || at.matches("a[href],button,input,summary") || isControl(roleOf(at));
  const nearest = closest(hit, isOperable);
  const labelled = nearest instanceof HTMLLabelElement ? nearest.control : null;
  // A press on something inside a submit button submits, whatever that something is.
  const control = closest(labelled ?? hit, submits) ?? labelled ?? nearest ?? looseControlAt(hit);
  const label = clip(labelOf(control), MAX_LABEL);
  const action = `${verb} ${quote(label)}`;
  const form = submits(control) ? formOf(control) : null;
  if (form) return foreseeForm(form, control, label, action);
  const link = closest(hit, (at) => at.matches("a[href],area[href]"));
  const address =
    link && !/^\s*(#|javascript:|$)/i.test(link.getAttribute("href") ?? "")
      ? URL.parse(link.getAttribute("href") ?? "", link.baseURI)
      : null;
  const leadsTo = link === control || !nearest ? address : null;
  if (leadsTo && (link?.hasAttribute("download") || FILES.test(leadsTo.pathname)))
    return {
      risk: { kind: "download", action: `${action}, which downloads a file.`, details: [clip(leadsTo.href, 300)] },
      link: leadsTo.href,
    };
  const sendsTo =
    deletionAt(leadsTo) ??
    (leadsTo?.search && ACTS_BY_LINK.test(label) ? leadsTo.origin + leadsTo.pathname : undefined);
  const fields = leadsTo ? [] : fieldsNear(control);
  let intent = sendsTo ? "commits" : intentOfPress(control, label, fields);
  if (intent !== "reads" && !kindOf(control) && takesCard(fields.filter(isFilled))) intent = "pays";
  const chooses =
    ONLY_CHOOSES.test(roleOf(control)) ||
    control.closest("[role=menu],[role=listbox],.dropdown .menu,.dropdown-menu") !== null;
  const cause: Cause = {
    intent,
    action,
    details: contextOf(control, intent === "reads" ? [] : fields),
    sendsTo,
    isEdit: intent === "unknown" && chooses && !leadsTo && kindOf(control) !== "text",
    takesInput: intent === "reads" && meansSearch(label),
    leadsTo: intent === "unknown" ? leadsTo?.href : undefined,
  };
  // A plain link only leads to where the change is made.
  const isPlain = leadsTo && !sendsTo && !control.matches("[role=button],[onclick]") && !hasWriteAttribute(control);
  return {
    cause,
    ifUnheld: isPlain ? undefined : riskOf(cause, fields),
    opensTab: Boolean(sendsTo) && opensTab(link),
    link: address?.href,
  };
}

/** Pages make buttons of any element. The icon in one has no words, so its parents are tried. */
function looseControlAt(hit: Element): Element {
  let climbed = 0;
  return (
    closest(hit, (at) => kindMeantBy(labelOf(at)) !== undefined || readableText(at, 1) !== "" || ++climbed > 2) ?? hit
  );
}

/** label is the submit button's. */
function foreseeForm(form: HTMLFormElement, button: Element | undefined, label: string, action: string): Foreseen {
  const fields = fieldsOfForm(form);
  const texts = fields.filter((field) => /text|editor/.test(kindOf(field)) && isShown(field));
  // A button without words of its own is called Submit.
  const meant = /^submit( query)?$/i.test(label) ? undefined : kindMeantBy(label);
  const attribute = (name: string): string => button?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
  const isSearch = (texts.length > 0 && texts.every(isSearchField)) || narrowsAList(form, "");
  const reads = (meansReading(label, fields.some(isFilled)) || (isSearch && !meant)) && !fields.some(isSecret);
  const isByGet = !/^post$/i.test(attribute("method"));
  // Only its words can say that a form without a method is more than a filter.
  const isPlain = isByGet && (!meant || meant === "download") && !fields.some(isSecret);
  const intent = reads ? "reads" : meant === "pay" || takesCard(fields) ? "pays" : isPlain ? "unknown" : "commits";
  const to = URL.parse(attribute("action"), form.baseURI);
  const sendsTo =
    isByGet && /commits|pays/.test(intent) && to && attribute("action") ? to.origin + to.pathname : undefined;
  const cause: Cause = { intent, action, details: contextOf(button ?? form, fields), sendsTo, takesInput: reads };
  return { cause, ifUnheld: riskOf(cause, fields, form), opensTab: opensTab(form, attribute("target")) };
}

function opensTab(element: Element | null, target = element?.getAttribute("target") ?? ""): boolean {
  const name = target || (document.querySelector("base[target]")?.getAttribute("target") ?? "");
  return (
    !/^(|_self|_top|_parent)$/i.test(name) && !document.querySelector(`:is(iframe,frame)[name="${CSS.escape(name)}"]`)
  );
}

function riskOf({ intent, action, details }: Cause, fields: Element[], form?: HTMLFormElement): Risk | undefined {
  if (intent !== "commits" && intent !== "pays") return undefined;
  const hidden = form ? hiddenIn(form) : [];
  const unseen = hidden
    .filter(([, value]) => value)
    .map(([name, value]) => `  ${name} = ${SECRET_NAME.test(name) ? MASKED : clip(value, 2000)}`);
  return {
    kind: intent === "pays" ? "pay" : "submit",
    action: form ? `${action}, which submits a form.` : `${action}.`,
    details: [
      ...details,
      ...(form ? [`To ${clip(URL.parse(form.getAttribute("action") ?? "", form.baseURI)?.href ?? "", 300)}`] : []),
      ...unseen,
    ],
    state: JSON.stringify([fields.map(fieldValue), hidden]),
  };
}

function foreseeKey(focused: Element, { key, modifiers = 0 }: Key, typed: string | undefined): Foreseen {
  const isCommand = (modifiers & (CONTROL | META)) !== 0;
  if ((isCommand && /^v$/i.test(key)) || (key === "Insert" && modifiers & SHIFT) || key === "Paste")
    return { risk: PASTE };
  if (modifiers & ALT && key.length === 1) {
    const owner = [...allElements()].find((at) => at.getAttribute("accesskey")?.toLowerCase() === key.toLowerCase());
    if (owner) return foreseePress(owner, "Use the shortcut of");
  }
  const kind = kindOf(focused);
  const isPage = focused === document.body || focused === document.documentElement;
  if (key === "Enter" && (kind === "text" || kind === "editor" || (kind && kind !== "file" && formOf(focused)))) {
    const text = isSecret(focused) ? "a secret" : quote(typed ?? "");
    const foreseen = foreseeEnter(
      focused,
      modifiers,
      `${typed === undefined ? "Press" : `Type ${text} and press`} Enter in ${quote(labelOf(focused))}`,
    );
    if (typed && typed.length >= MAX_LABEL && !isSecret(focused))
      foreseen.ifUnheld?.details?.push(`To be typed: ${typed}`);
    return foreseen;
  }
  if ((key === "Enter" || key === " ") && !isPage) return foreseePress(focused, "Press");
  const chord = `${modifiers & CONTROL ? "Control+" : ""}${modifiers & META ? "Meta+" : ""}${modifiers & ALT ? "Alt+" : ""}${key}`;
  const cause = causeOf(`Press ${chord} in`, focused);
  // An arrow changes a select or a slider.
  const onlyMoves = MOVES.test(key) && !modifiers && /^(text|editor|)$/.test(kind);
  return {
    cause: {
      ...cause,
      intent: onlyMoves ? "reads" : cause.intent,
      isEdit: cause.isEdit && !onlyMoves,
      action: isPage ? `Press ${chord}` : cause.action,
    },
  };
}

function foreseeEnter(field: Element, modifiers: number, action: string): Foreseen {
  const form = formOf(field);
  const isLine = field instanceof HTMLInputElement || field instanceof HTMLSelectElement;
  const button = form ? submitterOf(form) : undefined;
  // In an open list it takes the suggestion.
  const chooses = field.ariaExpanded === "true";
  if (form && isLine) {
    const foreseen = foreseeForm(form, button, button ? labelOf(button) : "", action);
    return chooses ? { cause: foreseen.cause } : foreseen;
  }
  const sends =
    isLine ||
    (modifiers === SHIFT && isForCode(field)) ||
    (modifiers & (CONTROL | META)) !== 0 ||
    (!(modifiers & SHIFT) && isMessageBox(field));
  const fields = fieldsNear(field);
  const intent = isSearchField(field) ? "reads" : sends && !chooses ? "commits" : "unknown";
  const cause: Cause = { intent, action, details: contextOf(field, fields), takesInput: intent === "reads" };
  return { cause, ifUnheld: riskOf(cause, fields) };
}
