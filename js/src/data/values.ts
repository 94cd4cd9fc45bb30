// Exact values: reading them from the wire, ordering them, and showing them.
import type { Cell, ColumnType } from "../protocol/data";

export const MISSING = "–";
const DECIMAL_PLACES = 40;
const OFFSET = /(?<=[T ].*)(Z|[+-]\d\d:\d\d(:\d\d)?)$/;
const NANOSECONDS = /(?<=:\d\d)\.(\d+)/;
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
export const compact = (value: bigint) => (Number.isSafeInteger(Number(value)) ? Number(value) : value);

export function decode(value: Cell, type?: ColumnType): Cell {
  if (typeof value !== "string") return value;
  return type === "integer" ? BigInt(value) : type === "number" ? Number(value) : value;
}

/** Milliseconds, where a time without an offset counts as UTC. The viewer's own zone never shifts a value. */
export function milliseconds(time: string): number {
  const text = time.replace(" ", "T");
  return Date.parse(text.length <= 10 || hasOffset(text) ? text : `${text}Z`);
}

/** A decimal as a whole number of its smallest unit. */
export function scaled(value: Cell, places = DECIMAL_PLACES): bigint {
  const [digits = "", exponent = 0] = String(value).trim().toLowerCase().split("e");
  const [whole, fraction = ""] = digits.split(".");
  const kept = Math.max(0, places + Number(exponent));
  return BigInt(whole + fraction.padEnd(kept, "0").slice(0, kept));
}

/** Something that `<` and `===` compare rightly. It throws if the value is not of the type. */
export function rank(value: Cell, type: ColumnType): string | number | bigint {
  if (type === "integer" || type === "decimal") return scaled(value);
  if (type === "number") return Number(value);
  if (type === "boolean") return Number(String(value).toLowerCase() === "true");
  if (!isTemporal(type)) return String(value);
  const fraction = String(value).match(NANOSECONDS)?.[1] ?? "";
  return BigInt(milliseconds(String(value).replace(NANOSECONDS, ""))) * 1_000_000n + BigInt(fraction.padEnd(9, "0"));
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
