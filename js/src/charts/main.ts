// The chart library. js/src/data/charts.ts loads it when the first chart is drawn.
import { expressionFunction, parse, View } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import type { Chart } from "../data/chartQuery";
import { format } from "../data/values";
import { tickLabel } from "./dates";
import { specOf } from "./marks";
import { Plot, type Rows, type Spec } from "./plot";
import { type ChartInputs, listen } from "./pointer";
import { theme } from "./theme";

const COMPOUND = ["facet", "concat", "hconcat", "vconcat", "repeat"];

// A legend's first shade starts at minus infinity, which has no label.
expressionFunction("pageFormat", (value: number, pattern: string) =>
  value === -Infinity ? "" : format(value, pattern),
);
expressionFunction("tickLabel", tickLabel);

export interface Drawing {
  ready: Promise<unknown>;
  stop(): void;
}

function render(box: HTMLElement, spec: Spec): { view: View; surface: HTMLElement } {
  const { row, column, facet } = (spec.encoding ?? {}) as Spec;
  const single = !(row || column || facet || COMPOUND.some((key) => key in spec));
  const size = { width: box.clientWidth, height: box.clientHeight };
  const fitted = single ? { ...size, autosize: { type: "fit", contains: "padding", resize: true } } : {};
  const compiled = compile({ ...spec, ...fitted } as TopLevelSpec, { config: theme(box) }).spec;
  const surface = document.createElement("div");
  box.replaceChildren(surface);
  box.style.overflow = single ? "" : "auto";
  const view = new View(parse(compiled), { renderer: "svg", container: surface, hover: true });
  // Vega gives its groups of marks a role but no name. The element's label and the keyboard's list speak for them.
  surface.querySelector("svg")?.setAttribute("aria-hidden", "true");
  return { view, surface };
}

/** Draws again at each new size, since the size decides how labels and legends are laid out. */
function fitting(box: HTMLElement, paint: () => { view: View; ready: Promise<unknown> }): Drawing {
  const size = () => `${box.clientWidth} ${box.clientHeight}`;
  let [last, painted] = [size(), paint()];
  const observer = new ResizeObserver(() => {
    if (last === size() || !box.clientWidth) return;
    painted.view.finalize();
    [last, painted] = [size(), paint()];
  });
  observer.observe(box, { box: "border-box" });
  const stop = () => {
    observer.disconnect();
    painted.view.finalize();
  };
  return { ready: painted.ready, stop };
}

export const drawSpec = (box: HTMLElement, spec: Spec) =>
  fitting(box, () => {
    const { view } = render(box, spec);
    return { view, ready: view.runAsync() };
  });

/** `showInputs` marks what the chart's inputs have chosen. `seen` is kept for the chart between its drawings. */
export function drawChart(box: HTMLElement, chart: Chart, rows: Rows, inputs: ChartInputs, seen: unknown[]) {
  let show = () => {};
  const drawing = fitting(box, () => {
    const plot = new Plot(chart, rows, box, seen);
    const { view, surface } = render(box, specOf(plot));
    const ready = view.runAsync().then(() => {
      if (!(chart.filter.length || chart.brush.length) || !surface.isConnected) return;
      show = listen(plot, view, inputs, surface);
      show();
    });
    return { view, ready };
  });
  return { ...drawing, showInputs: () => show() };
}
