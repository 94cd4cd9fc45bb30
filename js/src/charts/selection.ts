// What a click or a brush on a chart chooses: the values of its inputs, and the rows that those values stand for.
import type { Row } from "../data/store";
import { isMissing, wallClock } from "../data/values";
import { after } from "./dates";
import { type Plot, timeOf } from "./plot";

const DATE = "2026-03-28".length;
const MONTH = "2026-03".length;

export interface Selection {
  /** The positions of the rows that can be chosen. */
  rows: number[];
  /** The inputs' values for these rows. */
  valuesOf(rows: number[]): unknown[];
  holds(row: number, values: unknown[]): boolean;
  label(row: number): string;
}

export const isEmpty = (value: unknown) => (Array.isArray(value) ? !value.length : (value ?? "") === "");

/** The columns that a click chooses, in the order of `data-nb-filter`. */
function clickedColumns({ chart, sideways }: Plot): string[] {
  const { mark, x, y, color, label } = chart;
  const [first] = y;
  if (mark === "heatmap") return [x, first].flatMap((name) => name ?? []);
  if (mark === "donut") return [color ?? x ?? ""];
  return [label ?? (sideways && mark !== "map" && mark !== "box" ? first : x), color].flatMap((name) => name ?? []);
}

export function clickSelection(plot: Plot): Selection {
  const { filter, groupings } = plot.chart;
  const { rows } = plot.result;
  const columns = clickedColumns(plot).slice(0, filter.length);
  if (columns.length < filter.length) throw new Error(`data-nb-filter has more inputs than this chart has categories.`);
  const ranged = columns.find((name) => ["year", "hour", "bin"].includes(groupings.get(name) ?? ""));
  if (ranged) throw new Error(`Each mark is a range of ${ranged}. Filter by it with data-nb-brush="from to".`);
  const choiceOf = (row: number, name: string) => {
    const cell = rows[row]?.[name];
    return isMissing(cell) ? null : String(cell).slice(0, groupings.get(name) === "month" ? MONTH : undefined);
  };
  return {
    rows: [...rows.keys()],
    // Alone, a missing value or an empty text would be an empty input, which filters nothing.
    valuesOf: ([row = 0]) => columns.map((name) => choiceOf(row, name) || [choiceOf(row, name)]),
    holds: (row, values) =>
      columns.every((name, at) => {
        const chosen = [values[at]].flat().map((value) => (value === null ? null : String(value)));
        return isEmpty(values[at]) || chosen.includes(choiceOf(row, name));
      }),
    label: (row) => columns.map((name) => plot.text(name, rows[row]?.[name])).join(" · "),
  };
}

/** A brush takes whole periods and whole bins. Both of its ends are inside the range. */
export function brushSelection(plot: Plot): Selection {
  const { x = "", brush, groupings, mark } = plot.chart;
  const { rows, columns } = plot.result;
  if (brush.length !== 2 || !(plot.isTime(x) || plot.isNumber(x)) || mark === "map" || mark === "donut") {
    throw new Error(`data-nb-brush takes two inputs, as in "from to", and needs numbers or dates along x.`);
  }
  const position = (value: unknown) => (plot.isTime(x) ? timeOf(value) : Number(value));
  const unit = plot.isTime(x) ? plot.unit(x) : undefined;
  const start = (row: Row) => {
    if (!plot.isTime(x)) return typeof row[x] === "number" ? row[x] : String(row[x]);
    return unit && unit !== "hour" ? String(row[x]).slice(0, DATE) : wallClock(String(row[x]));
  };
  const end = (row: Row) => {
    if (groupings.get(x) === "bin") {
      const [from, to] = [Number(row[x]), Number(row[`${x}_end`])];
      return columns[x] === "integer" ? to - 1 : Number((to - (to - from) * 1e-8).toPrecision(15));
    }
    if (!unit) return start(row);
    const last = new Date(after(timeOf(row[x]), unit) - 1).toISOString();
    return unit === "hour" ? last.replace("Z", "999") : last.slice(0, DATE);
  };
  const at = (row: number) => rows[row] as Row;
  const ordered = (some: number[]) => some.toSorted((a, b) => position(at(a)[x]) - position(at(b)[x]));
  return {
    rows: ordered([...rows.keys()].filter((row) => !isMissing(at(row)[x]))),
    valuesOf: (some) => [start(at(ordered(some)[0] ?? 0)), end(at(ordered(some).at(-1) ?? 0))],
    holds(row, [from, to]) {
      if (isMissing(at(row)[x])) return false;
      const until = plot.isTime(x) && String(to).length === DATE ? after(position(to), "day") - 1 : position(to);
      return (
        (isEmpty(from) || position(end(at(row))) >= position(from)) && (isEmpty(to) || position(at(row)[x]) <= until)
      );
    },
    label: (row) => plot.text(x, at(row)[x]),
  };
}
