// Queries on the rows of an exported file, which has no Python to ask.
import type { Cell, Columns, ColumnType, Table } from "../protocol/data";
import { compact, hasOffset, isMissing, isNumeric, isTemporal, rank, scaled, wallClock } from "./values";

export interface Query {
  where?: Record<string, unknown>;
  group?: string[];
  measures?: Record<string, string>;
  select?: string[];
  sort?: string[];
  limit?: number;
  page?: number;
  search?: { text?: string; columns: string[] };
  total_only?: boolean;
}

interface Rows {
  name: string;
  columns: Columns;
  /** The columns' names, in the order of a row's cells. */
  order: string[];
  rows: Cell[][];
  orders: Table["orders"];
}

interface Column {
  type: ColumnType;
  /** Its categories, if they have an order of their own. */
  own?: string[];
  of(row: Cell[]): Cell;
}

export const CALL = /^(\w+)\((.*)\)$/s;
const MAX_ROWS = 5000;
const DATE_LENGTH = "2026-03-28".length;
const KEYS = ["where", "group", "measures", "select", "sort", "limit", "page", "total_only"];
const PERIODS: Record<string, [number, string] | undefined> = {
  year: [4, "-01-01"],
  month: [7, "-01"],
  day: [10, ""],
  hour: [13, ":00:00"],
};
type Rank = ReturnType<typeof rank>;
const COMPARISONS: Record<string, ((a: Rank, b: Rank) => boolean) | undefined> = {
  eq: (a, b) => a === b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
  contains: (a, b) => String(a).toLowerCase().includes(String(b).toLowerCase()),
};

function column(from: Rows, name: string): Column {
  const position = from.order.indexOf(name);
  if (position < 0) {
    throw new Error(`${from.name} has no column "${name}". Its columns include ${from.order.slice(0, 12).join(", ")}.`);
  }
  const own = Object.hasOwn(from.orders, name) ? from.orders[name] : undefined;
  return { type: from.columns[name] as ColumnType, own, of: (row) => row[position] ?? null };
}

function ranker({ type, own }: Column): (cell: Cell) => Rank {
  const positions = new Map(own?.map((item, position) => [item, position]));
  return (cell) => (own ? (positions.get(String(cell)) ?? -1) : rank(cell, type));
}

function test(tested: Column, operator: string, value: unknown, subject: string): (cell: Cell) => boolean {
  const { type, own } = tested;
  if (operator === "ne" || (operator === "in" && Array.isArray(value))) {
    const tests = [value].flat().map((item) => test(tested, "eq", item, subject));
    return (cell) => tests.some((holds) => holds(cell)) === (operator === "in");
  }
  const compare = COMPARISONS[operator];
  if (!compare) throw new Error(`"${operator}" is no comparison here. Use eq, ne, lt, le, gt, ge, in or contains.`);
  if (operator === "contains" && type !== "text") throw new Error(`contains needs text, and ${subject} is ${type}.`);
  if (value === null && operator === "eq") return isMissing;
  if (own && operator !== "eq" && operator !== "contains") {
    const position = ranker(tested);
    const bound = position(value as Cell);
    if (bound === -1) throw new Error(`${subject} has its own order, and the value for ${operator} is not in it.`);
    return (cell) => !isMissing(cell) && compare(position(cell), bound);
  }
  try {
    const wanted = rank(value as Cell, type);
    if (value === null || typeof value === "object" || Number.isNaN(wanted)) throw new TypeError();
    const onWall = type === "datetime" && !hasOffset(String(value));
    const end = String(value).length <= DATE_LENGTH ? DATE_LENGTH : undefined;
    const seen = (cell: Cell) => (onWall ? wallClock(String(cell)).slice(0, end) : cell);
    return (cell) => !isMissing(cell) && compare(rank(seen(cell), type), wanted);
  } catch {
    throw new Error(`${subject} is ${type}, and the value for ${operator} is not.`);
  }
}

function filtered(from: Rows, where: Record<string, unknown>, lenient: boolean): Cell[][] {
  let rows = from.rows;
  for (const [name, given] of Object.entries(where)) {
    const tested = column(from, name);
    const tests = Array.isArray(given) ? { in: given } : given && typeof given === "object" ? given : { eq: given };
    for (const [operator, value] of Object.entries(tests)) {
      const holds = test(tested, operator, value, `${from.name}.${name}`);
      const kept = rows.filter((row) => holds(tested.of(row)));
      if (kept.length || !lenient) rows = kept;
    }
  }
  return rows;
}

function sum(values: Cell[], type: ColumnType): Cell {
  if (type === "number" || type === "boolean") return values.reduce<number>((total, item) => total + Number(item), 0);
  const places = values.reduce<number>((most, item) => Math.max(most, String(item).split(".")[1]?.length ?? 0), 0);
  const total = values.reduce<bigint>((all, item) => all + scaled(item, places), 0n);
  if (type === "integer") return compact(total);
  const digits = String(total < 0n ? -total : total).padStart(places + 1, "0");
  return (total < 0n ? "-" : "") + (places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits);
}

