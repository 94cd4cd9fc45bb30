// A Plotly figure with the default look takes the page's ground, text and lines. Its data keeps its colours.
import { brightness, cssOf, type Rgba, rgba } from "./colours";
import { groundFor } from "./figureCard";
import { isOnDark } from "./scheme";

// biome-ignore lint/suspicious/noExplicitAny: Plotly's JSON has thousands of optional keys
type Json = Record<string, any>;

const CLEAR = "rgba(0,0,0,0)";
const DEFAULT_GROUNDS = ["#E5ECF6", "white", undefined];
/** The traces whose text lies on the figure's ground, or takes its colour from the mark under it. */
const PLAIN = /^(scatter|scattergl|bar|histogram|box|violin|pie|funnel|waterfall|candlestick|ohlc|indicator|heatmap)$/;

/** The colours that the author gave, which are all those outside the template. */
function givenColours(part: unknown, key = ""): string[] {
  if (typeof part === "string") return /color/.test(key) && !key.includes("scale") ? [part] : [];
  if (!part || typeof part !== "object" || key === "template") return [];
  if (Array.isArray(part))
    return /color/.test(key) || typeof part[0] === "object" ? part.flatMap((item) => givenColours(item, key)) : [];
  return Object.entries(part).flatMap(([name, item]) => givenColours(item, name));
}

/** Whether the figure has a ground of its own, or colours that could not be seen on the page's. */
function needsOwnGround({ data, layout }: Json, onDark: boolean): boolean {
  const template = layout.template?.layout ?? {};
  const isLost = (colour: Rgba) => colour[3] > 0 && (onDark ? brightness(colour) < 70 : brightness(colour) > 235);
  return (
    ![template.paper_bgcolor, template.plot_bgcolor].every((ground) => DEFAULT_GROUNDS.includes(ground)) ||
    [layout.paper_bgcolor, layout.plot_bgcolor].some((ground) => ground && rgba(ground)[3]) ||
    data.some(({ type = "scatter" }) => !PLAIN.test(type)) ||
    [...new Set(givenColours({ data, layout }))].some((colour) => isLost(rgba(colour)))
  );
}

/** The template to draw a figure with in this box, and the ground that it then needs, if any. */
export function plotlyLook(figure: Json, box: HTMLElement): { template?: Json; ground?: Rgba } {
  const { layout } = figure;
  const own = layout.template?.layout ?? {};
  if (needsOwnGround(figure, isOnDark(box))) {
    const paper = rgba(layout.paper_bgcolor ?? own.paper_bgcolor ?? "#fff");
    const text = rgba(layout.font?.color ?? own.font?.color ?? "#444");
    return { template: layout.template, ground: paper[3] ? paper : groundFor(brightness(text)) };
  }
  const style = getComputedStyle(box);
  const text = rgba(style.color);
  const [color, line] = [cssOf(text), cssOf(text, 0.16)];
  const axis = { gridcolor: line, linecolor: line, zerolinecolor: cssOf(text, 0.3) };
  const look = {
    paper_bgcolor: CLEAR,
    plot_bgcolor: CLEAR,
    // Plotly's own margins would take most of a card. Axes with `automargin` widen these for their labels.
    margin: own.margin ?? (own.xaxis?.automargin ? { l: 40, r: 24, t: layout.title ? 56 : 32, b: 40 } : undefined),
    font: { ...own.font, color, family: style.fontFamily },
    xaxis: { ...own.xaxis, ...axis },
    yaxis: { ...own.yaxis, ...axis },
    shapedefaults: { ...own.shapedefaults, line: { color } },
    annotationdefaults: { ...own.annotationdefaults, arrowcolor: color },
    hoverlabel: { ...own.hoverlabel, bgcolor: isOnDark(box) ? "#222" : "#fff", font: { color } },
  };
  const bars = { error_x: { color }, error_y: { color } };
  const data = { ...layout.template?.data, bar: [{ ...bars, marker: { line: { width: 0 } } }], scatter: [bars] };
  return { template: { data, layout: { ...own, ...look } } };
}
