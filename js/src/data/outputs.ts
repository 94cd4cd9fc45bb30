// The saved outputs of a notebook's cell, one under another. They take the room that they need, or fit a given height.
import "./outputs.css";
import type { Figure, Host } from "../protocol/data";
import { rgba } from "./colours";
import { clear, onClear } from "./drawing";
import { showPicture } from "./figureCard";
import { drawFigure } from "./figures";

/** `background` is the one that a transparent picture was drawn for. */
interface Output extends Figure {
  width?: number | null;
  height?: number | null;
  background?: string | null;
}

const SMALLEST_TABLE = 0.55;
const LARGEST_READING_SIZE = 19.5;
const LARGEST_CHART_SIZE = 21;
/** In characters. Shorter cells, such as dates and names, stay on one line. */
const LONG_CELL = 24;
const AMOUNT = /^[-+−(]?[$€£¥]?([\d.,]+(e[-+]?\d+)?|nan|inf|<na>|none|\.\.\.|)\s?[%)]?$/i;
const STYLE = `@layer{
  :host>*{margin-block:0} :host>*+*{margin-top:.7em}
  table{border:0;font-size:.85em;line-height:1.3} tr{break-inside:avoid} th{font-weight:600}
  th,td{border-width:0 0 1px} thead th{vertical-align:bottom} tbody th{vertical-align:top}
  thead tr:last-child th{border-bottom-color:var(--muted)} thead tr:not(:last-child) th{border:0}
  .dataframe :is(th,td){white-space:nowrap} .dataframe td.long{white-space:normal;min-width:12em} .words{text-align:start!important}
  caption{padding-bottom:.4em;text-align:start;color:var(--muted)} table+p{color:var(--muted);font-size:.8em}
  pre{padding:.1em 0 .1em 1em;border-inline-start:3px solid var(--border);font:.82em/1.5 var(--font-mono,monospace)}
  pre.wraps{white-space:pre-wrap;overflow-wrap:anywhere} .dataframe thead th{white-space:normal}
  math{padding-block:.3em;font-family:"Latin Modern Math","STIX Two Math","Cambria Math","DejaVu Math TeX Gyre",math}
  .notice{padding:.6em 1em;border:1px dashed var(--muted);border-radius:6px;color:var(--muted);font-size:.85em}}`;

/** A data frame sets every column to the right, which suits only amounts. An index may span rows, so count from the end. */
function alignWords(table: HTMLTableElement): void {
  const rows = [...table.rows].filter((row) => [...row.cells].every((cell) => cell.colSpan === 1));
  const width = rows.reduce((most, row) => Math.max(most, row.cells.length), 0);
  for (let fromEnd = 1; fromEnd <= width; fromEnd++) {
    const cells = rows.flatMap((row) => row.cells[row.cells.length - fromEnd] ?? []);
    const body = cells.filter((cell) => !cell.closest("thead"));
    if (body.some((cell) => !AMOUNT.test(cell.textContent.trim())))
      for (const cell of cells) cell.classList.add("words");
    for (const cell of body) cell.classList.toggle("long", cell.textContent.trim().length > LONG_CELL);
  }
}

/** Names such as `days_since_booking` are often what makes a data frame wide, so they may break after an underscore. */
function allowBreaks(table: HTMLTableElement): void {
  for (const cell of table.querySelectorAll("thead th:not(:has(*))")) {
    const words = cell.textContent.split(/(?<=_)/);
    cell.replaceChildren(...words.flatMap((word, at) => (at ? [document.createElement("wbr"), word] : [word])));
  }
}

/** Text and tables shrink until they fit, and scroll only once they would be too small to read. */
function fit(box: HTMLElement): void {
  if ("printed" in box.dataset) return; // js/src/probe/pageBreaks.ts has fitted it to a sheet.
  box.style.zoom = "";
  // Letters keep to whole pixels, so text can shrink by less than its zoom.
  for (let zoom = 1, tries = 0; zoom > SMALLEST_TABLE && tries < 3; tries++) {
    const room = Math.min(box.clientWidth / box.scrollWidth, box.clientHeight / box.scrollHeight);
    if (!(room < 0.995)) break;
    zoom = Math.max(SMALLEST_TABLE, zoom * room * 0.98);
    box.style.zoom = String(zoom);
  }
  if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight) box.tabIndex = 0;
}

async function addPicture(part: HTMLElement, { content, width, background }: Output, label: string) {
  const image = Object.assign(new Image(), { src: content, alt: label });
  if (typeof width === "number") image.style.width = `${width}px`;
  part.append(image);
  await showPicture(image, background ? rgba(background === "dark" ? "#111" : "#fff") : undefined);
  // A slide scales it with its text.
  image.style.setProperty("--nb-width", String(typeof width === "number" ? width : image.naturalWidth));
}

/** Where text is as large as on a slide, a chart's labels grow too. Plotly's pointer would miss under a zoom. */
function enlarged(part: HTMLElement, output: Output): Output {
  const size = Math.min(Number.parseFloat(getComputedStyle(part).fontSize), LARGEST_CHART_SIZE);
  if (size <= LARGEST_READING_SIZE) return output;
  if (output.format === "vega-lite") part.style.zoom = String(size / 14);
  if (output.format !== "plotly") return output;
  const figure = JSON.parse(output.content);
  figure.layout.font = { size: size * 0.85, ...figure.layout.font };
  return { ...output, content: JSON.stringify(figure) };
}

/** Says whether there was anything to show. */
export async function drawOutputs(host: Host, element: HTMLElement, content: string, current: () => boolean) {
  const [outputs, label] = [JSON.parse(content) as Output[], element.ariaLabel ?? ""];
  clear(element);
  if (element.role === "img") element.role = "group";
  const column = element.appendChild(Object.assign(document.createElement("div"), { className: "nb-outputs" }));
  const boxes: HTMLElement[] = [];
  const resizing = new ResizeObserver(() => requestAnimationFrame(() => boxes.forEach(fit)));
  onClear(element, () => {
    resizing.disconnect();
    for (const part of column.children) clear(part as HTMLElement);
  });

  async function draw(output: Output): Promise<void> {
    const part = column.appendChild(document.createElement("div"));
    part.dataset.nbOutput = output.format;
    if (output.format === "image") return addPicture(part, output, label);
    if (typeof output.height === "number") part.style.height = `${output.height}px`;
    if (output.format !== "html" && label) Object.assign(part, { role: "img", ariaLabel: label });
    await drawFigure(host, part, enlarged(part, output), current);
    const box = part.firstElementChild as HTMLElement | null;
    if (box?.shadowRoot) {
      box.shadowRoot.firstElementChild?.append(STYLE);
      for (const table of box.shadowRoot.querySelectorAll<HTMLTableElement>("table.dataframe")) {
        alignWords(table);
        allowBreaks(table);
      }
      boxes.push(box);
    }
    // Several Vega-Lite views side by side have a size of their own.
    const { width, height } = (box?.style.overflow && box.querySelector("svg")?.viewBox.baseVal) || {};
    if (width && height) part.style.height = `${height * Math.min(1, part.clientWidth / width)}px`;
  }

  await Promise.all(outputs.map(draw));
  boxes.forEach(fit);
  if (current() && boxes.length) resizing.observe(column);
  return outputs.length > 0;
}
