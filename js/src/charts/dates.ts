// The steps and labels of a time axis. Times are milliseconds of the data's own clock, read as UTC.
import { locale } from "./words";

export type Unit = "year" | "month" | "day" | "hour";
const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const MAX_BANDS = 800;
const FORMATS = {
  year: { year: "numeric" },
  month: { year: "numeric", month: "short" },
  day: { month: "short", day: "numeric" },
  date: { dateStyle: "medium" },
  hour: { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" },
  time: { timeStyle: "short" },
  second: { timeStyle: "medium" },
} as const;
const formats = new Map<string, Intl.DateTimeFormat>();
const divisor = (a: number, b: number): number => (b ? divisor(b, a % b) : a);

export function dateLabel(time: number, name: keyof typeof FORMATS): string {
  if (!formats.has(name)) formats.set(name, new Intl.DateTimeFormat(locale(), { ...FORMATS[name], timeZone: "UTC" }));
  return formats.get(name)?.format(time) ?? "";
}

/** The months or the weekdays in their order, if these are all names of such. */
export function calendarOrder(names: unknown[]): string[] | undefined {
  const all = names.filter((name) => name !== null);
  if (all.length < 2 || all.length > 12) return undefined;
  return calendarNames().find((list) => all.every((name) => list.includes(name as string)));
}

let knownNames: string[][] | undefined;

/** In English, as DuckDB and pandas give them, and in the page's language. 1 January 2024 was a Monday. */
function calendarNames(): string[][] {
  const list = (language: string | undefined, options: Intl.DateTimeFormatOptions) => {
    const names = new Intl.DateTimeFormat(language, { ...options, timeZone: "UTC" });
    const time = (step: number) => (options.month ? Date.UTC(2024, step) : Date.UTC(2024, 0, step + 1));
    return Array.from({ length: options.month ? 12 : 7 }, (_, step) => names.format(time(step)));
  };
  knownNames ??= ["en", locale()].flatMap((language) =>
    (["long", "short"] as const).flatMap((form) => [
      list(language, { month: form }),
      list(language, { weekday: form }),
    ]),
  );
  return knownNames;
}

/** The longest period that all the times start. */
export function unitOf(times: number[]): Unit | undefined {
  const all = (test: (date: Date) => boolean) => times.every((time) => test(new Date(time)));
  if (!all((date) => +date % HOUR === 0)) return undefined;
  if (!all((date) => +date % DAY === 0)) return "hour";
  if (times.length < 2 || !all((date) => date.getUTCDate() === 1)) return "day";
  return all((date) => date.getUTCMonth() === 0) ? "year" : "month";
}

export function after(time: number, unit: Unit, count = 1): number {
  if (unit === "day" || unit === "hour") return time + count * (unit === "day" ? DAY : HOUR);
  const date = new Date(time);
  return date.setUTCMonth(date.getUTCMonth() + count * (unit === "year" ? 12 : 1));
}

/** The steps of days that stand for months, quarters or years, such as the last days that pandas' resample gives. */
function monthlySteps(times: number[]): number[] | undefined {
  const dates = times.map((time) => new Date(time));
  const months = dates.map((date) => date.getUTCFullYear() * 12 + date.getUTCMonth());
  const [first = 0, day = 1] = [months[0], dates[0]?.getUTCDate()];
  // The last working day can be three days before the last day.
  const atEnds = times.every((time) => new Date(time + 4 * DAY).getUTCDate() <= 4);
  const alike = dates.length > 2 && dates.every((date) => date.getUTCDate() === day);
  if (dates.length < 2 || new Set(months).size < months.length || !(atEnds || alike)) return undefined;
  const stride = [12, 3].find((count) => months.every((month) => (month - first) % count === 0)) ?? 1;
  const length = ((months.at(-1) ?? 0) - first) / stride + 1;
  if (length > MAX_BANDS) return undefined;
  return Array.from({ length }, (_, step) => {
    const month = first + step * stride;
    return times[months.indexOf(month)] ?? Date.UTC(Math.floor(month / 12), (month % 12) + +atEnds, atEnds ? 0 : day);
  });
}

/** Every step from the first of the sorted times to the last, so that a gap shows. Undefined if they are too many. */
export function steps(times: number[], unit: Unit): number[] | undefined {
  const monthly = unit === "day" && monthlySteps(times);
  if (monthly) return monthly;
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const weekly = unit === "day" && times.reduce((all, time) => divisor(time - first, all), 0) === 7 * DAY;
  const found = [];
  for (let time = first; time <= last; time = after(time, unit, weekly ? 7 : 1)) {
    if (found.push(time) > MAX_BANDS) return undefined;
  }
  return found;
}

/** A tick's label, as short as the axis's `span` allows. With a `unit`, every tick stands for one such period. */
export function tickLabel(tick: Date | number, span: number, unit?: Unit): string {
  const [time, date] = [+tick, new Date(tick)];
  if (unit === "year" || unit === "month") return dateLabel(time, unit);
  if (time % DAY) return dateLabel(time, time % 60_000 ? "second" : unit && span >= DAY ? "hour" : "time");
  if (unit || date.getUTCDate() > 1 || span < 90 * DAY) return dateLabel(time, span > 366 * DAY ? "date" : "day");
  return dateLabel(time, span > 1000 * DAY && !date.getUTCMonth() ? "year" : "month");
}
