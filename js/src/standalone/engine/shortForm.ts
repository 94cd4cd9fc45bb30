// Translates a short-form query into SQL. This mirrors design_studio_nb/data/sql/short_form.py, and a test compares them.
import { CALL, type Query } from "../../data/query";
import { isNumeric } from "../../data/values";
import { BIN, binned } from "./bins";
import type { Column, EmbeddedTable, Parameters } from "./database";
import { ColumnFilter, onItsClock } from "./filters";

export const MAX_ROWS = 5000;
const KEYS = ["where", "group", "measures", "select", "sort", "limit", "page", "search", "total_only"];
const PERCENTILES: Record<string, number> = { p5: 0.05, p25: 0.25, median: 0.5, p75: 0.75, p95: 0.95 };
const FUNCTIONS = ["sum", "mean", "min", "max", "count", "distinct", ...Object.keys(PERCENTILES)];
const PERIODS = ["year", "month", "day", "hour"];

const sortKeys = ({ sql, ranked }: Column) => (ranked ? [ranked, sql] : [sql]);

class Columns extends Map<string, Column> {
  constructor(
    readonly owner: string,
    entries: [string, Column][],
  ) {
    super(entries);
  }

  named(key: string): Column {
    const found = this.get(key);
    if (found) return found;
    throw new Error(`${this.owner} has no column "${key}" in this file. It has ${[...this.keys()].join(", ")}.`);
  }

  comparable(key: string): Column {
    if (this.named(key).type !== "other") return this.named(key);
    throw new Error(`${this.owner}.${key} can only be shown. Convert it to text, numbers or dates to query it.`);
  }
}

export function checkForm(name: string, query: Query): void {
  const lists = [query.group, query.select, query.sort].every((list) => list === undefined || Array.isArray(list));
  const counts = [query.limit, query.page].every((n) => n === undefined || (Number.isInteger(n) && n > 0));
  if (lists && counts && (query.limit ?? 0) <= MAX_ROWS && Object.keys(query).every((key) => KEYS.includes(key)))
    return;
  throw new Error(
    `The query of ${name} is malformed. Its keys are ${KEYS.join(", ")}. ` +
      `group, select and sort are lists, and limit is from 1 to ${MAX_ROWS}.`,
  );
}

/** Whatever in a query may be a column's name. */
export function namesIn({ where = {}, group = [], measures = {}, select = [], sort = [] }: Query): string[] {
  const texts = [...Object.keys(where), ...group, ...Object.values(measures), ...select, ...sort].map(String);
  return texts.flatMap((text) => [text, text.replace(/^-/, ""), text.match(CALL)?.[2] ?? text]);
}

function groupOf(text: string, columns: Columns): [string, Column] {
  const [, period = "", key = ""] = (!columns.has(text) && text.match(CALL)) || [];
  if (!PERIODS.includes(period)) return [text, columns.comparable(text)];
  const column = columns.named(key);
  if (column.type !== "datetime" && (column.type !== "date" || period === "hour")) {
    throw new Error(`${columns.owner}.${key} is ${column.type}, which has no ${period}. Group by the column itself.`);
  }
  const sql = `date_trunc('${period}', ${onItsClock(column)})::${period === "hour" ? "TIMESTAMP" : "DATE"}`;
  return [key, { sql, type: period === "hour" ? "datetime" : "date" }];
}

function measureOf(text: string, columns: Columns): Column {
  if (text === "count()") return { sql: "count(*)", type: "integer" };
  const [, name = "", key = ""] = text.match(CALL) ?? [];
  if (!FUNCTIONS.includes(name)) {
    throw new Error(`"${text}" is no measure. Write one of ${FUNCTIONS.join(", ")}, as in sum(price).`);
  }
  const column = columns.comparable(key);
  const { sql, type } = column;
  if (name === "min" || name === "max")
    return { ...column, sql: `${name}(${column.ranked ?? sql})`, ranked: undefined };
  if (name === "count") return { sql: `count(${sql})`, type: "integer" };
  if (name === "distinct") return { sql: `count(DISTINCT ${sql})`, type: "integer" };
  if (!isNumeric(type) && (name in PERCENTILES || (type !== "boolean" && type !== "duration"))) {
    throw new Error(`${name} needs numbers, and ${columns.owner}.${key} is ${type}. Use count or distinct.`);
  }
  if (name in PERCENTILES) return { sql: `quantile_cont(${sql}::DOUBLE, ${PERCENTILES[name]})`, type: "number" };
  const [value, exact] = [type === "boolean" ? `${sql}::INTEGER` : sql, type === "number" ? "f" : ""];
  if (name === "mean") return { sql: `${exact}avg(${value})`, type: type === "duration" ? type : "number" };
  if (type === "duration") return { sql: `to_microseconds(coalesce(sum(epoch_us(${sql})), 0)::BIGINT)`, type };
  return { sql: `coalesce(${exact}sum(${value}), 0)`, type: type === "boolean" ? "integer" : type };
}

