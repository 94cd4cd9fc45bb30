// The Vega-Lite specification of each kind of chart.
import { PERCENTILES } from "../data/chartQuery";
import { format } from "../data/values";
import { footnote } from "./footnote";
import { markIncomplete } from "./incomplete";
import { map } from "./maps";
import { fieldOf, type Plot, ROW, type Spec, TIP, titleOf } from "./plot";
import { LABEL_SIZE, MUTED, SURFACE, TEXT } from "./theme";
import { words } from "./words";

export const DATASET = "__rows";
const SERIES = "__series";
const AMOUNT = "__amount";
const END = "__end";
const RANK = "__rank";
const STACKED = ["bar", "area", "arc"];
const DOTTED_ROWS = 40;
const NARROW = 0.1;
const MOST_TICKS = 10;
const MAX_BAR = 96;
const MAX_SIDEWAYS_BAR = 32;

/** Several amounts become the series of one. */
function folded(plot: Plot, names: string[]): Spec {
  if (plot.chart.color) throw new Error("A chart takes several series in data-nb-y, or data-nb-color, but not both.");
  const [amount] = names.map((name) => plot.amount(name));
  const rows = plot.values.splice(0);
  for (const name of names)
    plot.values.push(...rows.map((row) => ({ ...row, [SERIES]: titleOf(name), [AMOUNT]: row[name] })));
  return { y: { ...amount, field: AMOUNT }, color: plot.legend(SERIES, names.map(titleOf)) };
}

function cartesian(plot: Plot, mark: Spec, banded = false): Spec {
  const { x, y, color, size, label } = plot.chart;
  const { sideways } = plot;
  const [key, amounts] = sideways ? [y[0], [x as string]] : [x, y];
  plot.describe([key, color, label], [...amounts, size]);
  const place = (name: string, channel: "x" | "y") =>
    banded || !(plot.isNumber(name) || plot.isTime(name)) ? plot.bands(name, channel) : plot.continuous(name);
  const [along, across] = sideways ? (["y", "x"] as const) : (["x", "y"] as const);
  const [first] = amounts;
  const encoding: Spec = {
    [along]: key && place(key, along),
    [across]: first && (plot.isNumber(first) ? plot.amount(first) : place(first, across)),
    color: color && plot.series(color),
    size: size && { ...plot.field(size), type: "quantitative", legend: null },
    ...(amounts.length > 1 && folded(plot, amounts)),
  };
  // A row with no place is not drawn, and its stack must not stretch the axis.
  if (key && !plot.chart.spec && ["temporal", "quantitative"].includes(String((encoding[along] as Spec).type))) {
    for (const row of plot.values.splice(0)) if (row[key] !== null) plot.values.push(row);
  }
  return { mark, encoding };
}

function bars(plot: Plot, grouped = plot.chart.y.length > 1): Spec {
  const spec = cartesian(plot, { type: "bar" }, true);
  const encoding = spec.encoding as Record<string, Spec | undefined>;
  const along = plot.sideways ? "y" : "x";
  const { field, sort } = encoding.color ?? {};
  if (grouped && field) encoding[`${along}Offset`] = { field, sort, type: "nominal" };
  else if (along === "x" && !plot.chart.spec && encoding.x?.type !== "temporal") {
    const domain = (encoding.x?.scale as Spec | undefined)?.domain as unknown[] | undefined;
    const count = domain?.length ?? new Set(plot.values.map((row) => row[plot.chart.x ?? ""])).size;
    const band = encoding.x ? (plot.box.clientWidth * 0.8) / count : 0;
    if (band > MAX_BAR) spec.mark = { type: "bar", width: { band: MAX_BAR / band } };
  } else if (along === "y" && !plot.chart.spec) {
    const band = (plot.box.clientHeight * 0.8) / new Set(plot.values.map((row) => row[plot.chart.y[0] ?? ""])).size;
    if (band > MAX_SIDEWAYS_BAR && Number.isFinite(band))
      spec.mark = { type: "bar", height: { band: MAX_SIDEWAYS_BAR / band } };
  }
  return spec;
}

function histogram(plot: Plot): Spec {
  const { x = "", y, color, groupings } = plot.chart;
  if (groupings.get(x) !== "bin") return bars(plot);
  const end = `${x}_end`;
  plot.describe([x, end, color], y);
  const encoding = {
    x: { ...plot.continuous(x), bin: "binned" },
    x2: { field: fieldOf(end) },
    y: { ...plot.amount(y[0] ?? ""), stack: "zero" },
    color: color && plot.series(color),
  };
  return { mark: { type: "bar", orient: "vertical" }, encoding };
}

