// Whether a press or a key would submit, pay or download. docs/security.md lists what this misses.

import { kindMeantBy, type Risk } from "../../base/intent";
import { quote } from "../../base/text";
import type { Key, Point } from "../../base/wire.gen";
import { isControl, roleOf } from "../aria/role";
import { allElements, closest, elementAt, embedsDocument, focusedElement } from "../dom/dom";
import { isSecret } from "../dom/secrets";
import { readableText } from "../dom/visibility";
import { hintsOf } from "../snapshot/describe";
import { refOf } from "../snapshot/refs";
import { Rows } from "../snapshot/rows";
import { kindOf } from "../snapshot/values";
import { contentsNear, formOf, formRisk, isSearchField, labelOf, MAX_LABEL, submits, submitterOf } from "./submission";

/** typed is text that goes into the subject before the key is pressed there. */
export type Gesture = { at: Point; button: string } | { key: Key; typed?: string };

/** The input would go to the frame with that ref, or the link would lead to that address. */
type Foreseen = { frame: number } | { risk?: Risk; link?: string };

const [ALT, CONTROL, META, SHIFT] = [1, 2, 4, 8];
/** Longer text that is not a button's is prose. */
const MAX_LOOSE_WORDS = 4;
const ONLY_CHOOSES =
  /^(tab|option|treeitem|combobox|listbox|textbox|searchbox|slider|spinbutton|(menuitem)?(checkbox|radio)|switch)$/;
const FILES =
  /\.(zip|gz|tgz|bz2|xz|7z|rar|tar|exe|msi|dmg|pkg|deb|rpm|apk|iso|appimage|jar|csv|(doc|xls|ppt)x?|od[tsp]|epub)$/i;
const WRITES = ["data-method", "data-turbo-method", "hx-post", "hx-put", "hx-patch", "hx-delete"];
const PASTE: Risk = { kind: "clipboard", action: "Paste whatever your clipboard holds into the page." };

export function foresee(gesture: Gesture, subject: Element): Foreseen {
  const element =
    "at" in gesture ? elementAt(gesture.at.x, gesture.at.y) : gesture.typed === undefined ? focusedElement() : subject;
  if (!element) return {};
  if (embedsDocument(element)) return { frame: refOf(element, new Rows()) };
  if ("key" in gesture) return foreseeKey(element, gesture.key, gesture.typed);
  // On Linux the middle button pastes what the person has last selected.
  if (gesture.button === "middle" && element.matches(":read-write")) return { risk: PASTE };
  return gesture.button === "right" ? {} : foreseePress(element, "Click");
}

function foreseePress(hit: Element, verb: string): Foreseen {
  const isOperable = (at: Element): boolean =>
    at instanceof HTMLLabelElement || at.matches("a[href],button,input") || isControl(roleOf(at));
  const nearest = closest(hit, isOperable);
  const labelled = nearest instanceof HTMLLabelElement ? nearest.control : null;
  // A press on something inside a submit button submits, whatever that something is.
  const control = closest(labelled ?? hit, submits) ?? labelled ?? nearest ?? looseControlAt(hit);
  const label = labelOf(control);
  const action = `${verb} ${quote(label)}`;
  const form = submits(control) ? formOf(control) : null;
  if (form) return { risk: formRisk(form, control, label, action) };
  const link = closest(hit, (at) => at.matches("a[href],area[href]"));
  const address = link && URL.parse(link.getAttribute("href") ?? "", link.baseURI);
  const kind = kindOfPress(control, label, link === control || !nearest ? link : null);
  if (kind === "download")
    return {
      risk: {
        kind,
        action: `${action}, which downloads a file.`,
        details: address ? [address.href.slice(0, 300)] : [],
      },
      link: address?.href,
    };
  return { risk: kind && { kind, action: `${action}.`, ...contentsNear(control) }, link: address?.href };
}

