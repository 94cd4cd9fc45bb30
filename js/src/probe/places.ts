// Where an element is written. The frame's runtime takes the server's stamps off, and this reads them as they go.
import { pathOf } from "../protocol/elements";

const numbers = new WeakMap<Node, number>();

function take(records: MutationRecord[]): void {
  for (const { target, oldValue } of records) if (oldValue !== null) numbers.set(target, Number(oldValue));
}

const observer = new MutationObserver(take);
observer.observe(document, { subtree: true, attributeFilter: ["data-ds-source"], attributeOldValue: true });

/** The number of the nearest element that is written in the file. */
export function sourceNumber(element: Element | null): number {
  take(observer.takeRecords());
  return element ? (numbers.get(element) ?? sourceNumber(element.parentElement)) : 0;
}

export function placeOf(element: Element): { source: number; path: number[] } {
  return { source: sourceNumber(element), path: pathOf(element) };
}
