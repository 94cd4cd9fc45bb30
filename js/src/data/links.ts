// A row that leads to another page: data-nb-link="detail.html?store=.store_id" opens it with the input `store` set.
import { FIXED } from "./controls";
import { encodeInput } from "./inputs";
import type { Row, Store } from "./store";
import { isMissing } from "./values";

const ROW = "data-nb-linked";

function parse(link: string): [page: string, parameters: [string, string][]] {
  const [page = "", search] = link.trim().split(/\?(.*)/s);
  return [page, [...new URLSearchParams(search)]];
}

export const linkedColumns = (element: HTMLElement) =>
  parse(element.dataset.nbLink ?? "")[1].flatMap(([, value]) => (value.startsWith(".") ? [value.slice(1)] : []));

/** The row's first `<a>` gets the address, and a click anywhere in the row follows it. */
export function linkRow(store: Store, row: HTMLElement, link: string, values: Row): void {
  const [page, parameters] = parse(link);
  const search = new URLSearchParams();
  let [reachable, held] = [true, true];
  for (const [name, written] of parameters) {
    const value = written.startsWith(".") ? values[written.slice(1)] : written;
    const text = isMissing(value) ? null : String(value);
    const isList = Array.isArray(store.defaults[name]);
    // Only a list can choose a missing value. Any other input would be empty, and so show every row.
    reachable &&= isList || Boolean(text);
    search.set(name, encodeInput(isList ? [text] : text));
    // In a file that cannot change this input, the other page would show figures that are not this row's.
    held &&= !store.isFixed(name) || search.get(name) === encodeInput(store.inputs.get(name));
  }
  const anchor = row.matches("a") ? row : row.querySelector("a");
  reachable &&= held;
  if (!held) row.title = FIXED;
  if (reachable) {
    row.setAttribute(ROW, `${page}?${search}`);
    anchor?.setAttribute("href", `${page}?${search}`);
  } else {
    row.removeAttribute(ROW);
    anchor?.removeAttribute("href");
  }
  if (!anchor) row.tabIndex = reachable ? 0 : -1;
}

export function followRowLinks(): void {
  function follow({ target }: Event): void {
    const row = (target as Element).closest?.(`[${ROW}], a, button, input, select, label, summary`);
    if (!row?.hasAttribute(ROW) || row.matches("a") || getSelection()?.isCollapsed === false) return;
    window.open(row.getAttribute(ROW) ?? ""); // The frame's runtime opens a design's pages in place.
  }
  addEventListener("click", (event) => event.defaultPrevented || follow(event));
  addEventListener("keydown", (event) => event.key === "Enter" && follow(event));
}
