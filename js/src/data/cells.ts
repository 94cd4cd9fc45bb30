// Puts values into elements: as text, or into attributes that can neither run nor load anything.
import type { Cell } from "../protocol/data";
import { format, isMissing } from "./values";

const SETTABLE = /^(data-(?!nb-)[\w-]+|aria-(label|valuenow|valuetext)|title|alt|value|max|datetime)$/;

export interface Slot {
  /** Such as ".price" or "sum(sales.price)". */
  reference: string;
  /** Undefined for the element's text. */
  target?: string;
}

export function slotsOf(element: HTMLElement): Slot[] {
  const { nbValue, nbSet = "" } = element.dataset;
  const settings = nbSet.split(";").filter((part) => part.trim());
  const slots = settings.map((part): Slot => {
    const [target = "", ...rest] = part.split(":");
    return { target: target.trim(), reference: rest.join(":").trim() };
  });
  return nbValue === undefined ? slots : [...slots, { reference: nbValue.trim() }];
}

export function put(element: HTMLElement, { target }: Slot, value: Cell): void {
  if (target === undefined) {
    element.textContent = format(value, element.dataset.nbFormat);
    if (element instanceof HTMLOptionElement && !/(^|;)\s*value\s*:/.test(element.dataset.nbSet ?? "")) {
      element.value = String(value ?? "");
      element.disabled = isMissing(value);
    }
  } else if (target.startsWith("--")) {
    // Only numbers, since a custom property can end up inside url().
    element.style.setProperty(target, Number.isFinite(Number(value ?? Number.NaN)) ? String(Number(value)) : "0");
  } else if (!SETTABLE.test(target)) {
    throw new Error(
      `data-nb-set cannot set "${target}". It sets --properties, data-*, title, alt, value and aria-label.`,
    );
  } else if (isMissing(value)) {
    element.removeAttribute(target);
  } else {
    element.setAttribute(target, String(value));
  }
}
