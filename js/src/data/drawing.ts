// The box that a chart or a figure is drawn in, and the libraries, which load when the first one is drawn.
import type { Host } from "../protocol/data";

const DEFAULT_HEIGHT = 280;
const libraries = new Map<string, Promise<unknown>>();
const drawn = new WeakMap<HTMLElement, () => void>();

export function library<Exports>(host: Host, kind: "charts" | "plotly"): Promise<Exports> {
  const load = async () => {
    const module = { exports: {} };
    new Function("module", "exports", await host<string>({ kind }))(module, module.exports);
    return module.exports;
  };
  if (!libraries.has(kind)) libraries.set(kind, load());
  return libraries.get(kind) as Promise<Exports>;
}

export const onClear = (element: HTMLElement, stop: () => void) => void drawn.set(element, stop);

/** The button that clears a chart's filter stays, since the filter does. */
export function clear(element: HTMLElement): void {
  drawn.get(element)?.();
  drawn.delete(element);
  for (const node of [...element.childNodes]) if (!(node as Element).matches?.("[data-nb-clear]")) node.remove();
}

/** A box of the element's size, whose content cannot stretch it. */
export function canvas(element: HTMLElement): HTMLElement {
  clear(element);
  if (getComputedStyle(element).position === "static") element.style.position = "relative";
  if (element.clientHeight < 40 && element.checkVisibility()) element.style.minHeight = `${DEFAULT_HEIGHT}px`;
  const box = document.createElement("div");
  element.prepend(box);
  if (element.role === "img") box.ariaHidden = "true";
  box.style.cssText = "position:absolute;inset:0";
  return box;
}
