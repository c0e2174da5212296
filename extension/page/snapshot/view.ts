// Answers a request to read the page or a part of it.

import { pdfRefusal } from "../../base/failure";
import { clip } from "../../base/text";
import type { Line, Navigation, View, WalkParams } from "../../base/wire.gen";
import { authorNameOf } from "../aria/name";
import { roleOf } from "../aria/role";
import { headingLevel } from "../aria/states";
import { isSmall } from "../dom/dom";
import { readableText } from "../dom/visibility";
import { Band } from "./band";
import { rememberPage } from "./changes";
import type { Describer } from "./describe";
import { refOf } from "./refs";
import { flatten } from "./shape";
import { Walker } from "./walk";

const HEADINGS = "h1,h2,h3,h4,h5,h6,[role=heading]";
const PARTS =
  "h1,h2,h3,main,nav,aside,footer,form,dialog[open],[role=main],[role=navigation],[role=dialog],[role=heading]";
const MAX_OUTLINE = 120;
/** A page with more elements than the limit allows at this rate is unlikely to fit. */
const CHARS_PER_ELEMENT = 6;

export function whereabouts(): Navigation {
  const [entry] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  // A script can have gone on to a page that no request has brought.
  const isAsLoaded = URL.parse(entry?.name ?? "")?.pathname === location.pathname;
  const status = location.protocol.startsWith("http") && isAsLoaded ? entry?.responseStatus : undefined;
  return { url: location.href, title: document.title, status };
}

export function refuseIfPDF(): void {
  if (window === top && document.contentType === "application/pdf") throw pdfRefusal();
}

export function view(params: WalkParams, subject?: Element): View {
  refuseIfPDF();
  const root = document.documentElement;
  // document.open leaves no element, until something is written.
  if (!root) return { ...whereabouts(), lines: [] };
  const roots = subject ? sectionOf(subject) : [root];
  let size = 0;
  const read = (band?: Band): View => {
    const walker = new Walker({ ...params, limit: band ? params.limit * 3 : params.limit, band, subject });
    const lines = flatten(walker.walk(roots), walker.describer, params);
    size = walker.size;
    const outline = band ? outlineOf(walker.describer) : undefined;
    return { ...whereabouts(), lines, partial: walker.partial, unseen: walker.unseen, outline };
  };
  const windowed =
    params.screens === undefined || subject ? undefined : () => read(new Band(params.screens ?? 1, params.limit));
  let result: View;
  if (windowed && (params.windowed || !isSmall(root, Math.ceil(params.limit / CHARS_PER_ELEMENT)))) {
    result = windowed();
    // Many elements with little to show, as in a deeply nested app, may still fit whole.
    const mayFit = !params.windowed && size < params.limit / 2 && isSmall(root, params.limit / 2);
    const whole = mayFit && (result.partial ? read() : asWhole(result));
    if (whole && !whole.partial) result = whole;
  } else {
    result = read();
    if (result.partial && windowed) result = windowed();
  }
  const isPlain = !subject && !params.interactive && !params.includeHidden && !params.search && !params.urls;
  if (isPlain) rememberPage(result.partial || result.outline ? undefined : result.lines);
  return result;
}

/** A band that has left nothing out is the whole page. */
function asWhole(band: View): View {
  return { ...band, lines: band.lines.map((line) => ({ ...line, screen: undefined })), outline: undefined };
}

/** A heading stands for its section: everything up to the next heading of its rank. */
export function sectionOf(element: Element): Element[] {
  if (roleOf(element) !== "heading") return [element];
  const level = headingLevel(element);
  let start = element;
  while (
    !start.nextElementSibling?.textContent.trim() &&
    start.parentElement &&
    start.parentElement !== document.body
  ) {
    start = start.parentElement;
  }
  const section = [start];
  for (let next = start.nextElementSibling; next; next = next.nextElementSibling) {
    const heading = next.matches(HEADINGS) ? next : next.querySelector(HEADINGS);
    if (heading && headingLevel(heading) <= level) break;
    section.push(next);
  }
  return section;
}

function outlineOf(describer: Describer): Line[] {
  let parts = [...document.querySelectorAll(PARTS)].filter((part) => part.checkVisibility());
  if (parts.length > MAX_OUTLINE) parts = parts.filter((part) => part.localName !== "h3");
  return parts.slice(0, MAX_OUTLINE).flatMap((part): Line[] => {
    const role = roleOf(part);
    const name = role === "heading" ? clip(readableText(part, 80, describer.contrast), 80) : authorNameOf(part);
    if (!role || (role === "heading" && !name)) return [];
    const depth = role === "heading" ? Math.max(0, headingLevel(part) - 2) : 0;
    return [{ depth, role, name, ref: refOf(part, describer.rows, role) }];
  });
}
