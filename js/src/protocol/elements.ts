/** A form's own `children` is its field of that name, if it has one. */
export const childrenOf = (element: Element): HTMLCollection => Reflect.get(Element.prototype, "children", element);

/** Child positions from the root element. */
export function pathOf(element: Element): number[] {
  return element.parentElement ? [...pathOf(element.parentElement), positionOf(element)] : [];
}

/** Siblings are counted together, or asking for each row of a long table would take quadratic time. */
const positions = new WeakMap<Element, number>();

export function positionOf(element: Element): number {
  if (!element.parentElement) return -1;
  const siblings = childrenOf(element.parentElement);
  if (siblings[positions.get(element) ?? -1] !== element) {
    for (const [position, sibling] of [...siblings].entries()) positions.set(sibling, position);
  }
  return positions.get(element) as number;
}

export function descend(from: Element | undefined, path: number[]): Element | undefined {
  return path.reduce<Element | undefined>((element, position) => element && childrenOf(element)[position], from);
}
