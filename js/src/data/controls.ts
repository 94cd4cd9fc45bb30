// The page's inputs and buttons.
import { reconcileChoices } from "./inputs";
import { type Store, same } from "./store";
import { MISSING } from "./values";

type Field = HTMLInputElement;
const NEEDS_PYTHON = "This needs Python, which is not running here.";
export const FIXED = "This file holds the figures for this choice only.";
const NO_CALLBACK = "No Python callback is registered for this.";
const FIELD = "[data-nb-input]:not([data-nb-select], [data-nb-dates], [data-nb-range], [data-nb-chart])";
const fields = () => [...document.querySelectorAll<Field>(FIELD)];
const sharing = (field: Field) => fields().filter((other) => other.dataset.nbInput === field.dataset.nbInput);
const isButton = (element: Element) => element.matches("button, [type=button]");

/** Checkboxes that share an input choose a list of their values. One on its own is true or false. */
const isOneOfList = (field: Field) =>
  Boolean(field.closest("[data-nb-rows]")) || (field.hasAttribute("value") && sharing(field).length > 1);

/** Undefined for a choice that is not the chosen one. */
function read(field: Field): unknown {
  if (field.dataset.nbStep !== undefined) return 1;
  if (isButton(field)) return field.ariaPressed === "true" ? field.value : undefined;
  if (field.type === "radio") return field.checked ? field.value : undefined;
  if (field.localName === "output") return undefined;
  if (field.type === "checkbox") {
    return isOneOfList(field) ? sharing(field).flatMap((box) => (box.checked ? [box.value] : [])) : field.checked;
  }
  if (field.type === "number" || field.type === "range") return field.value === "" ? null : Number(field.value);
  const select = field as unknown as HTMLSelectElement;
  return field.type === "select-multiple" ? [...select.selectedOptions].map(({ value }) => value) : field.value;
}

function write(field: Field, value: unknown): void {
  if (field.dataset.nbStep !== undefined) return;
  if (isButton(field)) field.ariaPressed = String(field.value === (value ?? ""));
  else if (field.type === "radio") field.checked = field.value === value;
  else if (field.type === "checkbox")
    field.checked = Array.isArray(value) ? value.includes(field.value) : value === true;
  else if (field.localName === "output")
    field.value = [value ?? []]
      .flat()
      .map((item) => item ?? MISSING)
      .join(", ");
  else if (field.type === "select-multiple") {
    const { options } = field as unknown as HTMLSelectElement;
    for (const option of options) option.selected = [value].flat().includes(option.value);
  } else if (!same(read(field), value)) field.value = String(value ?? "");
}

/** The controls that also say what the figures are of: a chosen value, or a column's heading. */
const INFORMATIVE = "select, input:not([type=search], [type=button]), textarea, .nb-opener, .nb-sort";

/** Each element that is disabled here, with the title that it had. */
const disabled = new WeakMap<Element, string>();

function disable(element: HTMLElement, reason: string | false): void {
  if (Boolean(reason) === disabled.has(element)) return;
  const title = disabled.get(element) ?? element.title;
  if (reason) disabled.set(element, title);
  else disabled.delete(element);
  element.toggleAttribute("disabled", Boolean(reason));
  element.ariaDisabled = reason ? "true" : null;
  const opacity = reason === FIXED && element.matches(INFORMATIVE) ? "1" : "0.45";
  Object.assign(element.style, { opacity: reason ? opacity : "", cursor: reason ? "not-allowed" : "" });
  element.title = reason || title;
}

/** Whether the callback ran and raised nothing. */
export async function call(store: Store, name: string, value?: unknown): Promise<boolean> {
  if (!store.catalogue.actions?.includes(name)) return false;
  return store.host({ kind: "action", name, value: value === undefined ? null : String(value) });
}

/** The options that show a choice which a select does not offer. */
const extraOptions = new WeakSet<Element>();

/** No choice may filter unseen. This is for the controls whose choices come from the data. */
function showChoices(store: Store): void {
  const listed = fields().filter((field) => field.closest("[data-nb-rows]") ?? field.querySelector("[data-nb-rows]"));
  for (const field of new Map(listed.map((item) => [item.dataset.nbInput, item])).values()) {
    const rows = field.closest<HTMLElement>("[data-nb-rows]") ?? field.querySelector<HTMLElement>("[data-nb-rows]");
    if (!rows?.dataset.nbOrigin || /loading|error/.test(rows.dataset.nbState ?? "")) continue;
    const items = sharing(field).flatMap((item) =>
      item.matches("select") ? [...item.querySelectorAll<Field>("option")] : [item],
    );
    const [extra, own] = [
      items.filter((item) => extraOptions.has(item)),
      items.filter((item) => !extraOptions.has(item)),
    ];
    const offered = own.filter((item) => !item.closest("[data-nb-rows][hidden]")).map(({ value }) => value);
    const others = reconcileChoices(store, field.dataset.nbInput ?? "", offered).map(String);
    if (
      !field.matches("select") ||
      same(
        others,
        extra.map(({ value }) => value),
      )
    )
      continue;
    for (const option of extra) option.remove();
    for (const value of others) extraOptions.add(field.appendChild(new Option(value, value)));
  }
}

export function showControls(store: Store): void {
  if (store.idle) showChoices(store);
  const { actions, python } = store.catalogue;
  for (const field of fields()) {
    const name = field.dataset.nbInput ?? "";
    write(field, store.inputs.get(name));
    const unread = !python && !store.unbound && !store.read.has(name);
    if (field.localName !== "output") disable(field, store.isFixed(name) ? FIXED : unread && NEEDS_PYTHON);
  }
  for (const part of document.querySelectorAll<HTMLElement>(`[data-nb-input]:not(${FIELD}), [data-nb-table]`)) {
    const fixed = ["", "_from", "_to"].some((end) => store.isFixed(`${part.dataset.nbInput}${end}`));
    for (const control of fixed ? part.querySelectorAll<HTMLElement>("input, select, button") : [])
      disable(control, FIXED);
  }
  for (const button of document.querySelectorAll<HTMLElement>("[data-nb-action]")) {
    const unregistered = actions !== null && !actions.includes(button.dataset.nbAction ?? "");
    disable(button, python ? unregistered && NO_CALLBACK : NEEDS_PYTHON);
  }
}

/** The design's defaults come with the catalogue. This adds those of the fields that it does not know. */
export function declareControls(store: Store): void {
  for (const field of fields()) {
    const name = field.dataset.nbInput ?? "";
    const value = name in store.defaults ? undefined : read(field);
    if (value !== undefined) store.declare(name, value);
  }
}

export function bindControls(store: Store): void {
  const from = ({ target }: Event, selector: string) => (target as Element).closest?.<Field>(selector);
  addEventListener("input", (event) => {
    const field = from(event, FIELD);
    if (field) store.set(field.dataset.nbInput ?? "", read(field));
  });
  addEventListener("click", async (event) => {
    const button = from(event, `${FIELD}, [data-nb-action]`);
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
