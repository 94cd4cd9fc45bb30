// The chart library. js/src/data/charts.ts loads it when the first chart is drawn.
import { expressionFunction, parse, View } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import type { Chart } from "../data/chartQuery";
import { format } from "../data/values";
import { tickLabel } from "./dates";
import { DATASET, specOf } from "./marks";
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

const sizeOf = (box: HTMLElement) => `${box.clientWidth} ${box.clientHeight}`;

/** Draws again at each new size, since the size decides how labels and legends are laid out. */
function fitting(box: HTMLElement, paint: () => Promise<unknown>, finalize: () => void): Drawing {
  let last = sizeOf(box);
  const ready = paint();
  const observer = new ResizeObserver(() => {
    if (last === sizeOf(box) || !box.clientWidth) return;
    last = sizeOf(box);
    void paint();
  });
  observer.observe(box, { box: "border-box" });
  const stop = () => {
    observer.disconnect();
    finalize();
  };
  return { ready, stop };
}

export function drawSpec(box: HTMLElement, spec: Spec): Drawing {
  let view: View | undefined;
  const paint = () => {
    view?.finalize();
    view = render(box, spec).view;
    return view.runAsync();
  };
  return fitting(box, paint, () => view?.finalize());
}

/** `showInputs` marks what the chart's inputs have chosen. `seen` is kept for the chart between its drawings. */
export function drawChart(box: HTMLElement, chart: Chart, first: Rows, inputs: ChartInputs, seen: unknown[]) {
  let rows = first;
  let drawn: (ReturnType<typeof render> & { layout: string }) | undefined;
  let listener: ReturnType<typeof listen> | undefined;
  let turn = 0;

  function paint(): Promise<unknown> {
    const plot = new Plot(chart, rows, box, seen);
    const spec = specOf(plot);
    const layout = JSON.stringify([{ ...spec, data: null }, sizeOf(box), getComputedStyle(box).fontFamily]);
    listener?.stop();
    listener = undefined;
    // Compiling takes most of a drawing's time. A page's own specification may keep an order from the rows before.
    if (drawn?.layout === layout && !chart.spec) drawn.view.data(DATASET, plot.values);
    else {
      drawn?.view.finalize();
      drawn = { ...render(box, spec), layout };
    }
    const [{ view, surface }, mine] = [drawn, ++turn];
    return view.runAsync().then(() => {
      if (!(chart.filter.length || chart.brush.length) || !surface.isConnected || mine !== turn) return;
      listener = listen(plot, view, inputs, surface);
      listener.show();
    });
  }

  return {
    ...fitting(box, paint, () => drawn?.view.finalize()),
    showInputs: () => listener?.show(),
    redraw(next: Rows): Promise<unknown> {
      rows = next;
      return paint();
    },
  };
}
