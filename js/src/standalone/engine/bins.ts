// Equal ranges of a column, as `bin(price)` or `bin(price, 5)` asks for them.
import type { Column } from "./database";

export const BIN = /^bin\((.*?)(?:,\s*(\d*\.?\d+))?\)$/s;
const MOST_BINS = 50;

/** `filtered` follows FROM and ends in a WHERE. Without a width, a round one covers those rows. */
export function binned(column: Column, given: string | undefined, filtered: string) {
  const [value, whole] = [`${column.sql}::DOUBLE`, column.type === "integer" && Number.isInteger(Number(given ?? 1))];
  const rows = `(SELECT * FROM ${filtered} AND isfinite(${value}))`;
  const step = `SELECT coalesce(nullif(max(${value}) - min(${value}), 0) / ${MOST_BINS}, 1) AS step FROM ${rows}`;
  const multiple =
    "CASE WHEN step <= power THEN 1 WHEN step <= 2 * power THEN 2 WHEN step <= 5 * power THEN 5 ELSE 10 END";
  const width = given
    ? `SELECT ${given}::DOUBLE AS __width`
    : `SELECT greatest(${Number(whole)}, power * ${multiple}) AS __width
       FROM (SELECT *, 10 ** floor(log10(step)) AS power FROM (${step}))`;
  const edge = (after: number): Column => {
    const sql = `(floor(${value} / __width + 5e-10) + ${after}) * __width`;
    return whole
      ? { sql: `(${sql})::HUGEINT`, type: "integer" }
      : { sql: `round(${sql}, 9 - floor(log10(__width))::INT)`, type: "number" };
  };
  return { rows: `${rows} CROSS JOIN (${width})`, start: edge(0), end: edge(1) };
}
