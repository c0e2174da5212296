// Attribute readers that roles and names share.

export function words(list: string): Set<string> {
  return new Set(list.split(/\s+/));
}

export function ariaLabelOf(element: Element): string {
  return element.getAttribute("aria-label")?.trim() ?? "";
}

export function labelledBy(element: Element): readonly Element[] {
  const ids = element.getAttribute("aria-labelledby");
  if (ids === null) return [];
  // Assigning elements to the property leaves the attribute empty.
  if (ids === "") return element.ariaLabelledByElements ?? [];
  const root = element.getRootNode() as Partial<Document>;
  return ids.split(/\s+/).flatMap((id) => root.getElementById?.(id) ?? []);
}
