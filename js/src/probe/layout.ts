// Faults of layout that axe-core does not look for.
import { runs, shown } from "./content";

export type Fault = [element: Element, rule: string, message: string];

export const SMALLEST_TARGET_PX = 24;
export const WIDEST_TOUCH_PX = 1024;
export const CONTROLS = "a[href], button, input, select, textarea, summary, [role=button], [role=tab], [role=switch]";

/** The nearest box, from this element up, that cuts or scrolls what leaves it. */
function container(from: Element | null): Element | null {
  for (let at = from; at && at !== document.body && at !== document.documentElement; at = at.parentElement) {
    const { overflowX, overflowY, display } = getComputedStyle(at);
    if ((overflowX !== "visible" || overflowY !== "visible") && display !== "inline") return at;
  }
  return null;
}

function isFixed(element: Element | null): boolean {
  return element !== null && (getComputedStyle(element).position === "fixed" || isFixed(element.parentElement));
}

export function* overflow(): Generator<Fault> {
  const root = document.scrollingElement ?? document.documentElement;
  const excess = root.scrollWidth - root.clientWidth;
  if (excess <= 1 || !document.body) return;
  const backwards = getComputedStyle(document.body).direction === "rtl";
  const outside = ({ left, right }: DOMRect) => (backwards ? -left : right - root.clientWidth) > 1;
  const wide = new Set<Element>();
  for (const element of document.querySelectorAll("body, body *")) {
    if (outside(element.getBoundingClientRect()) && !container(element.parentElement)) wide.add(element);
  }
  for (const { element, rect } of runs(document.body)) if (outside(rect) && !container(element)) wide.add(element);
  const outermost = [...wide].filter((element) => !wide.has(element.parentElement as Element) && !isFixed(element));
  for (const element of outermost.length ? outermost : [document.body]) {
    yield [element, "overflow", `It reaches past the viewport, and the page is ${excess} px too wide.`];
  }
}

export function* clippedText(): Generator<Fault> {
  const reported = new Set<Element>();
  for (const { element, rect, text } of runs(document.documentElement)) {
    const box = container(element);
    if (!box || reported.has(box) || element instanceof SVGElement || isFixed(element) !== isFixed(box)) continue;
    const [style, edge] = [getComputedStyle(box), box.getBoundingClientRect()];
    const onPurpose = style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none";
    // Text that is wholly outside, or in a box of no size, is hidden and not cut: a slide, or a screen reader's label.
    const partly = rect.left < edge.right && rect.right > edge.left && rect.top < edge.bottom && rect.bottom > edge.top;
    if (onPurpose || !partly || edge.width <= 2 || edge.height <= 2) continue;
    const cuts = (overflow: string) => overflow === "hidden" || overflow === "clip";
    const leading = Number.parseFloat(getComputedStyle(element).fontSize) * 0.35;
    const across = cuts(style.overflowX) && Math.max(rect.right - edge.right, edge.left - rect.left) > 2;
    const down = cuts(style.overflowY) && Math.max(rect.bottom - edge.bottom, edge.top - rect.top) > leading;
    if (!across && !down) continue;
    reported.add(box);
    yield [box, "clipped-text", `It cuts off the text “${text.slice(0, 60)}”.`];
  }
}

/** Targets that are small even with room around them. axe-core finds those that are small and crowded. */
export function* smallTargets(): Generator<Fault> {
  if (innerWidth > WIDEST_TOUCH_PX) return;
  for (const element of document.querySelectorAll<HTMLInputElement>(CONTROLS)) {
    const { width, height } = element.getBoundingClientRect();
    if (!shown(element) || element.disabled || element.labels?.length || Math.min(width, height) <= 2) continue;
    const isText = element.matches("a, summary") && element.textContent?.trim();
    if (isText && getComputedStyle(element).display === "inline") continue;
    const stretched = ["::before", "::after"].some((part) => getComputedStyle(element, part).position === "absolute");
    if (!stretched && Math.round((isText ? Math.max : Math.min)(width, height)) < SMALLEST_TARGET_PX) {
      const size = `${Math.round(width)} by ${Math.round(height)} px`;
      yield [element, "tap-target", `It is ${size}. A finger needs at least ${SMALLEST_TARGET_PX} px each way.`];
    }
  }
}
