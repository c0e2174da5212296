// Monaco, Ace and CodeMirror 5 take input in a hidden element, which holds only scraps of the text. They draw the text elsewhere.

import { drawsOnlyPart } from "./virtual";

const EDITORS = [
  {
    root: ".monaco-editor",
    input: ".native-edit-context, textarea.inputarea",
    lines: ".view-lines > .view-line",
    sheet: ".view-lines",
  },
  {
    root: ".ace_editor",
    input: "textarea.ace_text-input",
    lines: ".ace_text-layer .ace_line",
    sheet: ".ace_scrollbar-v > *",
  },
  {
    root: ".CodeMirror",
    input: ".CodeMirror > div > textarea",
    lines: ".CodeMirror-code .CodeMirror-line",
    sheet: ".CodeMirror-sizer",
  },
];

export interface CodeEditor {
  root: Element;
  /** The lines that are drawn. They are reused as the editor scrolls, so their order is in their position. */
  lines(): Element[];
  /** As tall as the whole text. */
  sheet: Element | null;
}

export function codeEditorOf(field: Element): CodeEditor | undefined {
  const kind = EDITORS.find(({ input }) => field.matches(input));
  const root = kind && field.closest(kind.root);
  if (!root) return undefined;
  const topOf = (line: Element): number => line.getBoundingClientRect().top;
  return {
    root,
    sheet: root.querySelector(kind.sheet),
    lines: () => [...root.querySelectorAll(kind.lines)].sort((a, b) => topOf(a) - topOf(b)),
  };
}

export function isDrawnText(element: Element): boolean {
  return element.matches(".monaco-editor .view-lines, .ace_text-layer, .CodeMirror-code");
}

export function drawnText({ lines }: CodeEditor): string {
  return lines()
    .map((line) => line.textContent.replaceAll("\u00a0", " ").replaceAll("\u200b", ""))
    .join("\n");
}

/** Whether an editor of any kind holds more than it draws. */
export function isPartlyDrawn(field: Element): boolean {
  const editor = codeEditorOf(field);
  if (!editor) return drawsOnlyPart(field) || field.querySelector(".cm-gap") !== null;
  const drawn = editor.lines().reduce((sum, line) => sum + line.getBoundingClientRect().height, 0);
  const fillsView = drawn >= editor.root.clientHeight * 0.8;
  const first = editor.lines()[0];
  const isScrolled = first instanceof HTMLElement && first.offsetTop > 2 * first.offsetHeight;
  return isScrolled || (fillsView && (editor.sheet?.clientHeight ?? 0) > drawn + 40);
}

/** Whether a field is for code, where keys would bring indentation and closing brackets. */
export function isForCode(field: Element): boolean {
  return (
    codeEditorOf(field) !== undefined ||
    field.matches(".cm-content") ||
    /mono|courier|consolas|menlo/i.test(getComputedStyle(field).fontFamily)
  );
}
