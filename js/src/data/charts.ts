// Charts and bound figures. Their libraries load when the first one is drawn.
import type { draw } from "../charts/main";
import type { Figure, Host } from "../protocol/data";
import { CALL, type Query } from "./engine";
import type { Result } from "./store";
import { format, isNumeric, isTemporal, milliseconds, wallClock } from "./values";

type Spec = Record<string, unknown>;
interface Plotly {
  newPlot(element: HTMLElement, figure: unknown): Promise<unknown>;
  purge(element: HTMLElement): void;
}

const MARKS: Record<string, Spec | undefined> = {
  bar: { type: "bar" },
  line: { type: "line" },
  area: { type: "area", line: true, fillOpacity: 0.5 },
  point: { type: "point", filled: true },
  donut: { type: "arc", innerRadius: { expr: "min(width, height) * 0.3" } },
};
const UNITS: Record<string, string | undefined> = {
  year: "utcyear",
  month: "utcyearmonth",
  day: "utcyearmonthdate",
  hour: "utcyearmonthdatehours",
};
const DEFAULT_HEIGHT = 280;
// Vega-Lite compiles an order into one nested expression.
const MAX_ORDERED = 100;
const STACKED = ["bar", "area", "arc"];
const RANK = "__design_studio_rank";
const libraries = new Map<string, Promise<unknown>>();
const drawn = new WeakMap<HTMLElement, () => void>();

function library<Exports>(host: Host, kind: "charts" | "plotly"): Promise<Exports> {
  const load = async () => {
    const module = { exports: {} };
    new Function("module", "exports", await host<string>({ kind }))(module, module.exports);
    return module.exports;
  };
  if (!libraries.has(kind)) libraries.set(kind, load());
  return libraries.get(kind) as Promise<Exports>;
}

export function clear(element: HTMLElement): void {
  drawn.get(element)?.();
  drawn.delete(element);
  element.replaceChildren();
}

/** A box of the element's size, whose content cannot stretch it. */
function canvas(element: HTMLElement): HTMLElement {
  clear(element);
  if (getComputedStyle(element).position === "static") element.style.position = "relative";
  if (element.clientHeight < 24 && element.checkVisibility()) element.style.minHeight = `${DEFAULT_HEIGHT}px`;
  const box = element.appendChild(document.createElement("div"));
  if (element.role === "img") box.ariaHidden = "true";
  box.style.cssText = "position:absolute;inset:0";
  return box;
}

