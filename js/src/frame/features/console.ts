// Keeps the page's latest console lines for the Activity panel. They may hold bound rows, so they stay in the browser.
import { handle } from "../channel";
import { designPath, inStudio } from "../page";

export interface ConsoleLine {
  number: number;
  time: number;
  level: string;
  text: string;
  path?: string;
  line?: number;
}

declare module "../../protocol/frame" {
  interface FrameCalls {
    /** The lines after the one with this number. It answers once there are some. */
    consoleLines(after: number): Promise<ConsoleLine[]>;
  }
}

const KEPT = 200;
const MAX_CHARACTERS = 500;
const MAX_VALUES = 100;
const lines: ConsoleLine[] = [];
const waiting = new Set<() => void>();
let count = 0;

function written(value: unknown): string {
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  if (value instanceof Element) return `<${value.localName}>`;
  let values = 0;
  const bounded = (_: string, item: unknown) => {
    if (++values > MAX_VALUES) return undefined;
    return Array.isArray(item) ? item.slice(0, MAX_VALUES) : typeof item === "bigint" ? String(item) : item;
  };
  try {
    return JSON.stringify(value, bounded);
  } catch {
    return Object.prototype.toString.call(value); // It refers to itself.
  }
}

function keep(level: string, values: unknown[], stack = ""): void {
  const places = [...stack.matchAll(/(https?:\/\/[^\s)]+):(\d+):\d+/g)];
  const place = places.find(([, address]) => designPath(String(address)));
  const where = place && { path: String(designPath(String(place[1]))), line: Number(place[2]) };
  const text = values.map(written).join(" ").slice(0, MAX_CHARACTERS);
  if (lines.push({ number: ++count, time: Date.now() / 1000, level, text, ...where }) > KEPT) lines.shift();
  for (const wake of waiting) wake();
  waiting.clear();
}

if (inStudio) {
  for (const level of ["log", "info", "debug", "warn", "error"] as const) {
    const original = console[level];
    console[level] = (...values) => {
      keep(level, values, new Error().stack?.replace(/^(Error\n)?.*/, "")); // Without this function's own line.
      original(...values);
    };
  }
  addEventListener("error", ({ message, filename, lineno }) => keep("error", [message], `${filename}:${lineno}:0`));
  addEventListener("unhandledrejection", ({ reason }) => keep("error", [reason], reason?.stack));
}

handle("consoleLines", async (after) => {
  if (count <= after) await new Promise<void>((wake) => waiting.add(wake));
  return lines.filter(({ number }) => number > after);
});
