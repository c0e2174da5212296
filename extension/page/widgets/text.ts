// Text in fields and editors: selecting a piece of it, breaking its lines, and finding where typed text has gone.

import { refusal } from "../../base/failure";
import { coreOf, occurrences, quote } from "../../base/text";
import type { Point } from "../../base/wire.gen";
import { codeEditorOf, isForCode, isPartlyDrawn } from "../dom/code-editors";
import { closest, focusedElement, isSmall, parentOf } from "../dom/dom";
import { isSecret } from "../dom/secrets";
import { isShown } from "../dom/visibility";
import { focus, notePlaced } from "../input/focus";
import { newWords } from "../snapshot/changes";
import { mention } from "../snapshot/describe";
import { fieldOf, fieldValue, isProxy, kindOf } from "../snapshot/values";
import { rangesOf } from "../target/text";

const DOCUMENT_HEIGHT = 90;

export interface Selected {
  /** The field's value, and where the piece is in it. */
  value: string;
  start: number;
  end: number;
  /** Where to press for the piece's two ends, in an editor that takes no selection from a script. */
  ends?: Point[];
  isPartial: boolean;
}

/** The field or the element that has the one place where this frame shows the piece. */
export function holderOf(piece: string): Element | undefined {
  const fields = [...document.querySelectorAll("input,textarea")].filter(
    (at) => kindOf(at) === "text" && !isSecret(at) && isShown(at),
  );
  const holders = [
    ...fields.flatMap((field) => occurrences(fieldValue(field), piece).map(() => field)),
    ...rangesOf(document.documentElement, piece).map(({ commonAncestorContainer: node }) =>
      node instanceof Element ? node : parentOf(node),
    ),
  ];
  if (holders.length > 1) throw notOnce("The page", piece, holders.length);
  return holders[0] ?? undefined;
}

function notOnce(what: string, piece: string, count: number): Error {
  return count === 0
    ? refusal(
        "not_found",
        `${what} does not show ${quote(piece)}.`,
        "Give a piece of its text as it stands. A long editor shows only what it is scrolled to.",
      )
    : refusal(
        "ambiguous",
        `${what} has ${quote(piece)} ${count} times.`,
        "Give more of the text around it, or name a smaller element.",
      );
}

export function select(element: Element, piece: string, caret?: "before" | "after" | null): Selected {
  const field = fieldOf(element);
  if (isSecret(field))
    throw refusal(
      "not_actionable",
      `${mention(field)} holds a secret, which is not searched.`,
      "Type all of it anew, with clear.",
    );
  const kind = kindOf(field);
  const value = kind ? fieldValue(field) : "";
  const places = occurrences(value, piece);
  const [start = 0, end = 0] = places[0] ?? [];
  const selected = { value, start, end, isPartial: kind === "editor" && isPartlyDrawn(field) };
  if (
    kind === "text" &&
    (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) &&
    (places.length > 0 || field === element)
  ) {
    if (places.length !== 1) throw notOnce(mention(field), piece, places.length);
    focus(field, "keep");
    if (field.selectionStart === null) return selected;
    field.setSelectionRange(caret === "after" ? end : start, caret === "before" ? start : end);
    notePlaced(field);
    return selected;
  }
  const code = codeEditorOf(field);
  const ranges = code ? code.lines().flatMap((line) => rangesOf(line, piece)) : rangesOf(element, piece);
  const [range] = ranges;
  if (!range || ranges.length > 1) throw notOnce(mention(element), piece, ranges.length);
  if (code) return { ...selected, ends: endsOf(range) };
  const host = closest(
    parentOf(range.startContainer),
    (at) => kindOf(at) === "editor" && !at.parentElement?.isContentEditable,
  );
  if (host) focus(host, "keep");
  else (focusedElement() as HTMLElement | null)?.blur();
  parentOf(range.startContainer)?.scrollIntoView({ block: "nearest", behavior: "instant" });
  if (caret) range.collapse(caret === "before");
  getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  if (host) notePlaced(host);
  return selected;
}

function endsOf(range: Range): Point[] {
  const boxes = [...range.getClientRects()];
  const [first = new DOMRect(), last = first] = [boxes[0], boxes.at(-1)];
  return [
    { x: first.left + 1, y: first.top + first.height / 2 },
    { x: last.right - 1, y: last.top + last.height / 2 },
  ];
}

/**
 * Many editors make a line only when they see Enter, and in a chat Enter sends. So Enter is for what is plainly a
 * document, and code and chats get no key at all.
 */
export function lineBreakFor(editor: Element, maySend: boolean): "enter" | "shift" | "text" {
  if (maySend || isForCode(editor) || editor.ariaMultiLine === "false") return "text";
  const frame = closest(
    editor,
    (at) => !isSmall(at, 3000) || at.querySelector("[role=toolbar],[class*=toolbar i]") !== null,
  );
  const hasToolbar = frame && !frame.matches("body,html") && frame.clientHeight < editor.clientHeight + 200;
  return hasToolbar || editor === document.body || editor.clientHeight >= DOCUMENT_HEIGHT ? "enter" : "shift";
}

/** "shown" if the page has made the text its own, as tags or cells; "mentioned" if it may only be quoting it. */
export function whereTaken(field: Element, text: string): "shown" | "mentioned" | "" {
  const value = fieldValue(field);
  // The boxes of a date or a number pass the focus on when they are full.
  const passesOn = field instanceof HTMLInputElement && value.length === field.maxLength && field !== focusedElement();
  const fresh = newWords(passesOn || isProxy(field)).filter((words) => words !== value);
  const shown = coreOf((passesOn ? value : "") + fresh.join(""));
  const pieces = text
    .split(/[,;\n\t]/)
    .filter((piece, at, all) => coreOf(piece) && !(at > 0 && at === all.length - 1 && piece.trim() === value.trim()));
  if (pieces.length === 0 || !pieces.every((piece) => shown.includes(coreOf(piece)))) return "";
  const isComplaint =
    field.ariaInvalid === "true" ||
    fresh.some((words) => words.split(/\s+/).length > text.split(/[\s,;]+/).length * 2 + 1);
  return isProxy(field) || !isComplaint ? "shown" : "mentioned";
}
