// Which of a chart's columns are its amounts, and durations among them as numbers.
import type { Chart } from "../data/chartQuery";
import { isNumeric } from "../data/values";
import type { Cell, Columns } from "../protocol/data";
import type { Rows } from "./plot";

const SECONDS: Record<string, number> = { d: 86_400, h: 3600, min: 60, s: 1 };
/** An axis is in the largest unit of which it spans this many. */
const LEAST_UNITS = 3;

/** Whether the amounts run along x, as in horizontal bars. A measure is the amount also beside years or ids. */
export function isSideways({ x = "", y, mark, query }: Chart, columns: Columns): boolean {
  const isAmount = (name = "") => isNumeric(columns[name]) || columns[name] === "duration";
  const isMeasure = (name = "") => Object.hasOwn(query.measures ?? {}, name);
  const ranks = mark.endsWith("bar") && isMeasure(x) && !isMeasure(y[0]);
  return isAmount(x) && y.length === 1 && (ranks || !isAmount(y[0]));
}

/** Of a text such as "1 d 14 h 30 min". */
function secondsOf(cell: Cell | undefined): number | null {
  if (typeof cell !== "string") return null;
  const parts = [...cell.matchAll(/([\d.]+) (\w+)/g)].map(
    ([, count, unit = ""]) => Number(count) * (SECONDS[unit] ?? 0),
  );
  return parts.reduce((sum, part) => sum + part, 0) * (cell.startsWith("-") ? -1 : 1);
}

/** The rows with each amount that is a duration as a number, and the unit of those numbers. */
export function withoutDurations(chart: Chart, result: Rows): { result: Rows; timeUnits: Map<string, string> } {
  const { x, y, color, mark, reference } = chart;
  const amounts = mark === "heatmap" || mark === "map" ? [color] : isSideways(chart, result.columns) ? [x] : y;
  const names = [...amounts, reference?.value].map(String).filter((name) => result.columns[name] === "duration");
  if (!names.length) return { result, timeUnits: new Map() };
  if (typeof reference?.value === "number") {
    throw new Error(`${names[0]} is a duration, so its reference must be a column of durations.`);
  }
  const longest = Math.max(...result.rows.flatMap((row) => names.map((name) => Math.abs(secondsOf(row[name]) ?? 0))));
  const [unit, size] = Object.entries(SECONDS).find(([, seconds]) => longest >= LEAST_UNITS * seconds) ?? ["s", 1];
  const rows = result.rows.map((row) => {
    const counts = names.map((name) => [name, row[name] === null ? null : (secondsOf(row[name]) ?? 0) / size]);
    return { ...row, ...Object.fromEntries(counts) };
  });
  const columns = { ...result.columns, ...Object.fromEntries(names.map((name) => [name, "number" as const])) };
  return { result: { ...result, rows, columns }, timeUnits: new Map(names.map((name) => [name, unit])) };
}