const fieldOf = (column: string) => column.replace(/[.[\]\\'"]/g, "\\$&");

function merged(base: unknown, over: unknown): unknown {
  const plain = (item: unknown): item is Spec => Boolean(item) && typeof item === "object" && !Array.isArray(item);
  if (!(plain(base) && plain(over))) return over === undefined ? base : over;
  return Object.fromEntries(Object.keys({ ...base, ...over }).map((key) => [key, merged(base[key], over[key])]));
}

/** Vega-Lite stacks series by the alphabet, whatever the order of its legend. */
function stackAsListed(spec: Spec, name: string, values: Spec[]): void {
  const encoding = spec.encoding as Record<string, Spec | undefined>;
  const { field, sort, title } = encoding.color ?? {};
  const mark = (spec.mark as Spec | undefined)?.type ?? spec.mark;
  if (!STACKED.includes(String(mark)) || encoding.order || field !== fieldOf(name)) return;
  if (sort !== null && !Array.isArray(sort)) return;
  const listed = new Set([...(sort ?? []), ...values.map((row) => row[name])]);
  const ranks = new Map([...listed].map((series, rank) => [series, rank]));
  for (const row of values) row[RANK] = ranks.get(row[name]);
  // A tooltip shows one line for each title, so the rank gets none.
  encoding.order = { field: RANK, type: "quantitative", title: title ?? field };
}

function specOf(element: HTMLElement, { columns, rows, orders }: Result, query: Query): Spec {
  const { nbMark = "bar", nbX, nbY, nbColor, nbSpec, nbFormat } = element.dataset;
  if (!MARKS[nbMark]) throw new Error(`"${nbMark}" is no mark. Use ${Object.keys(MARKS).join(", ")}.`);
  format(null, nbFormat); // Refuses an unknown format here, where the page hears of it.
  const channel = (name: string | undefined, nominal = false) => {
    if (name === undefined) return undefined;
    if (!Object.hasOwn(columns, name)) {
      throw new Error(`The chart's query gives no column "${name}". It gives ${Object.keys(columns).join(", ")}.`);
    }
    const field = { field: fieldOf(name), title: null };
    if (isTemporal(columns[name])) {
      const period = query.group?.map((key) => String(key).match(CALL)).find((call) => call?.[2] === name)?.[1];
      const timeUnit = UNITS[period ?? (columns[name] === "date" ? "day" : "")];
      if (nominal) return { ...field, timeUnit, type: "ordinal" };
      // A period's bar stands over its label, and not between that and the next.
      const bandPosition = timeUnit && nbMark === "bar" ? 0 : undefined;
      return { ...field, timeUnit, bandPosition, type: "temporal", scale: { type: "utc" } };
    }
    if (isNumeric(columns[name]) && !nominal) {
      const formatted = nbFormat && nbMark !== "donut" && (name === nbY || !isNumeric(columns[nbY ?? ""]));
      return {
        ...field,
        type: "quantitative",
        ...(formatted && { axis: { format: nbFormat, formatType: "pageFormat" } }),
      };
    }
    const own = Object.hasOwn(orders, name) ? orders[name]?.slice(0, MAX_ORDERED) : undefined;
    // The query's order is for an axis or for slices. Series keep their own.
    const series = own && name === nbColor && nbMark !== "donut" && name !== nbX && name !== nbY;
    return { ...field, type: "nominal", sort: query.sort?.length && !series ? null : own };
  };
  const categories = nbMark === "bar" && [nbX, nbY].every((name) => isNumeric(columns[name ?? ""]));
  const channels =
    nbMark === "donut"
      ? { theta: channel(nbY), color: channel(nbColor ?? nbX, true) }
      : { x: channel(nbX, categories), y: channel(nbY), color: channel(nbColor, true) };
  const encoding = Object.fromEntries(Object.entries(channels).filter(([, given]) => given));
  const plotted = (value: unknown, name: string) => {
    if (value === null) return null;
    if (isTemporal(columns[name])) return milliseconds(wallClock(String(value)));
    return isNumeric(columns[name]) ? (Number.isFinite(Number(value)) ? Number(value) : null) : value;
  };
  const values = rows.map((row) => Object.fromEntries(Object.keys(row).map((key) => [key, plotted(row[key], key)])));
  const spec = merged({ mark: { ...MARKS[nbMark], tooltip: true }, encoding }, JSON.parse(nbSpec ?? "{}")) as Spec;
  if (spec.layer) spec.mark = undefined;
  const coloured = nbMark === "donut" ? (nbColor ?? nbX) : nbColor;
  if (coloured !== undefined) stackAsListed(spec, coloured, values);
  return { ...JSON.parse(JSON.stringify(spec)), data: { values } };
}

async function drawSpec(host: Host, element: HTMLElement, spec: Spec, current: () => boolean): Promise<void> {
  const charts = await library<{ draw: typeof draw }>(host, "charts");
  if (!current()) return;
  const { ready, stop } = charts.draw(canvas(element), spec);
  drawn.set(element, stop);
  await ready;
}

export const drawChart = (host: Host, element: HTMLElement, result: Result, query: Query, current: () => boolean) =>
  drawSpec(host, element, specOf(element, result, query), current);

export async function drawFigure(host: Host, element: HTMLElement, figure: Figure, current: () => boolean) {
  if (figure.format === "vega-lite") return drawSpec(host, element, JSON.parse(figure.content), current);
  if (figure.format === "plotly") {
    const plotly = await library<Plotly>(host, "plotly");
    if (!current()) return;
    const box = canvas(element);
    drawn.set(element, () => plotly.purge(box));
    await plotly.newPlot(box, { ...JSON.parse(figure.content), config: { responsive: true, displayModeBar: false } });
    return;
  }
  const image = Object.assign(new Image(), { src: figure.content, alt: "" });
  image.style.cssText = "width:100%;height:100%;object-fit:contain";
  canvas(element).append(image);
  await image.decode();
}
