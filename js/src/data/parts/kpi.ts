// data-nb-kpi: a figure under its label, with its change and a sparkline.
import type { Cell, ColumnType } from "../../protocol/data";
import { type Part, parseReference, readValue, setOrigin, split } from "../part";
import { CALL, type Query } from "../query";
import type { Store } from "../store";
import { format, isMissing, isNumeric, isTemporal, MISSING } from "../values";
import { make, words } from "./dom";

const SVG = "http://www.w3.org/2000/svg";

/** A figure with no format of its own. A duration of a minute or more is cut to whole seconds. */
function plainly(value: Cell, type?: ColumnType): string {
  const text = format(value, isNumeric(type) ? "number" : isTemporal(type) ? type : undefined);
  return type === "duration" ? text.replace(/(?<=[a-z] \d+)\.\d+/, "") : text;
}

/** A rate changes by points, and anything else by a share of what it was. */
function change(now: Cell, before: Cell, pattern: string): { sign: number; text: string } | undefined {
  const difference = Number(now) - Number(before);
  if (isMissing(now) || isMissing(before) || !Number.isFinite(difference)) return undefined;
  const written = (size: number) => {
    if (pattern.startsWith("percent")) return `${format(size * 100, "number:1")} ${words().points}`;
    return Number(before) ? format(size / Math.abs(Number(before)), "percent:1") : format(size, pattern);
  };
  const text = written(Math.abs(difference));
  // A change too small to show is neither good nor bad.
  return { sign: text === written(0) ? 0 : Math.sign(difference), text };
}

/** A missing value leaves a gap. */
function sparkline(cells: Cell[]): SVGElement {
  const values = cells.map((cell) => Number(cell ?? Number.NaN));
  const known = values.filter(Number.isFinite);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const steps = values.map((value, index) => {
    if (!Number.isFinite(value)) return "";
    const [x, y] = [(100 * index) / (values.length - 1 || 1), high > low ? (100 * (high - value)) / (high - low) : 50];
    return `${Number.isFinite(values[index - 1]) ? "L" : "M"}${x.toFixed(2)} ${y.toFixed(2)}h0`;
  });
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("preserveAspectRatio", "none");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", steps.join(""));
  return svg;
}

/** "month(day)" groups the KPI's own measure, and "weekly.revenue" is a column of another table, in its order. */
function trendPart(store: Store, element: HTMLElement, written: Query): Part {
  const { nbKpi = "", nbTrend = "" } = element.dataset;
  const kpi = parseReference(nbKpi);
  const own = CALL.test(nbTrend.trim()) || !nbTrend.includes(".");
  const [name, column = "value"] = own ? [kpi.name, "_trend"] : split(nbTrend);
  const measures = { _trend: `${kpi.call}(${kpi.column ?? ""})` };
  const box = element.appendChild(make("span", { className: "nb-trend", ariaHidden: "true" }));
  return {
    name,
    query: own ? { where: written.where, group: [nbTrend.trim()], measures } : { select: [column] },
    async show(query, current) {
      if (own && !kpi.call) throw new Error(`"${nbKpi}" is no measure, so write its trend as table.column.`);
      const { rows } = await store.query(name, query);
      const dated = own ? rows.filter((row) => !isMissing(Object.values(row)[0])) : rows;
      if (current()) box.replaceChildren(sparkline(dated.map((row) => row[column] ?? null)));
      return rows.length > 0;
    },
    blank: () => box.replaceChildren(),
  };
}

export function kpiParts(store: Store, element: HTMLElement, written: Query): Part[] {
  const { nbKpi = "", nbCompare, nbTrend, nbFormat, nbGood, nbVersus = words().versus } = element.dataset;
  const figure = element.appendChild(make("span", { className: "nb-figure" }, MISSING));
  const comparison = make("span", { className: "nb-change" });
  const kpi = parseReference(nbKpi);
  const values: Record<"now" | "before", Cell> = { now: null, before: null };

  function take(which: keyof typeof values, value: Cell, type?: ColumnType): void {
    values[which] = value;
    if (which === "now") figure.textContent = nbFormat ? format(value, nbFormat) : plainly(value, type);
    const found = change(values.now, values.before, nbFormat ?? "number");
    comparison.replaceChildren();
    if (!found) return;
    const good = nbGood === "none" ? 0 : found.sign * (nbGood === "down" ? -1 : 1);
    const className = ["nb-worse", "", "nb-better"][good + 1];
    const text = ["−", "", "+"][found.sign + 1] + found.text;
    comparison.append(make("b", { className }, text), ` ${nbVersus}`);
  }

  function part(which: keyof typeof values, reference: string): Part {
    const { name } = parseReference(reference);
    return {
      name,
      query: name === kpi.name ? written : {},
      async show(query, current) {
        const { value, type, any } = await readValue(store, reference, query);
        if (current()) take(which, value, type);
        return any;
      },
      blank(state) {
        take(which, null);
        if (which === "now" && state === "loading") figure.textContent = "…";
      },
    };
  }

  setOrigin(element, kpi.name, kpi.column, written);
  if (nbCompare) element.append(comparison);
  return [
    part("now", nbKpi),
    ...(nbCompare ? [part("before", nbCompare)] : []),
    ...(nbTrend ? [trendPart(store, element, written)] : []),
  ];
}
