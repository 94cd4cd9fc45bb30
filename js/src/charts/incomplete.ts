// data-nb-incomplete: a step that the data covers only in part must not be read as a fall.
import { footnote } from "./footnote";
import { type Plot, ROW, type Spec } from "./plot";
import { words } from "./words";

const INCOMPLETE = "__incomplete";
const FAINT = 0.35;

/** Such steps are drawn faint, or dashed on a line, and are named under the chart. */
export function markIncomplete(plot: Plot, spec: Spec): { layers: Spec[]; title?: Spec } {
  const { incomplete, x = "" } = plot.chart;
  if (!incomplete) return { layers: [spec] };
  plot.field(incomplete);
  for (const row of plot.values) row[INCOMPLETE] = Boolean(row[incomplete]);
  const steps = plot.values.filter((row) => row[INCOMPLETE]).map((row) => plot.result.rows[row[ROW] as number]?.[x]);
  const title = footnote(words().incomplete, [...new Set(steps.map((step) => plot.text(x, step)))]);
  if (!title || !spec.mark) return { layers: [spec], title };
  const mark = (typeof spec.mark === "string" ? { type: spec.mark } : spec.mark) as Spec;
  if (mark.type !== "line" && mark.type !== "area") {
    const fillOpacity = { condition: { test: `datum.${INCOMPLETE}`, value: FAINT }, value: mark.fillOpacity ?? 1 };
    return { layers: [{ ...spec, encoding: { ...(spec.encoding as Spec), fillOpacity } }], title };
  }
  // One path cannot change its look along the way, so the complete steps are drawn over a faint path of all.
  const { params: _, ...plain } = spec;
  const dashed = { strokeDash: [4, 4], strokeOpacity: 0.7 };
  const point = mark.point === true ? { fillOpacity: FAINT } : mark.point;
  const faint = mark.type === "line" ? { ...dashed, point } : { fillOpacity: FAINT / 2, line: dashed };
  const transform = [...((spec.transform as Spec[] | undefined) ?? []), { filter: `!datum.${INCOMPLETE}` }];
  return {
    layers: [
      { ...plain, mark: { ...mark, ...faint } },
      { ...spec, transform },
    ],
    title,
  };
}
