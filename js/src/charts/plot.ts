// A chart's rows as Vega takes them, and the channels that place them.
import type { Chart } from "../data/chartQuery";
import type { Result, Row } from "../data/store";
import { format, isMissing, isNumeric, isTemporal, milliseconds, wallClock } from "../data/values";
import type { Cell } from "../protocol/data";
import { isSideways, withoutDurations } from "./amounts";
import { calendarOrder, dateLabel, steps, tickLabel, type Unit, unitOf } from "./dates";
import { LABEL_SIZE, SHADES, seriesColor } from "./theme";
import { words } from "./words";

export type Spec = Record<string, unknown>;
export type Rows = Pick<Result, "columns" | "rows" | "orders">;

/** Fields that are added to each row: its position in the result, and its tooltip. */
export const ROW = "__row";
export const TIP = "__tip";
// Vega-Lite compiles an order into one nested expression.
const MAX_ORDERED = 100;
const FEW_TICKS = 12;
/** About what the labels of the other axis take. */
const MARGIN = 70;
const LABEL_LIMIT = 160;

export const fieldOf = (column: string) => column.replace(/[.[\]\\'"]/g, "\\$&");
export const timeOf = (cell: unknown) => milliseconds(wallClock(String(cell)));
export const titleOf = (column: string) => (column === "count()" ? words().count : column);

export class Plot {
  readonly result: Rows;
  readonly values: Spec[];
  readonly sideways: boolean;
  private readonly timeUnits: Map<string, string>;
  /** The colours of the series, in the order of the legend. */
  colors?: string[];
  private readonly ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  private readonly units = new Map<string, Unit | undefined>();

  /** `seen` lists the series that this chart has had, so that each keeps its colour when a filter removes others. */
  constructor(
    readonly chart: Chart,
    given: Rows,
    readonly box: HTMLElement,
    private readonly seen: unknown[],
  ) {
    ({ result: this.result, timeUnits: this.timeUnits } = withoutDurations(chart, given));
    this.sideways = isSideways(chart, given.columns);
    this.ruler.font = `${LABEL_SIZE}px ${getComputedStyle(box).fontFamily}`;
    const plotted = (value: Cell, name: string) => {
      if (isMissing(value)) return null;
      if (this.isTime(name)) return timeOf(value);
      return this.isNumber(name) ? (Number.isFinite(Number(value)) ? Number(value) : null) : value;
    };
    const entries = (row: Row) => Object.entries(row).map(([name, value]) => [name, plotted(value, name)]);
    this.values = this.result.rows.map((row, index) => ({ ...Object.fromEntries(entries(row)), [ROW]: index }));
  }

  isNumber = (name = "") => isNumeric(this.result.columns[name]);
  isTime = (name = "") => isTemporal(this.result.columns[name]);

  field(name: string): Spec {
    if (Object.hasOwn(this.result.columns, name)) return { field: fieldOf(name), title: null };
    const given = Object.keys(this.result.columns).join(", ");
    throw new Error(`The chart's query gives no column "${name}". It gives ${given}.`);
  }

  /** A column's distinct numbers or times, from the least. */
  numbers(name: string): number[] {
    const all = new Set(this.values.map((row) => row[name]));
    return [...all].filter((value) => typeof value === "number").sort((a, b) => a - b);
  }

  unit(name: string): Unit | undefined {
    const grouping = this.chart.groupings.get(name) as Unit | undefined;
    if (!this.units.has(name)) this.units.set(name, grouping ?? unitOf(this.numbers(name)));
    return this.units.get(name);
  }

  /** A value as a person reads it. Only an `amount` takes the chart's format. */
  text(name: string, cell: Cell | undefined, amount = false): string {
    if (isMissing(cell)) return words().missing;
    if (this.isTime(name)) {
      const unit = this.unit(name);
      return unit ? dateLabel(timeOf(cell), unit === "day" ? "date" : unit) : format(cell, "datetime");
    }
    if (!amount || !this.isNumber(name)) return String(cell) || words().empty;
    // A fraction has four places, or as many as show two of its digits.
    const size = Math.abs(Number(cell));
    const places = size ? Math.min(20, Math.max(4, 1 - Math.floor(Math.log10(size)))) : 0;
    return format(cell, this.chart.format ?? (size < 1 ? `number:${places}` : "number")) + this.suffix(name);
  }

  /** What follows an amount that is a duration, such as " min". */
  suffix = (name: string) => (this.timeUnits.has(name) ? ` ${this.timeUnits.get(name)}` : "");

  private suffixed(name: string): Spec {
    return this.suffix(name) ? { labelExpr: `datum.label && datum.label + "${this.suffix(name)}"` } : {};
  }

  /** Gives each row a tooltip. */
  describe(keys: (string | undefined)[], amounts: (string | undefined)[]): void {
    for (const value of this.values) {
      const row = this.result.rows[value[ROW] as number] ?? {};
      const lines = (names: typeof keys, amount: boolean) =>
        names.flatMap((name) => (name ? [[titleOf(name), this.text(name, row[name], amount)]] : []));
      value[TIP] = Object.fromEntries([
        ...lines(keys.slice(0, 1), false),
        ...lines(amounts, true),
        ...lines(keys, false),
      ]);
    }
  }

  /** The chart's format, unless `data-nb-spec` has its own. */
  private get formatted(): Spec {
    const pattern = this.chart.format;
    return pattern && !this.chart.spec?.includes('"format"') ? { format: pattern, formatType: "pageFormat" } : {};
  }

  amount(name: string): Spec {
    const whole = this.result.columns[name] === "integer" ? { tickMinStep: 1 } : {};
    const axis = { labelOverlap: "parity", ...whole, ...this.formatted, ...this.suffixed(name) };
    return { ...this.field(name), type: "quantitative", axis };
  }

  /** A number or a time that places a mark, and so need not start at zero. */
  continuous(name: string): Spec {
    const all = this.numbers(name);
    const own = /"(format|timeUnit|values)"/.test(this.chart.spec ?? "");
    if (this.isTime(name)) {
      const unit = all.length <= FEW_TICKS ? this.unit(name) : undefined;
      const labelExpr = `tickLabel(datum.value, ${(all.at(-1) ?? 0) - (all[0] ?? 0)}, "${unit ?? ""}" || null)`;
      const axis = own ? {} : { labelExpr, values: unit && all };
      return { ...this.field(name), type: "temporal", scale: { type: "utc" }, axis };
    }
    const whole = all.every(Number.isInteger);
    const years = whole && all.every((value) => value >= 1000 && value < 3000);
    const axis = own || !whole ? {} : { tickMinStep: 1, format: years ? "d" : undefined };
    return { ...this.field(name), type: "quantitative", scale: { zero: false, nice: !whole }, axis };
  }

  /** Turns a column into labels, and gives them in the order in which they are shown. */
  private categories(name: string, isSeries: boolean): unknown[] {
    const { query, x, y, color } = this.chart;
    const cells = [...new Set(this.result.rows.map((row) => row[name] ?? null))];
    const unordered = isSeries || query.group?.length;
    const stated = Object.hasOwn(this.result.orders, name) ? this.result.orders[name] : undefined;
    const own = stated ?? (unordered ? calendarOrder(cells) : undefined);
    const ranks = new Map<Cell, number>(own?.map((item, rank) => [item, rank]));
    const rank = (cell: Cell) => ranks.get(cell) ?? (this.isTime(name) ? timeOf(cell) : Number(cell));
    const ranked = own || this.isNumber(name) || this.isTime(name);
    // Sorting the axis does not reorder the series, and so their colours. Sorting the series does not reorder the axis.
    const others = isSeries ? [x, ...y] : color === name ? [] : [color];
    const sorted = query.sort?.some((key) => !others.includes(key.replace(/^-/, "")));
    const asListed = sorted ? !(isSeries && ranked) : !(ranked || unordered);
    const compare = (a: Cell, b: Cell) => (ranked ? rank(a) - rank(b) : String(a).localeCompare(String(b)));
    if (!asListed) cells.sort((a, b) => Number(isMissing(a)) - Number(isMissing(b)) || compare(a, b));
    // A specification may test the values themselves.
    const label = (cell: Cell) =>
      this.chart.spec && cell !== null && !this.isTime(name) ? undefined : this.text(name, cell);
    const labels = new Map(cells.map((cell) => [cell, label(cell) ?? (this.isNumber(name) ? Number(cell) : cell)]));
    for (const row of this.values) row[name] = labels.get(this.result.rows[row[ROW] as number]?.[name] ?? null);
    return [...labels.values()];
  }

  widest(labels: unknown[]): number {
    const widths = labels.map((label) => this.ruler.measureText(String(label)).width);
    return Math.min(LABEL_LIMIT, Math.max(0, ...widths));
  }

  /** An axis with a band for each value. Names lean or stand upright before any is left out. */
  bands(name: string, channel: "x" | "y"): Spec {
    const field = this.field(name);
    const times = this.isTime(name) ? this.numbers(name) : [];
    const unit = times.length ? this.unit(name) : undefined;
    if (times.length) {
      const domain = unit && !/"(format|timeUnit|type)"/.test(this.chart.spec ?? "") && steps(times, unit);
      if (!domain) return this.continuous(name);
      const span = (times.at(-1) ?? 0) - (times[0] ?? 0);
      const labelExpr = `datum.value === null ? "${words().missing}" : tickLabel(datum.value, ${span}, "${unit}")`;
      const gap = this.values.some((row) => row[name] === null) ? [null] : [];
      // Labels at even distances, since those that happen to fit would make the steps look uneven.
      const label = this.widest(domain.slice(0, FEW_TICKS).map((time) => tickLabel(time, span, unit))) + LABEL_SIZE;
      const every = Math.ceil((label * domain.length) / Math.max(label, this.box.clientWidth - MARGIN));
      // Without its label, the bar of the missing times would pass for the latest one.
      const room = gap.length && (every * (label + this.widest([words().missing]))) / (2 * label);
      const labelled = domain.filter((_, at) => at % every === 0 && at <= domain.length - room);
      const values = channel === "x" && every > 1 ? [...labelled, ...gap] : undefined;
      const axis = { labelExpr, labelOverlap: "greedy", values };
      return { ...field, type: "ordinal", scale: { domain: [...domain, ...gap] }, axis };
    }
    const labels = this.categories(name, false);
    const band = ((channel === "x" ? this.box.clientWidth : this.box.clientHeight + 30) - MARGIN) / labels.length;
    const upright = channel === "y" || this.isNumber(name) || this.widest(labels) + 6 <= band;
    const crowded = band < LABEL_SIZE - 2 || (channel === "x" && this.isNumber(name));
    const axis = {
      labelAngle: upright ? 0 : band >= 2 * LABEL_SIZE ? -40 : -90,
      labelOverlap: crowded && "greedy",
      labelSeparation: upright && channel === "x" ? 6 : 0,
      labelLimit: Math.min(LABEL_LIMIT, (channel === "y" ? this.box.clientWidth : this.box.clientHeight * 1.2) / 3),
    };
    if (upright && channel === "x") axis.labelLimit = LABEL_LIMIT;
    const sort = this.sortAs(labels, name, `__rank_${channel}`);
    return { ...field, type: "nominal", sort, axis: { ...axis, ...this.toldApart(labels, axis.labelLimit) } };
  }

  /** Names that would look the same without their ends lose their middles instead. */
  private toldApart(labels: unknown[], limit: number): Spec {
    const fitting = (text: string) => Math.floor((text.length * limit) / this.ruler.measureText(text).width) - 2;
    const long = labels.map(String).filter((text) => this.ruler.measureText(text).width > limit);
    if (new Set(long.map((text) => text.slice(0, fitting(text)))).size === long.length) return {};
    return { labelExpr: `truncate(datum.label, ${Math.min(...long.map(fitting))}, "center", "…")`, labelLimit: 0 };
  }

  /** An order that the rows carry leaves the specification the same for other rows. A page's own may drop a field. */
  private sortAs(labels: unknown[], name: string, field: string): unknown {
    if (this.chart.spec) return labels.length > MAX_ORDERED ? null : labels;
    const ranks = new Map(labels.map((label, rank) => [label, rank]));
    for (const row of this.values) row[field] = ranks.get(row[name]);
    return { field, op: "min" };
  }

  /** A colour for each of these names, with a legend that wraps within the chart. */
  legend(name: string, labels: unknown[]): Spec {
    this.seen.push(...labels.filter((label) => !this.seen.includes(label)));
    this.colors = labels.map((label) => seriesColor(this.seen.indexOf(label)));
    const columns = Math.max(1, Math.floor((this.box.clientWidth - MARGIN) / (this.widest(labels) + 30)));
    const legend = { columns, labelLimit: LABEL_LIMIT, ...this.toldApart(labels, LABEL_LIMIT) };
    return { field: fieldOf(name), title: null, type: "nominal", sort: labels.slice(0, MAX_ORDERED), legend };
  }

  series(name: string, isSlice = false): Spec {
    this.field(name);
    const placed = name === this.chart.x || this.chart.y.includes(name);
    return this.legend(name, this.categories(name, !isSlice && !placed));
  }

  /** An amount as steps of one colour. */
  shades(name: string): Spec {
    const all = this.numbers(name);
    const [least = 0, most = 0] = [all[0], all.at(-1)];
    const domain = least < most ? [least, most] : [Math.min(0, least), Math.max(0, most) || 1];
    const gradientLength = Math.min(280, this.box.clientWidth - 2 * MARGIN);
    const format = {
      format: most >= 10_000 ? ".3~s" : most - least < Math.abs(most) / 10 ? ",.4~r" : ",.3~r",
      ...this.formatted,
      ...this.suffixed(name),
    };
    const legend = { gradientLength, gradientThickness: 8, labelOverlap: "greedy", labelSeparation: 4, ...format };
    return { ...this.field(name), type: "quantitative", scale: { type: "quantize", domain, range: SHADES }, legend };
  }
}
