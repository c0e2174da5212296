type Panels = Partial<Record<"sidePanel" | "sidebarAction", { open(place?: { windowId: number }): Promise<void> }>>;

/** It must be called within the person's click or key press. */
export async function openPanel(windowId: number): Promise<void> {
  const { sidePanel, sidebarAction } = chrome as Panels;
  await (sidebarAction?.open() ?? sidePanel?.open({ windowId }));
}
