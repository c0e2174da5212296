// Monaco takes input in a hidden element, which holds only scraps of the text. It draws the text elsewhere.

export function isMonaco(field: Element): boolean {
  return field.matches(".monaco-editor :is(.native-edit-context, textarea.inputarea)");
}

/** The lines that are drawn. They are reused as the editor scrolls, so their order is in their position. */
export function monacoText(field: Element): string {
  const lines = [...(field.closest(".monaco-editor")?.querySelectorAll<HTMLElement>(".view-lines > .view-line") ?? [])];
  return lines
    .sort((a, b) => a.offsetTop - b.offsetTop)
    .map((line) => line.textContent.replaceAll("\u00a0", " "))
    .join("\n");
}
