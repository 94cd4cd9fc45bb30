// The page's inputs and buttons.
import { type Store, same } from "./store";

type Field = HTMLInputElement;
const NEEDS_PYTHON = "This needs Python, which is not running here.";
const FIXED = "This file holds the figures for this choice only.";
const NO_CALLBACK = "No Python callback is registered for this.";
const fields = () => [...document.querySelectorAll<Field>("[data-nb-input]")];
const isButton = (element: Element) => element.matches("button, [type=button]");

/** Undefined for a choice that is not the chosen one. */
function read(field: Field): unknown {
  if (field.dataset.nbStep !== undefined) return 1;
  if (isButton(field)) return field.ariaPressed === "true" ? field.value : undefined;
  if (field.type === "radio") return field.checked ? field.value : undefined;
  if (field.type === "checkbox") return field.checked;
  if (field.type === "number" || field.type === "range") return field.value === "" ? null : Number(field.value);
  const select = field as unknown as HTMLSelectElement;
  return field.type === "select-multiple" ? [...select.selectedOptions].map(({ value }) => value) : field.value;
}

function write(field: Field, value: unknown): void {
  if (field.dataset.nbStep !== undefined) return;
  if (isButton(field)) field.ariaPressed = String(field.value === (value ?? ""));
  else if (field.type === "radio") field.checked = field.value === value;
  else if (field.type === "checkbox") field.checked = value === true;
  else if (field.type === "select-multiple") {
    const { options } = field as unknown as HTMLSelectElement;
    for (const option of options) option.selected = [value].flat().includes(option.value);
  } else if (!same(read(field), value)) field.value = String(value ?? "");
}

/** Each element that is disabled here, with the title that it had. */
const disabled = new WeakMap<Element, string>();

function disable(element: HTMLElement, reason: string | false): void {
  if (Boolean(reason) === disabled.has(element)) return;
  const title = disabled.get(element) ?? element.title;
  if (reason) disabled.set(element, title);
  else disabled.delete(element);
  element.toggleAttribute("disabled", Boolean(reason));
  element.ariaDisabled = reason ? "true" : null;
  Object.assign(element.style, { opacity: reason ? "0.45" : "", cursor: reason ? "not-allowed" : "" });
  element.title = reason || title;
}

/** Whether the callback ran and raised nothing. */
export async function call(store: Store, name: string, value?: unknown): Promise<boolean> {
  if (!store.catalogue.actions?.includes(name)) return false;
  return store.host({ kind: "action", name, value: value === undefined ? null : String(value) });
}

export function showControls(store: Store): void {
  const { actions, python } = store.catalogue;
  for (const field of fields()) {
    const name = field.dataset.nbInput ?? "";
    write(field, store.inputs.get(name));
    disable(field, store.isFixed(name) ? FIXED : !python && !store.unbound && !store.read.has(name) && NEEDS_PYTHON);
  }
  for (const button of document.querySelectorAll<HTMLElement>("[data-nb-action]")) {
    const unregistered = actions !== null && !actions.includes(button.dataset.nbAction ?? "");
    disable(button, python ? unregistered && NO_CALLBACK : NEEDS_PYTHON);
  }
}

export function bindControls(store: Store): void {
  for (const field of fields()) {
    const [name = "", value] = [field.dataset.nbInput, read(field)];
    if (value !== undefined && !store.inputs.has(name)) store.inputs.set(name, value);
  }
  const from = ({ target }: Event, selector: string) => (target as Element).closest?.<Field>(selector);
  addEventListener("input", (event) => {
    const field = from(event, "[data-nb-input]");
    if (field) store.set(field.dataset.nbInput ?? "", read(field));
  });
  addEventListener("click", async (event) => {
    const button = from(event, "[data-nb-input], [data-nb-action]");
    if (!button || disabled.has(button)) return;
    const { nbInput, nbStep, nbAction } = button.dataset;
    if (nbInput !== undefined && isButton(button)) {
      event.preventDefault();
      const stepped = Math.max(1, Number(store.inputs.get(nbInput)) + Number(nbStep));
      store.set(nbInput, nbStep === undefined ? button.value : stepped);
    }
    if (nbAction === undefined) return;
    if (button.matches("button, a")) event.preventDefault();
    // A quick callback has finished before the second click of a double click.
    if (button.ariaBusy || event.detail > 1) return;
    button.ariaBusy = "true";
    await call(store, nbAction, button.getAttribute("value") ?? undefined).catch(reportError);
    button.ariaBusy = null;
  });
}
