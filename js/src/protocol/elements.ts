/** A form's own `children` is its field of that name, if it has one. */
export const childrenOf = (element: Element): HTMLCollection => Reflect.get(Element.prototype, "children", element);

/** Child positions from the root element. */
export function pathOf(element: Element): number[] {
  return element.parentElement ? [...pathOf(element.parentElement), positionOf(element)] : [];
}

export function positionOf(element: Element): number {
  return element.parentElement ? [...childrenOf(element.parentElement)].indexOf(element) : -1;
}

export function descend(from: Element | undefined, path: number[]): Element | undefined {
  return path.reduce<Element | undefined>((element, position) => element && childrenOf(element)[position], from);
}
