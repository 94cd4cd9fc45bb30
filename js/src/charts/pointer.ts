// Clicks, drags and the keyboard on a chart that filters.
import type { EventListenerHandler, View } from "vega";
import { type Plot, ROW } from "./plot";
import { brushSelection, clickSelection, isEmpty, type Selection } from "./selection";
import { seriesColor } from "./theme";
import { words } from "./words";

/** The page's inputs that a chart sets. */
export interface ChartInputs {
  get(): unknown[];
  /** With `adding`, an input that holds a list keeps its other values. */
  set(values: unknown[], adding?: boolean): void;
  clear(): void;
}

const DRAG = 4;
const MAX_OPTIONS = 400;
const UNSEEN = "position:absolute;top:0;left:0;max-width:60%;pointer-events:none;opacity:0";

/** The same choices as a list, which shows only while it has the focus. */
function keyboardList(selection: Selection, inputs: ChartInputs) {
  const choices = [...new Map(selection.rows.map((row) => [selection.label(row), row]))].slice(0, MAX_OPTIONS);
  const list = Object.assign(document.createElement("select"), { ariaLabel: words().filter });
  list.append(new Option(words().all, ""), ...choices.map(([label, row]) => new Option(label, String(row))));
  list.style.cssText = UNSEEN;
  list.onfocus = list.onblur = ({ type }) => list.style.setProperty("opacity", type === "focus" ? "1" : "0");
  list.onchange = () => (list.value ? inputs.set(selection.valuesOf([Number(list.value)])) : inputs.clear());
  return list;
}

/** Where a row's mark starts and ends in the chart's box. */
function extentOf(plot: Plot, view: View, row: number): [number, number] {
  const { x = "" } = plot.chart;
  const [scale, cells] = [view.scale("x"), plot.values.find((value) => value[ROW] === row) ?? {}];
  const offset = view.origin()[0] + ((view.padding() as { left?: number }).left ?? 0);
  const from = offset + scale(cells[x]);
  return [
    from,
    plot.chart.groupings.get(x) === "bin" ? offset + scale(cells[`${x}_end`]) : from + (scale.bandwidth?.() ?? 0),
  ];
}

/** Gives the function that shades the chosen rows. */
function brush(plot: Plot, view: View, selection: Selection, inputs: ChartInputs, surface: HTMLElement) {
  const shade =
    surface.querySelector<HTMLElement>(":scope > div") ?? surface.appendChild(document.createElement("div"));
  shade.style.cssText = `position:absolute;pointer-events:none;opacity:.14;background:${seriesColor(0)}`;
  const cover = (edges: number[]) => {
    const [left, right] = [Math.min(...edges) - 2, Math.max(...edges) + 2];
    const top = view.origin()[1] + ((view.padding() as { top?: number }).top ?? 0);
    const place = { left: `${left}px`, width: `${right - left}px`, top: `${top}px`, height: `${view.height()}px` };
    Object.assign(shade.style, place, { display: edges.length ? "" : "none" });
  };
  const extents = new Map(selection.rows.map((row) => [row, extentOf(plot, view, row)]));
  const along = (event: PointerEvent) => event.clientX - surface.getBoundingClientRect().left;
  let [from, shown]: [number | undefined, number[]] = [undefined, []];
  Object.assign(surface.style, { cursor: "crosshair", touchAction: "pan-y", userSelect: "none" });
  surface.onpointerdown = (event) => {
    if (event.button) return;
    from = along(event);
    surface.setPointerCapture(event.pointerId);
  };
  surface.onpointermove = (event) => from !== undefined && cover([from, along(event)]);
  surface.onpointercancel = () => {
    from = undefined;
    cover(shown);
  };
  surface.onpointerup = (event) => {
    if (from === undefined) return;
    const [left, right] = [Math.min(from, along(event)), Math.max(from, along(event))];
    const distance = ([start, end]: [number, number]) => Math.max(0, start - right, left - end);
    const nearest = Math.min(...[...extents.values()].map(distance));
    const rows = [...extents].filter(([, extent]) => distance(extent) <= (right - left < DRAG ? nearest : 0));
    from = undefined;
    cover(shown);
    if (rows.length) inputs.set(selection.valuesOf(rows.map(([row]) => row)));
  };
  return (rows: number[]) => {
    shown = rows.flatMap((row) => extents.get(row) ?? []);
    cover(shown);
  };
}

/** Lets a drawn chart set its inputs. `show` marks their values on it, and `stop` is for when it gets other rows. */
export function listen(plot: Plot, view: View, inputs: ChartInputs, surface: HTMLElement) {
  const brushes = plot.chart.brush.length > 0;
  if (brushes && plot.chart.filter.length) throw new Error("A chart takes data-nb-filter or data-nb-brush, not both.");
  const selection = (brushes ? brushSelection : clickSelection)(plot);
  const list = plot.box.appendChild(keyboardList(selection, inputs));
  const shade = brushes ? brush(plot, view, selection, inputs, surface) : undefined;
  const click: EventListenerHandler = (event, item) => {
    const [row, { detail, shiftKey, ctrlKey, metaKey }] = [item?.datum?.[ROW], event as unknown as MouseEvent];
    // The second click of a double click would undo the first.
    if (brushes || row === undefined || detail > 1) return;
    const [values, adding] = [selection.valuesOf([row]), shiftKey || ctrlKey || metaKey];
    const flat = (all: unknown[]) => JSON.stringify(all.map((value) => [value].flat().map(String)));
    if (flat(values) === flat(inputs.get())) inputs.clear();
    else inputs.set(values, adding);
  };
  view.addEventListener("click", click);
  const stop = () => {
    view.removeEventListener("click", click);
    list.remove();
  };
  const show = () => {
    const values = inputs.get();
    const chosen = values.every(isEmpty) ? null : selection.rows.filter((row) => selection.holds(row, values));
    list.value = String(chosen?.[0] ?? "");
    shade?.(chosen ?? []);
    void view.signal("chosen", chosen).runAsync();
  };
  return { show, stop };
}
