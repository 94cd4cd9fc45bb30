// Exact values: reading them from the wire and showing them.
import type { Cell, ColumnType } from "../protocol/data";

export const MISSING = "–";
const OFFSET = /(?<=[T ].*)(Z|[+-]\d\d:\d\d(:\d\d)?)$/;
const DATES: Record<string, Intl.DateTimeFormatOptions | undefined> = {
  date: { dateStyle: "medium" },
  month: { year: "numeric", month: "short" },
  time: { timeStyle: "short" },
  datetime: { dateStyle: "medium", timeStyle: "short" },
};

export const isMissing = (value: unknown) => value === null || value === undefined || Number.isNaN(value);
export const isNumeric = (type?: ColumnType) => type === "integer" || type === "number" || type === "decimal";
export const isTemporal = (type?: ColumnType) => type === "date" || type === "datetime";
export const hasOffset = (time: string) => OFFSET.test(time);
export const wallClock = (time: string) => time.replace(OFFSET, "");

export function decode(value: Cell, type?: ColumnType): Cell {
  if (typeof value !== "string") return value;
  return type === "integer" ? BigInt(value) : type === "number" ? Number(value) : value;
}

/** Milliseconds, where a time without an offset counts as UTC. The viewer's own zone never shifts a value. */
export function milliseconds(time: string): number {
  const text = time.replace(" ", "T");
  return Date.parse(text.length <= 10 || hasOffset(text) ? text : `${text}Z`);
}

const formatters = new Map<string, (value: Cell) => string>();

function formatter(pattern: string): (value: Cell) => string {
  const locale = document.documentElement.lang.replace("_", "-") || undefined;
  const [name = "", ...options] = pattern.split(":").map((part) => part.trim());
  if (DATES[name]) {
    const dates = new Intl.DateTimeFormat(locale, { ...DATES[name], timeZone: "UTC" });
    return (value) => dates.format(milliseconds(wallClock(String(value))));
  }
  const currency = name === "currency" ? options.shift() : undefined;
  const styles: Record<string, Intl.NumberFormatOptions | undefined> = {
    number: { maximumFractionDigits: 2 },
    percent: { style: "percent" },
    compact: { notation: "compact", maximumFractionDigits: 1 },
    currency: currency ? { style: "currency", currency } : undefined,
  };
  if (!styles[name]) {
    throw new Error(`"${pattern}" is no format. Use number:2, percent, currency:EUR, compact, date, month or time.`);
  }
  const digits = options[0] ? { minimumFractionDigits: +options[0], maximumFractionDigits: +options[0] } : {};
  const numbers = new Intl.NumberFormat(locale, { ...styles[name], ...digits });
  // A string or a BigInt is formatted digit for digit.
  return (value) => numbers.format(value as number);
}

export function format(value: Cell | undefined, pattern?: string): string {
  if (pattern && !formatters.has(pattern)) formatters.set(pattern, formatter(pattern));
  if (value === undefined || isMissing(value)) return MISSING;
  return formatters.get(pattern ?? "")?.(value) ?? String(value);
}
