// Values leave DuckDB as text, which loses no digit, and become the cells that design_studio_nb/data/wire.py would send.
import { milliseconds } from "../../data/values";
import type { Cell } from "../../protocol/data";
import type { Column } from "./database";

const UNITS: [string, bigint][] = [
  ["d", 86_400_000_000n],
  ["h", 3_600_000_000n],
  ["min", 60_000_000n],
];

export function asText({ type, offset }: Column, sql: string): string {
  if (type === "duration") return `epoch_us(${sql})::VARCHAR`;
  return offset ? `${sql}::VARCHAR || '|' || ${offset}(${sql})` : `${sql}::VARCHAR`;
}

function moment(text: string): string | null {
  const [, seconds, fraction, offset] = text.match(/^(\d{4}-\d\d-\d\d [\d:]{8})(?:\.(\d+))?(?:\|(.*))?$/) ?? [];
  if (!seconds) return null;
  const shift = Number(offset ?? 0) * 1000;
  const clock = new Date(milliseconds(seconds) + shift).toISOString().slice(0, 19);
  const size = new Date(Math.abs(shift)).toISOString().slice(11, 19).replace(/:00$/, "");
  const digits = fraction ? `.${fraction.padEnd(fraction.length > 6 ? 9 : 6, "0")}` : "";
  return clock + digits + (offset === undefined ? "" : (shift < 0 ? "-" : "+") + size);
}

function duration(microseconds: bigint): string {
  let rest = microseconds < 0n ? -microseconds : microseconds;
  const parts = [];
  for (const [unit, size] of UNITS) {
    if (rest >= size) parts.push(`${rest / size} ${unit}`);
    rest %= size;
  }
  if (rest || !parts.length) parts.push(`${Number(rest) / 1e6} s`);
  return (microseconds < 0n ? "-" : "") + parts.join(" ");
}

export function cellOf(text: string | null, { type }: Column): Cell {
  if (text === null) return null;
  if (type === "integer") return Number.isSafeInteger(Number(text)) ? Number(text) : text;
  if (type === "number") return Number(text.replace("inf", "Infinity"));
  if (type === "boolean") return text === "true";
  if (type === "date") return /^\d{4}-\d\d-\d\d/.exec(text)?.[0] ?? null;
  if (type === "datetime") return moment(text);
  return type === "duration" ? duration(BigInt(text)) : text;
}