function heatmap(plot: Plot): Spec {
  const { x = "", y, color = "" } = plot.chart;
  plot.describe([x, y[0]], [color]);
  const encoding = {
    x: plot.bands(x, "x"),
    y: plot.bands(y[0] ?? "", "y"),
    color: plot.isNumber(color) ? plot.shades(color) : plot.series(color),
  };
  return { mark: { type: "rect", stroke: SURFACE, strokeWidth: 1 }, encoding };
}

function box(plot: Plot): Spec {
  const { x, color } = plot.chart;
  plot.describe([x, color], PERCENTILES);
  const at = (name: string) => ({ ...plot.amount(name), scale: { zero: false } });
  const range = (from: string, to: string) => ({ y: at(from), y2: { field: to } });
  const series = color ? plot.series(color) : undefined;
  const width = { band: 0.6 };
  return {
    encoding: {
      x: x && plot.bands(x, "x"),
      xOffset: series && color !== x ? { ...series, legend: undefined } : undefined,
    },
    layer: [
      { mark: { type: "rule", color: MUTED }, encoding: range("p5", "p95") },
      { mark: { type: "bar", width, fillOpacity: 0.7 }, encoding: { ...range("p25", "p75"), color: series } },
      { mark: { type: "tick", width, thickness: 2, color: TEXT, opacity: 1 }, encoding: { y: at("median") } },
    ],
  };
}

function donut(plot: Plot): Spec {
  const { x, y, color = x } = plot.chart;
  plot.describe([color], y);
  const theta = y[0] && { ...plot.field(y[0]), type: "quantitative" };
  const mark = { type: "arc", innerRadius: { expr: "min(width, height) * 0.3" } };
  const encoding = { theta, color: color && plot.series(color, true) };
  // A loss would be drawn as a share like any other.
  const left = [];
  for (const row of plot.values.splice(0)) {
    if (Number(row[y[0] ?? ""]) < 0) left.push(String(row[color ?? ""]));
    else plot.values.push(row);
  }
  return { mark, encoding, title: footnote(words().negative, left) };
}

/** Whether the amounts would look flat on an axis from zero, though their format can tell them apart. */
function isNarrow(plot: Plot): boolean {
  const amounts = plot.sideways ? [] : plot.chart.y.filter((name) => plot.isNumber(name));
  const all = amounts.flatMap((name) => plot.numbers(name)).sort((a, b) => a - b);
  const [least = 0, most = 0] = [all[0], all.at(-1)];
  if (!(least < most && most - least < NARROW * Math.max(-least, most))) return false;
  const ticks = Array.from({ length: MOST_TICKS }, (_, at) => least + ((most - least) * at) / (MOST_TICKS - 1));
  return !plot.chart.format || new Set(ticks.map((tick) => format(tick, plot.chart.format))).size === MOST_TICKS;
}

function line(plot: Plot): Spec {
  const few = new Set(plot.values.map((row) => row[plot.chart.x ?? ""])).size <= DOTTED_ROWS;
  const narrow = isNarrow(plot);
  const spec = cartesian(plot, { type: "line", point: !plot.chart.spec && (few || "transparent") });
  return narrow ? (merged(spec, { encoding: { y: { scale: { zero: false } } } }) as Spec) : spec;
}

const MARKS: Record<string, (plot: Plot) => Spec> = {
  bar: bars,
  "grouped-bar": (plot) => bars(plot, true),
  "stacked-bar": (plot) => bars(plot, false),
  line,
  area: (plot) => cartesian(plot, { type: "area", line: true, fillOpacity: 0.5 }),
  point: (plot) => cartesian(plot, { type: "point", filled: true }),
  donut,
  histogram,
  heatmap,
  box,
  map,
};

function merged(base: unknown, over: unknown): unknown {
  const plain = (item: unknown): item is Spec => Boolean(item) && typeof item === "object" && !Array.isArray(item);
  if (!(plain(base) && plain(over))) return over === undefined ? base : over;
  return Object.fromEntries(Object.keys({ ...base, ...over }).map((key) => [key, merged(base[key], over[key])]));
}

/** Vega-Lite stacks series by the alphabet, whatever the order of its legend. */
function stackAsListed(spec: Spec, plot: Plot): void {
  const encoding = (spec.encoding ?? {}) as Record<string, Spec | undefined>;
  const { field, sort, title } = encoding.color ?? {};
  const name = [plot.chart.color, plot.chart.x, SERIES].find((column) => column && fieldOf(column) === field);
  const mark = (spec.mark as Spec | undefined)?.type ?? spec.mark;
  if (!name || !STACKED.includes(String(mark)) || encoding.order || !(sort === null || Array.isArray(sort))) return;
  const listed = new Set([...(sort ?? []), ...plot.values.map((row) => row[name])]);
  const ranks = new Map([...listed].map((series, rank) => [series, rank]));
  for (const row of plot.values) row[RANK] = ranks.get(row[name]);
  // A tooltip shows one line for each title, so the rank gets none.
  encoding.order = { field: RANK, type: "quantitative", title: title ?? field };
}