/** Pages make buttons of any element. The icon in one has no words, so its parents are tried. */
function looseControlAt(hit: Element): Element {
  let climbed = 0;
  return (
    closest(hit, (at) => kindMeantBy(labelOf(at)) !== undefined || readableText(at, 1) !== "" || ++climbed > 2) ?? hit
  );
}

function kindOfPress(control: Element, label: string, link: Element | null): Risk["kind"] | undefined {
  const meant = kindMeantBy(label.slice(0, MAX_LABEL));
  if (WRITES.some((name) => !/^get$/i.test(control.getAttribute(name) ?? "get")))
    return meant === "pay" ? meant : "submit";
  const href = link?.getAttribute("href") ?? "";
  if (link && !/^\s*(#|javascript:|$)/i.test(href)) {
    const { pathname = "", search = "" } = URL.parse(href, link.baseURI) ?? {};
    if (link.hasAttribute("download") || FILES.test(pathname)) return "download";
    // Some sites delete on a plain link, which then names the verb and the thing.
    const deletes = meant === "submit" && /\b(delete|remove|destroy|unsubscribe)\b/i.test(pathname + search);
    if (deletes && (search !== "" || /\/\d+(\/|$)/.test(pathname))) return "submit";
    if (!link.matches("[role=button],[onclick]")) return undefined;
  }
  const role = roleOf(control);
  if (
    ONLY_CHOOSES.test(role) ||
    control.matches("summary,:read-write,[type=file],[aria-haspopup]:not([aria-haspopup=false])")
  )
    return undefined;
  return role === "button" ||
    role === "menuitem" ||
    label.split(/\s+/).length <= MAX_LOOSE_WORDS ||
    !readableText(control, 1)
    ? meant
    : undefined;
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
  if (key === "Enter" && (kind === "text" || kind === "editor" || (kind && kind !== "file" && formOf(focused)))) {
    const text = isSecret(focused) ? "a secret" : quote(typed ?? "");
    const risk = enterRisk(
      focused,
      modifiers,
      `${typed === undefined ? "Press" : `Type ${text} and press`} Enter in ${quote(labelOf(focused))}`,
    );
    const isLong = risk && typed && typed.length >= MAX_LABEL && !isSecret(focused);
    return { risk: isLong ? { ...risk, details: [...(risk.details ?? []), `To be typed: ${typed}`] } : risk };
  }
  const isPage = focused === document.body || focused === document.documentElement;
  return (key === "Enter" || key === " ") && !isPage ? foreseePress(focused, "Press") : {};
}

function enterRisk(field: Element, modifiers: number, action: string): Risk | undefined {
  // It takes the suggestion. If the page submits as well, that is held when it happens.
  if (field.ariaExpanded === "true") return undefined;
  const form = formOf(field);
  const isLine = field instanceof HTMLInputElement || field instanceof HTMLSelectElement;
  const button = form && submitterOf(form);
  if (form && isLine) return formRisk(form, button, button ? labelOf(button) : "", action);
  if (isSearchField(field)) return undefined;
  const isCommand = (modifiers & (CONTROL | META)) !== 0;
  if (!isLine && !isCommand && (modifiers & SHIFT || !isMessageBox(field))) return undefined;
  return { kind: "submit", action: `${action}, which may send it.`, ...contentsNear(field) };
}

/** In a chat, Enter sends. In a document it begins a line. */
export function isMessageBox(field: Element): boolean {
  const words = `${labelOf(field)} ${hintsOf(field)} ${field.ariaPlaceholder} ${field.getAttribute("enterkeyhint")}`;
  if (/message|chat|reply|comment|prompt|\bask\b|\bsend\b|消息|訊息|[评評][论論]|回[复覆]|聊天/i.test(words))
    return true;
  let climbed = 0;
  const hasSendButton = (at: Element): boolean =>
    [...at.querySelectorAll("button,[role=button]")]
      .slice(0, 30)
      .some((button) => /\bsend\b|[发發傳]送|送[信出]/i.test(labelOf(button)));
  return closest(field, (at) => ++climbed > 6 || hasSendButton(at)) !== null && climbed <= 6;
}
