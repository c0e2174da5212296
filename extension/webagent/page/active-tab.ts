// agent.browser.activeTab. The page's own document is read here, where the browser keeps other origins' frames closed.

import type { AccessibilityNode, ActiveTab, BoundingBox, ElementInfo, VisionElement } from "../../../sdk/web/web-agent";
import { call, failure, invalid } from "./channel";
import { annotated } from "./vision";

const WAIT_MS = 30_000;
const POLL_MS = 50;
const MAX_ELEMENTS = 1000;
const MAX_TEXT = 1000;

function boxOf(element: Element): BoundingBox {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

function infoOf(element: Element): ElementInfo {
  const boundingBox = boxOf(element);
  return {
    tagName: element.localName,
    id: element.id || undefined,
    className: element.getAttribute("class") ?? undefined,
    textContent: element.textContent.trim().slice(0, MAX_TEXT),
    attributes: Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
    isVisible: element.checkVisibility({ visibilityProperty: true }) && boundingBox.width * boundingBox.height > 0,
    isEnabled: !element.matches(":disabled, [aria-disabled=true]"),
    boundingBox,
  };
}

function matching(selector: string, limit: number): ElementInfo[] {
  try {
    return [...document.querySelectorAll(selector)].slice(0, limit).map(infoOf);
  } catch {
    throw invalid(`${selector} is not a CSS selector.`);
  }
}

async function reading<T>(read: () => T): Promise<Awaited<T>> {
  await call("tab.mayRead");
  return await read();
}

async function until<T>(find: () => T | undefined | false, timeout: number): Promise<T> {
  for (const end = Date.now() + timeout; ; await new Promise((go) => setTimeout(go, POLL_MS))) {
    const found = find();
    if (found) return found;
    if (Date.now() >= end) throw failure("ERR_TIMEOUT", `It did not happen within ${timeout} ms.`);
  }
}

const getElement = (selector: string): Promise<ElementInfo | null> => reading(() => matching(selector, 1)[0] ?? null);
const act = (action: string, more: object): Promise<void> => call("tab.act", { ...more, action });

export const activeTab: ActiveTab = {
  readability: () => call("tab.readability"),
  getElement,
  querySelector: getElement,
  querySelectorAll: (selector) => reading(() => matching(selector, MAX_ELEMENTS)),
  boundingBox: async (selector) => (await getElement(selector))?.boundingBox ?? null,
  waitForSelector: (selector, { timeout = WAIT_MS, visible } = {}) =>
    reading(() =>
      until(
        () => matching(selector, visible ? MAX_ELEMENTS : 1).find(({ isVisible }) => isVisible || !visible),
        timeout,
      ),
    ),
  // A new document ends the page that waits, so this sees only moves within it.
  async waitForNavigation({ timeout = WAIT_MS } = {}) {
    const from = location.href;
    await reading(() => until(() => location.href !== from, timeout));
  },
  getAccessibilityTree: () => reading(() => call<AccessibilityNode>("inspect", { what: "tree" })),
  click: (selector, options) => act("click", { ...options, selector }),
  fill: (selector, value) => act("fill", { selector, value: String(value) }),
  select: (selector, value) => act("select", { selector, value: String(value) }),
  check: (selector, checked) => act("check", { selector, checked }),
  scrollIntoView: (selector) => act("scroll", { selector }),
  scroll: (to) => act("scroll", to),
  screenshot: (options) => call("tab.screenshot", options),
  async captureForVision(options = {}) {
    const plain = await call<string>("tab.screenshot", options);
    const whole = { x: -scrollX, y: -scrollY, width: document.documentElement.scrollWidth, height: Infinity };
    const viewport = { x: 0, y: 0, width: innerWidth, height: innerHeight };
    const area =
      (options.selector && matching(options.selector, 1)[0]?.boundingBox) || (options.fullPage ? whole : viewport);
    const elements = await call<VisionElement[]>("inspect", {
      what: "controls",
      area: { ...area, height: Math.min(area.height, 1e7) },
    });
    return { screenshot: await annotated(plain, area, elements, options.format), elements };
  },
};
