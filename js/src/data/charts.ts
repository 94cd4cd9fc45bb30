// Charts of a table's rows, or of a script's.
import type * as Library from "../charts/main";
import type { Rows } from "../charts/plot";
import type { Cell, ColumnType } from "../protocol/data";
import { BUTTON_HEIGHT, chartInputs, showClearButton } from "./chartFilter";
import { type Chart, type ChartQuery, chartOf } from "./chartQuery";
import { canvas, clear, library, onClear } from "./drawing";
import type { Store } from "./store";
import { isMissing } from "./values";

interface Shown {
  /** The series that it has had. */
  seen: unknown[];
  turn: number;
  follow?: () => void;
  /** What is in the element now, and the settings that it was drawn with. */
  drawn?: { settings: string; box: HTMLElement } & ReturnType<typeof Library.drawChart>;
}

const charts = new WeakMap<HTMLElement, Shown>();
const inputsOf = ({ filter, brush }: Chart) => [...filter, ...brush];

function shownIn(element: HTMLElement): Shown {
  if (!charts.has(element)) charts.set(element, { seen: [], turn: 0 });
  return charts.get(element) as Shown;
}

function followInputs(store: Store, element: HTMLElement, chart: Chart): void {
  const [shown, inputs] = [shownIn(element), chartInputs(store, chart)];
  if (element.ariaLabel && inputsOf(chart).length && (element.role ?? "img") === "img") element.role = "group";
  else element.role ??= element.ariaLabel ? "img" : null;
  let last: string | undefined;
  const follow = () => {
    if (!element.isConnected) return void store.listeners.delete(follow);
    if (last === JSON.stringify(inputs.get())) return;
    last = JSON.stringify(inputs.get());
    showClearButton(element, chart, inputs);
    shown.drawn?.showInputs();
  };
  if (shown.follow) store.listeners.delete(shown.follow);
  store.listeners.add(follow);
  shown.follow = follow;
  follow();
}

async function draw(store: Store, element: HTMLElement, chart: Chart, rows: Rows, current: () => boolean) {
  if (!rows.rows.length) return void (current() && clear(element));
  const { drawChart } = await library<typeof Library>(store.host, "charts");
  if (!current()) return;
  const [shown, settings] = [shownIn(element), JSON.stringify([chart, [...chart.groupings]])];
  if (shown.drawn?.settings === settings && shown.drawn.box.parentElement === element) {
    return void (await shown.drawn.redraw(rows));
  }
  const box = canvas(element);
  if (inputsOf(chart).length) box.style.top = `${BUTTON_HEIGHT}px`;
  const drawing = drawChart(box, chart, rows, chartInputs(store, chart), shown.seen);
  shown.drawn = { ...drawing, settings, box };
  onClear(element, () => {
    shown.drawn = undefined;
    drawing.stop();
  });
  await drawing.ready;
}

/** The query that a chart makes. It ignores the chart's own inputs, so that the other choices stay in sight. */
export function chartQuery(element: HTMLElement, written: ChartQuery): object {
  const chart = chartOf(element.dataset, written);
  return inputsOf(chart).length ? { ...chart.query, ignore: inputsOf(chart) } : chart.query;
}

/** Says whether there was anything to show. */
export async function showChart(store: Store, element: HTMLElement, written: ChartQuery, current: () => boolean) {
  const chart = chartOf(element.dataset, written);
  followInputs(store, element, chart);
  const result = await store.query(element.dataset.nbChart?.trim() ?? "", chartQuery(element, written));
  await draw(store, element, chart, result, current);
  return result.total > 0;
}

function typeOf(cells: Cell[]): ColumnType {
  const present = cells.filter((cell) => !isMissing(cell));
  if (present.every((cell) => typeof cell === "bigint" || Number.isInteger(cell))) return "integer";
  if (present.every((cell) => typeof cell === "bigint" || typeof cell === "number")) return "number";
  return present.every((cell) => /^\d{4}-\d\d-\d\d([T ]\d\d:|$)/.test(String(cell))) ? "datetime" : "text";
}

/** `notebook.chart`. It takes a list of objects, or a query's result, whose types are then known. */
export async function showRows(store: Store, target: HTMLElement | string, given: object[] | Rows): Promise<void> {
  const element = typeof target === "string" ? document.querySelector<HTMLElement>(target) : target;
  const known = Array.isArray(given) ? { rows: given, columns: {}, orders: {} } : given;
  if (!element?.dataset || !Array.isArray(known?.rows)) {
    throw new Error("notebook.chart takes an element or its selector, and a list of rows.");
  }
  const cell = ([name, value]: [string, unknown]) => [name, value instanceof Date ? value.toJSON() : value];
  const rows = known.rows.map((row) => Object.fromEntries(Object.entries(row).map(cell)));
  const names = [...new Set(rows.flatMap(Object.keys))];
  const types = Object.fromEntries(names.map((name) => [name, typeOf(rows.map((row) => row[name]))]));
  const [chart, shown] = [chartOf(element.dataset, { select: names }), shownIn(element)];
  const turn = ++shown.turn;
  followInputs(store, element, chart);
  const typed = { rows, columns: { ...types, ...known.columns }, orders: known.orders ?? {} };
  await store.during(draw(store, element, chart, typed, () => turn === shown.turn));
}
