// What the rendered page shows, and where.
import { sourceNumber } from "./places";

const MAX_PASSAGES = 5000;

export function shown(element: Element): boolean {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

function onPage({ left, top, width, height }: DOMRect) {
  const [x, y] = [left + scrollX, top + scrollY];
  return { x: Math.floor(x), y: Math.floor(y), width: Math.ceil(width), height: Math.ceil(height) };
}

export interface Run {
  text: string;
  element: Element;
  rect: DOMRect;
}

/** Each visible text node, including those of open shadow roots. */
export function* runs(root: Node): Generator<Run> {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  const range = document.createRange();
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Element && node.shadowRoot) yield* runs(node.shadowRoot);
    const [text, element] = [node.nodeValue?.replace(/\s+/g, " ").trim(), node.parentElement];
    if (!text || !element || !shown(element)) continue;
    range.selectNodeContents(node);
    const rect = range.getBoundingClientRect();
    if (rect.width && rect.height) yield { text, element, rect };
  }
}

function* labels(root: Element): Generator<Run> {
  for (const element of root.querySelectorAll<HTMLInputElement>("img[alt], [placeholder], input[type=submit]")) {
    const text = (element.alt || element.placeholder || element.value || "").trim();
    if (text && shown(element)) yield { text, element, rect: element.getBoundingClientRect() };
  }
}

/** As JSON, which crosses to Python far faster than objects do. */
export function passages(selector: string | null): string {
  const root = (selector && [...document.querySelectorAll(selector)].find(shown)) || document.documentElement;
  const found = [...runs(root), ...labels(root)].slice(0, MAX_PASSAGES).map(({ text, element, rect }) => ({
    text: wellFormed(text),
    tag: element.localName,
    box: onPage(rect),
    source: sourceNumber(element),
  }));
  return JSON.stringify(found);
}

/** Half of a surrogate pair is not valid JSON text. */
export const wellFormed = (text: string) => text.replace(/\p{Surrogate}/gu, "\ufffd");

export function pageBox() {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return { x: 0, y: 0, width: Math.max(scrollWidth, innerWidth), height: Math.max(scrollHeight, innerHeight) };
}

/** Null for a selector that is not valid. */
export function boxes(selector: string) {
  try {
    const found = [...document.querySelectorAll(selector)].filter(shown);
    if (found.length === 1) found[0]?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    return found.map((element) => onPage(element.getBoundingClientRect())).filter((box) => box.width && box.height);
  } catch {
    return null;
  }
}
