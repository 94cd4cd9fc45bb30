// Which element of the file each live element is. The server stamps numbers on start tags; they are taken off as
// the parser meets them, so the mockup's scripts never see one and a clone never inherits one.
import { descend, positionOf } from "../protocol/elements";
import { page } from "./page";

const STAMP = "data-ds-source";
let numbers = new WeakMap<Element, number>();
let elements: Element[] = [];
let rearranged = false;

function takeStamp(element: Element): void {
  const stamp = element.getAttribute(STAMP);
  if (stamp === null) return;
  element.removeAttribute(STAMP);
  numbers.set(element, Number(stamp));
  elements[Number(stamp)] ??= element;
}

let parsing = true;
function take(records: MutationRecord[]): void {
  for (const record of records) {
    if (!parsing || record.removedNodes.length) rearranged = true;
    for (const node of record.addedNodes) if (node instanceof Element) takeStamp(node);
  }
  if (rearranged && !parsing) observer.disconnect();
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
    parsing = false;
    if (!rearranged) observer.observe(document, { childList: true, characterData: true, subtree: true });
  },
  { once: true },
);

/** All elements in the order that the kernel numbers them, which includes what templates hold. */
function inOrder(parent: ParentNode): Element[] {
  const all = [...parent.querySelectorAll("*")];
  if (!parent.querySelector("template")) return all;
  return all.flatMap((item) => (item instanceof HTMLTemplateElement ? [item, ...inOrder(item.content)] : [item]));
}

/** Whether scripts have added, moved or removed anything, so that the page is no longer just its file. */
export function builtByScript(): boolean {
  take(observer.takeRecords());
  return rearranged || parsing || inOrder(document).length !== page.count;
}

/** Make changes that do not count as a script's. With `renumber`, the page must then be exactly its file. */
export function asSource(change: () => void, renumber: boolean): void {
  take(observer.takeRecords());
  change();
  observer.takeRecords();
  if (!renumber) return;
  elements = inOrder(document);
  numbers = new WeakMap(elements.map((element, number) => [element, number]));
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
  const written = elements[source] ?? (builtByScript() ? undefined : inOrder(document)[source]);
  const found = descend(written, below);
  return found?.isConnected ? found : undefined;
}
