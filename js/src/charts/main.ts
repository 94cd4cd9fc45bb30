// The chart library, in the look of the page's tokens. Colours stay variables, so a change of style needs no redraw.
import { expressionFunction, parse, View } from "vega";
import { type Config, compile, type TopLevelSpec } from "vega-lite";
import { format } from "../data/values";

const FALLBACKS = ["accent, #4c78a8", "info, #72b7b2", "ok, #54a24b", "warn, #f58518", "err, #e45756", "muted, #999"];
const SERIES = FALLBACKS.map((fallback, index) => `var(--chart-${index + 1}, var(--${fallback}))`);
const MUTED = "var(--muted, currentColor)";
const LINE = "var(--border, #8884)";
const COMPOUND = ["facet", "concat", "hconcat", "vconcat", "repeat"];

expressionFunction("pageFormat", format);

function theme(box: HTMLElement): Config {
  const words = { labelColor: MUTED, titleColor: MUTED, labelFontSize: 12, titleFontSize: 12 };
  return {
    aria: false,
    customFormatTypes: true,
    background: "transparent",
    font: getComputedStyle(box).fontFamily,
    view: { stroke: null },
    title: { color: "var(--text, currentColor)" },
    axis: { ...words, domain: false, ticks: false, gridColor: LINE, labelPadding: 8, labelLimit: 120 },
    axisX: { grid: false, labelAngle: 0, labelOverlap: "greedy", labelSeparation: 12 },
    axisQuantitative: { tickCount: 5 },
    axisTemporal: { tickCount: { expr: "max(2, width / 130)" } },
    legend: { ...words, orient: "top", labelLimit: 110, columns: { expr: "max(2, floor(width / 130))" } },
    header: words,
    mark: { color: SERIES[0] },
    text: { color: "var(--text, currentColor)" },
    range: { category: SERIES },
  } as Config;
}

export function draw(box: HTMLElement, spec: Record<string, unknown>) {
  const { row, column, facet } = (spec.encoding ?? {}) as Record<string, unknown>;
  const single = !(row || column || facet || COMPOUND.some((key) => key in spec));
  const size = () => ({ width: box.clientWidth, height: box.clientHeight });
  const fitted = single ? { ...size(), autosize: { type: "fit", contains: "padding", resize: true } } : {};
  const compiled = compile({ ...spec, ...fitted } as TopLevelSpec, { config: theme(box) }).spec;
  const view = new View(parse(compiled), { renderer: "svg", container: box, hover: true });
  let last = JSON.stringify(size());
  const observer = new ResizeObserver(() => {
    if (last === JSON.stringify(size())) return;
    last = JSON.stringify(size());
    void view.width(box.clientWidth).height(box.clientHeight).runAsync();
  });
  if (single) observer.observe(box);
  else box.style.overflow = "auto";
  const stop = () => {
    observer.disconnect();
    view.finalize();
  };
  return { ready: view.runAsync(), stop };
}
