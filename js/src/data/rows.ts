// An element that is repeated for each row, with the bound elements that are nested in it.
import { put, slotsOf } from "./cells";
import { linkedColumns, linkRow } from "./links";
import { inside, type Part, setOrigin } from "./part";
import type { Query } from "./query";
import { type Row, type Store, same } from "./store";

/** Binds the elements inside one row that have queries of their own, and gives a function that releases them. */
export type BindNested = (row: HTMLElement, values: Row) => () => void;

const ROW_INPUT = /"input"\s*:\s*"\.((?:[^"\\]|\\.)*)"/g;

/** The elements that this row fills, and not a row that is nested in it. */
const cellsOf = (row: HTMLElement) =>
  inside(row, "[data-nb-value], [data-nb-set]").filter((cell) => cell.closest("[data-nb-rows]") === row);
const rowSlots = (cell: HTMLElement) => slotsOf(cell).filter(({ reference }) => reference.startsWith("."));

/** The columns that the queries of nested elements take from this row. */
function columnsForNested(row: HTMLElement): string[] {
  return [...row.querySelectorAll<HTMLElement>("[data-nb-query]")]
    .filter((element) => element.parentElement?.closest("[data-nb-rows]") === row)
    .flatMap(({ dataset }) => [...(dataset.nbQuery ?? "").matchAll(ROW_INPUT)])
    .map(([, column]) => JSON.parse(`"${column}"`));
}

/** A nested query with its row's values in the place of `{"input": ".column"}`. */
export function withRow(part: unknown, values: Row): unknown {
  if (!part || typeof part !== "object") return part;
  if (Array.isArray(part)) return part.map((item) => withRow(item, values));
  const { input } = part as { input?: unknown };
  if (typeof input === "string" && input.startsWith(".")) return values[input.slice(1)] ?? null;
  return Object.fromEntries(Object.entries(part).map(([key, item]) => [key, withRow(item, values)]));
}

/** The written element is the first row, so that it can be picked and edited. The others are its copies. */
export function rowsPart(store: Store, element: HTMLElement, bindNested: BindNested): Part {
  const name = element.dataset.nbRows?.trim() ?? "";
  const pattern = element.cloneNode(true) as HTMLElement;
  for (const named of inside(pattern, "[id]")) named.removeAttribute("id");
  const copies: HTMLElement[] = [];
  const nested = new Map<HTMLElement, { taken: Row; release(): void }>();
  const shown = cellsOf(pattern)
    .flatMap(rowSlots)
    .map(({ reference }) => reference.slice(1));
  const handedOn = columnsForNested(pattern);
  const select = [...new Set([...shown, ...linkedColumns(pattern), ...handedOn])];

  function releaseNested(row: HTMLElement): void {
    nested.get(row)?.release();
    nested.delete(row);
  }

  function resize(count: number): HTMLElement[] {
    element.hidden = count === 0;
    if (!count) releaseNested(element);
    for (const copy of copies.splice(Math.max(0, count - 1))) {
      releaseNested(copy);
      copy.remove();
    }
    while (copies.length < count - 1) {
      const copy = pattern.cloneNode(true) as HTMLElement;
      copy.hidden = false;
      (copies.at(-1) ?? element).after(copy);
      copies.push(copy);
    }
    return [element, ...copies].slice(0, count);
  }

  function fill(row: HTMLElement, values: Row, query: Query): void {
    setOrigin(row, name);
    for (const cell of cellsOf(row)) {
      for (const slot of rowSlots(cell)) {
        put(cell, slot, values[slot.reference.slice(1)] ?? null);
        if (cell !== row || slot.target === undefined) setOrigin(cell, name, slot.reference.slice(1), query);
      }
    }
    if (row.dataset.nbLink) linkRow(store, row, row.dataset.nbLink, values);
    const taken = Object.fromEntries(handedOn.map((column) => [column, values[column] ?? null]));
    if (same(nested.get(row)?.taken, taken)) return;
    releaseNested(row);
    nested.set(row, { taken, release: bindNested(row, taken) });
  }

  return {
    name,
    async show(query, current) {
      const { rows, page } = await store.query(name, { ...query, select });
      if (!current()) return false;
      for (const [position, row] of resize(rows.length).entries()) fill(row, rows[position] ?? {}, query);
      store.reached(query, page);
      return rows.length > 0;
    },
    blank: () => void resize(0),
    stop: () => void resize(0),
  };
}