function measure(from: Rows, text: string): Omit<Column, "of"> & { of(rows: Cell[][]): Cell } {
  if (text === "count()") return { type: "integer", of: (rows) => rows.length };
  const [, name = "", source = ""] = String(text).match(CALL) ?? [];
  const extreme = (values: Cell[], beats: (a: Rank, b: Rank) => boolean) =>
    values.reduce<Cell>((best, item) => (best === null || beats(ranked(item), ranked(best)) ? item : best), null);
  const functions: Record<string, ((values: Cell[]) => Cell) | undefined> = {
    sum: (values) => sum(values, type),
    mean: (values) => (values.length ? Number(sum(values, type)) / values.length : null),
    min: (values) => extreme(values, (a, b) => a < b),
    max: (values) => extreme(values, (a, b) => a > b),
    count: (values) => values.length,
    distinct: (values) => new Set(values.map(ranked)).size,
  };
  const reduce = functions[name];
  if (!reduce) throw new Error(`"${text}" is no measure. Write sum, mean, min, max, count or distinct(column).`);
  const { type, own, of } = column(from, source);
  const ranked = ranker({ type, own, of });
  if ((name === "sum" || name === "mean") && !isNumeric(type) && type !== "boolean") {
    throw new Error(`${name} needs numbers, and ${from.name}.${source} is ${type}. Use count or distinct.`);
  }
  const counts = name === "count" || name === "distinct" || (name === "sum" && type === "boolean");
  return {
    type: counts ? "integer" : name === "mean" ? "number" : type,
    own: counts ? undefined : own,
    of: (rows) => reduce(rows.map(of).filter((item) => !isMissing(item))),
  };
}

function groupKey(from: Rows, text: string): { name: string } & Column {
  const [, unit = "", name = ""] = (!from.order.includes(text) && text.match(CALL)) || [];
  const period = PERIODS[unit];
  if (!period) return { name: text, ...column(from, text) };
  const { type, of } = column(from, name);
  if (!isTemporal(type) || (type === "date" && unit === "hour")) {
    throw new Error(`${from.name}.${name} is ${type}, which has no ${unit}. Group by the column itself.`);
  }
  const start = (row: Cell[]) => of(row) && String(of(row)).slice(0, period[0]) + period[1];
  return { name, type: unit === "hour" ? "datetime" : "date", of: start };
}

function grouped(from: Rows, { group = [], measures = {} }: Query): Rows {
  const keys = group.map((text) => groupKey(from, text));
  const totals = Object.entries(measures).map(([name, text]) => ({ name, ...measure(from, text) }));
  const cells = (row: Cell[]) => keys.map(({ of }) => (isMissing(of(row)) ? null : of(row)));
  const identity = (row: Cell[]) => JSON.stringify(cells(row).map((cell) => (cell === null ? null : String(cell))));
  const groups = keys.length ? [...Map.groupBy(from.rows, identity).values()] : [from.rows];
  const all = [...keys, ...totals];
  return {
    name: `The grouped ${from.name}`,
    columns: Object.fromEntries(all.map(({ name, type }) => [name, type])),
    order: all.map(({ name }) => name),
    orders: Object.fromEntries(all.flatMap(({ name, own }) => (own ? [[name, own]] : []))),
    rows: groups.map((rows) => [...cells(rows[0] ?? []), ...totals.map(({ of }) => of(rows))]),
  };
}

function sorted(from: Rows, sort: string[]): Cell[][] {
  const keys = sort.map((key) => {
    const descending = !from.order.includes(key) && key.startsWith("-");
    const found = column(from, descending ? key.slice(1) : key);
    return { sign: descending ? -1 : 1, of: found.of, ranked: ranker(found) };
  });
  if (!keys.length) return from.rows;
  const ranks = (row: Cell[]) => keys.map(({ of, ranked }) => (isMissing(of(row)) ? null : ranked(of(row))));
  const ranked = from.rows.map((row) => ({ row, ranks: ranks(row) }));
  ranked.sort((a, b) => {
    for (const [position, { sign }] of keys.entries()) {
      const [first = null, second = null] = [a.ranks[position], b.ranks[position]];
      if (first !== second) return first === null ? 1 : second === null ? -1 : first < second ? -sign : sign;
    }
    return 0;
  });
  return ranked.map(({ row }) => row);
}

/** A page's filters name real values, which stand-ins lack. With `lenient`, a test that nothing passes is skipped. */
export function run(name: string, table: Table, query: Query, lenient = false): Table {
  const stray = Object.keys(query).find((key) => !KEYS.includes(key));
  const lists = [query.group, query.select, query.sort].every((list) => list === undefined || Array.isArray(list));
  const counts = [query.limit, query.page].every((n) => n === undefined || (Number.isInteger(n) && n > 0));
  if (stray || !lists || !counts || Number(query.limit) > MAX_ROWS) {
    throw new Error(
      `The query of ${name} is malformed. Its keys are ${KEYS.join(", ")}. ` +
        `group, select and sort are lists, and limit is from 1 to ${MAX_ROWS}.`,
    );
  }
  const all: Rows = { name, columns: table.columns, order: table.names, rows: table.rows, orders: table.orders };
  const kept = { ...all, rows: filtered(all, query.where ?? {}, lenient) };
  const groups = query.group ?? [];
  const made = groups.length || Object.keys(query.measures ?? {}).length ? grouped(kept, query) : kept;
  const [total, size] = [made.rows.length, query.limit ?? Math.max(1, made.rows.length)];
  if (size > MAX_ROWS) throw new Error(`This query of ${name} gives over ${MAX_ROWS} rows. Add a limit or a group.`);
  const pages = Math.max(1, Math.ceil(total / size));
  const page = Math.min(query.page ?? 1, pages);
  const rows = sorted(made, [...(query.sort ?? []), ...made.order.slice(0, groups.length)]);
  const names = query.select?.length ? query.select : made.order;
  const shown = names.map((wanted) => column(made, wanted));
  return {
    columns: Object.fromEntries(names.map((wanted, position) => [wanted, shown[position]?.type ?? "text"])),
    names,
    rows: rows.slice((page - 1) * size, page * size).map((row) => shown.map(({ of }) => of(row))),
    total,
    page,
    pages,
    orders: made.orders,
  };
}
