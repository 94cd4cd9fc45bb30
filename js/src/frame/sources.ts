// Which element of the file each live element is. The server stamps numbers on start tags; they are taken off as
// the parser meets them, so the mockup's scripts never see one and a clone never inherits one.
import { descend, positionOf } from "../protocol/elements";
import { page } from "./page";

const STAMP = "data-ds-source";
const IMPLIED = "head, body, tbody, colgroup";
let numbers = new WeakMap<Element, number>();
let elements: Element[] = [];

function takeStamp(element: Element): void {
  const stamp = element.getAttribute(STAMP);
  if (stamp === null) return;
  element.removeAttribute(STAMP);
  numbers.set(element, Number(stamp));
  elements[Number(stamp)] ??= element;
}

function take(records: MutationRecord[]): void {
  for (const record of records) for (const node of record.addedNodes) if (node instanceof Element) takeStamp(node);
}

const observer = new MutationObserver(take);
for (const element of document.querySelectorAll("*")) takeStamp(element);
numbers.set(document.documentElement, 0);
elements[0] = document.documentElement;
observer.observe(document, { childList: true, subtree: true });

// This fires when parsing ends, before deferred scripts and modules run.
document.addEventListener(
  "readystatechange",
  () => {
    take(observer.takeRecords());
    observer.disconnect();
  },
  { once: true },
);

/** All elements in the order that the kernel numbers them, which includes what templates hold. */
function inOrder(parent: ParentNode): Element[] {
  const all = [...parent.querySelectorAll("*")];
  if (!parent.querySelector("template")) return all;
  return all.flatMap((item) => (item instanceof HTMLTemplateElement ? [item, ...inOrder(item.content)] : [item]));
}

/** The element of this number, wherever scripts have put it. One whose tag the file leaves out has no stamp. */
export function writtenElement(source: number): Element | undefined {
  if (elements[source]) return elements[source];
  const all = inOrder(document);
  if (all.length === page.count) return all[source];
  const parent = elements[source + 1]?.parentElement;
  return parent && !numbers.has(parent) ? parent : undefined;
}

export const madeByScript = (element: Element) => !numbers.has(element) && !element.matches(IMPLIED);

/** After an edit has replaced `gone` elements, from the number `first`, by those in `added`. */
export function renumber(first: number, gone: number, added: Element[]): void {
  elements.length = page.count;
  elements = [...elements.slice(0, first), ...added, ...elements.slice(first + gone)];
  page.count = elements.length;
  numbers = new WeakMap(elements.flatMap((element, number) => (element ? [[element, number] as const] : [])));
}

/** The nearest element that is written in the file, and the child positions from there down to this one. */
export function sourceOf(element: Element): { source: number; below: number[] } {
  const below: number[] = [];
  let current = element;
  while (!numbers.has(current) && current.parentElement) {
    below.unshift(positionOf(current));
    current = current.parentElement;
  }
  return { source: numbers.get(current) ?? 0, below };
}

export function elementFrom(source: number, below: number[] = []): Element | undefined {
  const found = descend(writtenElement(source), below);
  return found?.isConnected ? found : undefined;
}
