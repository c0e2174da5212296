// Roles and names for a page's own document. It is injected when first needed, since most pages never ask.

import type { AccessibilityNode, BoundingBox, VisionElement } from "../../sdk/web/web-agent";
import { nameOf } from "../page/aria/name";
import { isControl, roleOf } from "../page/aria/role";
import { eachChild, keepToOpenRoots, squeeze } from "../page/dom/dom";
import { isSecret } from "../page/dom/secrets";

const MAX_NODES = 10_000;
const MAX_CONTROLS = 500;

export interface Inspector {
  inspectForPage?(request: { what?: string; area?: BoundingBox }): unknown;
}

function isShown(element: Element): boolean {
  const isRendered =
    element.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === "contents";
  return isRendered && element.getAttribute("aria-hidden") !== "true";
}

function tree(): AccessibilityNode {
  let room = MAX_NODES;
  const childrenOf = (parent: Element): AccessibilityNode[] => {
    const nodes: AccessibilityNode[] = [];
    eachChild(parent, (child) => {
      const text = child instanceof Text ? squeeze(child.data) : "";
      if (text && room-- > 0) nodes.push({ role: "text", name: text, children: [] });
      else if (child instanceof Element && isShown(child) && room-- > 0) nodes.push(...nodesOf(child));
    });
    return nodes;
  };
  const nodesOf = (element: Element): AccessibilityNode[] => {
    const [role, children] = [roleOf(element), childrenOf(element)];
    if (["", "generic", "none", "presentation"].includes(role)) return children;
    const name = nameOf(element, role);
    const hasValue = element.matches("input:not([type=checkbox],[type=radio]), textarea, select") && !isSecret(element);
    const value = hasValue ? (element as HTMLInputElement).value : undefined;
    return [{ role, name, value, children: children.filter((child) => child.role !== "text" || child.name !== name) }];
  };
  return { role: "document", name: document.title, children: childrenOf(document.documentElement) };
}

function selectorOf(element: Element): string {
  const [byId, parent] = [`#${CSS.escape(element.id)}`, element.parentElement];
  if (element.id && document.querySelector(byId) === element) return byId;
  return parent ? `${selectorOf(parent)} > :nth-child(${[...parent.children].indexOf(element) + 1})` : ":root";
}

function controlsIn(area: BoundingBox): VisionElement[] {
  const found: VisionElement[] = [];
  for (const element of document.querySelectorAll("*")) {
    const role = roleOf(element);
    if (found.length === MAX_CONTROLS || !isControl(role) || !isShown(element)) continue;
    const { x, y, width, height } = element.getBoundingClientRect();
    if (width > 0 && x < area.x + area.width && x + width > area.x && y < area.y + area.height && y + height > area.y)
      found.push({
        selector: selectorOf(element),
        role,
        name: nameOf(element, role),
        boundingBox: { x, y, width, height },
        annotationId: found.length + 1,
      });
  }
  return found;
}

keepToOpenRoots();
(globalThis as Inspector).inspectForPage = ({ what, area }) =>
  what === "controls" && area ? controlsIn(area) : tree();
