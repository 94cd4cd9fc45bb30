// What every bound element has in common. design_studio_nb/data/views.py mirrors the queries that parts make.
import { CALL, type Query } from "./query";
import type { Store } from "./store";
import { isMissing } from "./values";

export type State = "loading" | "error" | "empty" | "ready";

/** An answer that comes sooner than this replaces the last one without a loading state between them. */
export const SLOW_MS = 400;

/** One query of an element, and how its answer is shown. */
export interface Part {
  name: string;
  /** In the place of the element's own `data-nb-query`. */
  query?: object;
  /** The query to follow, where `show` asks for another than it is given. */
  asks?(query: Query): object;
  /** Whether its answer will give an input its default, such as the data's last 30 days. */
  choosesDefault?(): boolean;
  /** Says whether there was anything to show. */
  show(query: Query, current: () => boolean): Promise<boolean>;
  blank(state: State): void;
  /** Runs whenever an input may have changed. */
  follow?(): void;
  /** Removes what it has put outside its element. */
  stop?(): void;
}

export const inside = (root: HTMLElement, selector: string) =>
  [root, ...root.querySelectorAll<HTMLElement>(selector)].filter((element) => element.matches(selector));

/** "sales.price" as its table and its column. */
export function split(reference = ""): [name: string, column?: string] {
  const [name = "", column] = reference.trim().split(/\.(.*)/s);
  return [name, column];
}

/** An integer that a double would round stays as its digits, which a query accepts. */
function exactly(_: string, value: unknown, { source = "" } = {}): unknown {
  return /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? source : value;
}

export function writtenQuery(element: HTMLElement): Query {
  try {
    return { ...JSON.parse(element.dataset.nbQuery ?? "{}", exactly) };
  } catch (error) {
    throw new Error(`The data-nb-query of a <${element.localName}> is not JSON: ${(error as Error).message}`);
  }
}

/** The binding and column that a pick reports. A measure counts as the column that it is made from. */
export function setOrigin(element: HTMLElement, name: string, column = "", query: Query = {}): void {
  const source = query.measures?.[column]?.match(CALL)?.[2] ?? column;
  element.dataset.nbOrigin = source ? `${name}.${source}` : name;
}

/** The parts of a reference such as "sum(sales.price)". */
export function parseReference(reference: string) {
  const [, call, inner = reference] = reference.trim().match(CALL) ?? [];
  const [name, column] = split(inner);
  return { call, name, column };
}

/** The one value that a reference stands for, and whether any row was behind it. */
export async function readValue(store: Store, reference: string, query: Query) {
  const { call, name, column } = parseReference(reference);
  if (!name) throw new Error(`"${reference}" names a column of a row, but is inside no data-nb-rows.`);
  const counts = !column && (call === "count" || call === "pages");
  if (call && !counts && (query.group ?? query.measures)) {
    throw new Error(`"${reference}" measures rows, not groups. For the top group, sort and leave out ${call}().`);
  }
  const wanted = column ?? "value";
  const asked = counts
    ? { ...query, sort: [], page: 1, total_only: true }
    : call
      ? { where: query.where, measures: { [wanted]: `${call}(${wanted})` } }
      : { ...query, limit: 1, select: [wanted] };
  const { rows, columns, total, pages } = await store.query(name, asked);
  const value = counts ? (call === "count" ? total : pages) : (rows[0]?.[wanted] ?? null);
  return { value, type: counts ? "integer" : columns[wanted], any: counts || !call ? total > 0 : !isMissing(value) };
}