function referenceLayers(plot: Plot): Spec[] {
  if (!plot.chart.reference) return [];
  const { label, value } = plot.chart.reference;
  const levels = typeof value === "number" ? [value] : plot.field(value) && plot.numbers(value);
  if (levels.length > 1) throw new Error(`The reference ${value} differs between rows. Show it as a second series.`);
  const sideways = plot.sideways || plot.chart.mark === "histogram";
  const pattern = plot.chart.mark === "histogram" ? undefined : plot.chart.format;
  const textOf = (level: number) => `${label} ${format(level, pattern ?? "number")}${plot.suffix(String(value))}`;
  const data = { values: levels.map((level) => ({ level, text: textOf(level) })) };
  const at = { [sideways ? "x" : "y"]: { field: "level", type: "quantitative", title: null } };
  const corner = sideways ? { y: 0, align: "left", dx: 4 } : { x: "width", align: "right" };
  const text = { type: "text", ...corner, baseline: "bottom", dy: -3, fontSize: 12 };
  const outline = { stroke: SURFACE, strokeWidth: 3, strokeJoin: "round" };
  return [
    { data, mark: { type: "rule", color: TEXT, strokeDash: [5, 4] }, encoding: at },
    ...[{ ...text, ...outline }, text].map((mark) => ({ data, mark, encoding: { ...at, text: { field: "text" } } })),
  ];
}

/** Each amount at the end of its bar, in a short ranking. */
function amountLayers(plot: Plot, { encoding }: Spec): Spec[] {
  const { mark, x = "", y, color, spec } = plot.chart;
  const oneEach = new Set(plot.values.map((row) => row[y[0] ?? ""])).size === plot.values.length;
  const roomy = plot.box.clientHeight / plot.values.length > 1.6 * LABEL_SIZE;
  if (mark !== "bar" || !plot.sideways || color || spec || !(oneEach && roomy)) return [];
  for (const row of plot.values) {
    row[END] = Math.max(0, Number(row[x]));
    row[AMOUNT] = (row[TIP] as Spec)[titleOf(x)];
  }
  const bar = encoding as Record<string, Spec>;
  const text = { type: "text", align: "left", dx: 5, color: TEXT, fontSize: LABEL_SIZE };
  // The longest bar leaves room for its amount. It is rounded, so that other rows seldom need another specification.
  const room = Math.ceil((plot.widest(plot.values.map((row) => row[AMOUNT])) + text.dx) / 20) * 20;
  const scale = { nice: false, range: [0, { expr: `max(1, width - ${room})` }] };
  return [{ mark: text, encoding: { x: { ...bar.x, field: END, scale }, y: bar.y, text: { field: AMOUNT } } }];
}

/** The signal `chosen` lists the rows that a filter has chosen, or is null. The others fade. */
function interactive(unit: Spec, plot: Plot): Spec {
  if (unit.layer) return { ...unit, layer: (unit.layer as Spec[]).map((layer) => interactive(layer, plot)) };
  const { filter, brush, spec } = plot.chart;
  const mark: Spec = { ...(unit.mark as Spec), tooltip: spec ? true : { expr: `datum.${TIP}` } };
  if (filter.length) mark.cursor = "pointer";
  const fades = filter.length || (brush.length && mark.type !== "line" && mark.type !== "area");
  const condition = { test: `chosen && isValid(datum.${ROW}) && indexof(chosen, datum.${ROW}) < 0`, value: 0.25 };
  const opacity = { condition, value: mark.opacity ?? 1 };
  return { ...unit, mark, encoding: { ...(unit.encoding as Spec), ...(fades && { opacity }) } };
}

export function specOf(plot: Plot): Spec {
  const { mark, spec: written = "{}" } = plot.chart;
  const build = Object.hasOwn(MARKS, mark) && MARKS[mark];
  if (!build) throw new Error(`"${mark}" is no mark. Use ${Object.keys(MARKS).join(", ")}.`);
  format(null, plot.chart.format); // Refuses an unknown format here, where the page hears of it.
  const own = JSON.parse(JSON.stringify(interactive(build(plot), plot)));
  const colors = plot.colors && !written.includes('"domain"') && { range: { category: plot.colors } };
  const { config, ...spec } = merged({ ...own, config: colors || {} }, JSON.parse(written)) as Spec;
  if (spec.layer) delete spec.mark;
  stackAsListed(spec, plot);
  const { layers, title } = markIncomplete(plot, spec);
  layers.push(...amountLayers(plot, spec), ...referenceLayers(plot));
  const whole: Spec = { ...(layers.length > 1 ? { layer: layers } : layers[0]), ...(title && { title }) };
  const params = [...((whole.params as Spec[] | undefined) ?? []), { name: "chosen", value: null }];
  return { ...whole, config, params, data: { name: DATASET, values: plot.values } };
}