function whereOf({ where = {}, search }: Query, columns: Columns, parameters: Parameters): string {
  const filter = (key: string, column: Column) => new ColumnFilter(column, `${columns.owner}.${key}`, parameters);
  const tests = Object.entries(where).flatMap(([key, test]) => {
    const byOperator = Array.isArray(test) ? { in: test } : test && typeof test === "object" ? test : { eq: test };
    const own = filter(key, columns.comparable(key));
    return Object.entries(byOperator).map(([operator, value]) => own.test(operator, value));
  });
  const text = search?.text;
  if (text) tests.push(search.columns.map((key) => filter(key, columns.named(key)).contains(text)).join(" OR "));
  return tests.map((test) => `(${test})`).join(" AND ") || "true";
}

/** `from` is the SELECT of the table's rows. The result's columns are named by position, as in `__0`. */
export function translate(name: string, table: EmbeddedTable, from: string, query: Query, parameters: Parameters) {
  const columns = new Columns(name, table.columns);
  let filtered = `(${from}) WHERE ${whereOf(query, columns, parameters)}`;
  const ends: [string, Column][] = [];
  const groups = (query.group ?? []).map(String).map((text): [string, Column] => {
    const [, key, width] = (!columns.has(text) && text.match(BIN)) || [];
    if (key === undefined) return groupOf(text, columns);
    if (!isNumeric(columns.named(key).type) || ends.length || Number(width) === 0) {
      throw new Error("A query can have one bin(), of numbers, and its width must be above zero.");
    }
    const { rows, start, end } = binned(columns.named(key), width, filtered);
    filtered = rows;
    ends.push([`${key}_end`, end]);
    return [key, start];
  });
  groups.push(...ends);
  const measures = Object.entries(query.measures ?? {}).map(([alias, text]): [string, Column] => [
    alias,
    measureOf(String(text), columns),
  ]);
  const made = new Columns(`The grouped ${name}`, [...groups, ...measures]);
  if (made.size < groups.length + measures.length) {
    throw new Error(`The query of ${name} uses one name twice among its groups and measures. Rename one.`);
  }
  const offered = made.size ? made : columns;
  const order = (query.sort ?? []).map(String).flatMap((key) => {
    const descending = !offered.has(key) && key.startsWith("-");
    const column = offered.comparable(descending ? key.slice(1) : key);
    return sortKeys(column).map((sql) => `${sql}${descending ? " DESC" : ""} NULLS LAST`);
  });
  const keys = groups.map(([, { sql }]) => sql);
  if (made.size) order.push(...groups.flatMap(([, column]) => sortKeys(column)).map((sql) => `${sql} NULLS LAST`));
  else if (table.shuffled) order.push(...table.columns.flatMap(([, it]) => (it.type === "other" ? [] : sortKeys(it))));
  else if (order.length) order.push("row_number() OVER ()");

  const names = query.select?.length ? [...new Set(query.select)] : [...offered.keys()];
  const shown = names.map((key) => offered.named(key));
  const listed = shown.map(({ sql }, position) => `${sql} AS __${position}`).join(", ") || "1";
  const rows = `FROM ${filtered}${keys.length ? ` GROUP BY ${keys}` : ""}`;
  return {
    names,
    shown,
    rows: `SELECT ${listed} ${rows}${order.length ? ` ORDER BY ${order}` : ""}`,
    count: `SELECT count(*) FROM (SELECT ${made.size ? "count(*)" : "1"} ${rows})`,
  };
}
