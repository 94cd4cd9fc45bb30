// Bound figures: pictures, Plotly and Altair charts, and whatever else has a rich display.
import purify from "dompurify";
import type * as Library from "../charts/main";
import { words } from "../charts/words";
import type { Figure, Host } from "../protocol/data";
import { canvas, clear, library, onClear } from "./drawing";
import { showCard, showPicture } from "./figureCard";
import { plotlyLook } from "./plotlyLook";
import { followRestyling } from "./scheme";

interface Plotly {
  react(element: HTMLElement, figure: unknown): Promise<unknown>;
  purge(element: HTMLElement): void;
}

const TILED = /map(box)?$/;
// The layer lets a display's own rules win.
const DISPLAY_STYLE = `@layer{table{border-collapse:collapse;font-variant-numeric:tabular-nums}img{max-width:100%}
  th,td{padding:.35em .7em;text-align:end;border-bottom:1px solid var(--border,#8884)}a{color:var(--accent)}}`;

/** A shadow root keeps its styles from the page. A Styler does not escape its cells, so no script may stay in it. */
function showHtml(element: HTMLElement, html: string): void {
  clear(element);
  if (element.role === "img") element.role = "group";
  const box = element.appendChild(document.createElement("div"));
  box.style.overflow = "auto";
  const style = Object.assign(document.createElement("style"), { textContent: DISPLAY_STYLE });
  const content = purify.sanitize(html, { FORCE_BODY: true, RETURN_DOM_FRAGMENT: true });
  box.attachShadow({ mode: "open" }).append(style, content ?? "");
}

async function drawPlotly(host: Host, element: HTMLElement, content: string, current: () => boolean) {
  const { outlines, ...figure } = JSON.parse(content);
  const plotly = await library<Plotly>(host, "plotly");
  if (!current()) return;
  const box = canvas(element);
  if (figure.data.some(({ type = "" }) => TILED.test(type))) {
    if (element.role === "img") element.role = "group";
    box.ariaHidden = null;
    box.textContent = words().tiles;
    return console.warn(words().tiles);
  }
  // Plotly looks here before it asks its CDN.
  Object.assign(Reflect.get(window, "PlotlyGeoAssets")?.topojson ?? {}, outlines);
  const plot = box.appendChild(document.createElement("div"));
  plot.style.height = "100%";
  onClear(element, () => plotly.purge(plot));
  let drawn: string | undefined;
  function draw() {
    const { color, fontFamily } = getComputedStyle(box);
    if (drawn === color + fontFamily) return undefined;
    drawn = color + fontFamily;
    const { data, layout = {}, frames } = structuredClone(figure); // Plotly writes into what it is given.
    const { template, ground } = plotlyLook({ data, layout }, box);
    showCard(box, ground);
    const config = { responsive: true, displayModeBar: false };
    return plotly.react(plot, { data, layout: { ...layout, template }, frames, config });
  }
  followRestyling(box, draw);
  await draw();
}

export async function drawFigure(host: Host, element: HTMLElement, figure: Figure, current: () => boolean) {
  if (figure.format === "html") return showHtml(element, figure.content);
  if (figure.format === "plotly") return drawPlotly(host, element, figure.content, current);
  if (figure.format === "vega-lite") {
    const { drawSpec } = await library<typeof Library>(host, "charts");
    if (!current()) return;
    const { ready, stop } = drawSpec(canvas(element), JSON.parse(figure.content));
    onClear(element, stop);
    return void (await ready);
  }
  const image = Object.assign(new Image(), { src: figure.content, alt: "" });
  image.style.cssText = "width:100%;height:100%;object-fit:contain";
  canvas(element).append(image);
  await showPicture(image);
}
