// Where an element is drawn, also when it has no box of its own.

export function boxesOf(element: Element): DOMRect[] {
  const hasArea = (box: DOMRect): boolean => box.width > 0 && box.height > 0;
  if (element instanceof HTMLAreaElement) return areaBoxes(element);
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length > 0) return own;
  // display: contents, or a box that its floating or positioned content has left empty.
  const content = document.createRange();
  content.selectNodeContents(element);
  const inner = [...content.getClientRects()].filter(hasArea).slice(0, 4);
  return inner.length > 0 || element.localName !== "label" ? inner : [drawingOf(element)].filter(hasArea);
}

/** The box that CSS draws for an empty label. */
function drawingOf(label: Element): DOMRect {
  const { x, y } = label.getBoundingClientRect();
  const { width, height } = getComputedStyle(label, "::before");
  return new DOMRect(x, y, Number.parseFloat(width) || 0, Number.parseFloat(height) || 0);
}

/** The picture of an image map's area. */
export function imageOf(area: Element): Element | null {
  const name = area.closest("map")?.name;
  return name ? document.querySelector(`img[usemap="#${CSS.escape(name)}"]`) : null;
}

function areaBoxes(area: HTMLAreaElement): DOMRect[] {
  const image = imageOf(area)?.getBoundingClientRect();
  if (!image) return [];
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = numbers.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (corners.length < 4) return [image];
  const [xs, ys] = [corners.filter((_, at) => at % 2 === 0), corners.filter((_, at) => at % 2 === 1)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

export function floats(element: Element): boolean {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}
