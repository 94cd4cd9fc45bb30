// What a chart's attributes ask of its table. This mirrors design_studio_nb/data/charts.py.

export interface ChartQuery {
  group?: string[];
  measures?: Record<string, string>;
  select?: string[];
  sort?: string[];
}

/** A chart's settings. Its channels are names of columns in the result. */
export interface Chart {
  mark: string;
  x?: string;
  y: string[];
  color?: string;
  size?: string;
  label?: string;
  /** A column that is true in the steps that the data covers only in part. */
  incomplete?: string;
  reference?: { label: string; value: number | string };
  /** The period, or "bin", that each column is grouped by. */
  groupings: Map<string, string>;
  query: ChartQuery;
  format?: string;
  map?: string;
  spec?: string;
  /** The inputs that a click sets, and the two that a brush sets. */
  filter: string[];
  brush: string[];
}

export const PERCENTILES = ["p5", "p25", "median", "p75", "p95"];
const MEASURE = /^(?:(.+?):\s*)?((?:sum|mean|min|max|count|distinct|median|p5|p25|p75|p95)\(.*\))$/s;
const GROUPING = /^(year|month|day|hour|bin)\((.*?)(?:,\s*\d*\.?\d+)?\)$/s;
const NUMBER = /^-?\d*\.?\d+$/;
const words = (text = "") => text.split(/\s+/).filter(Boolean);

function countsRows(mark: string, { nbY, nbColor, nbSpec }: DOMStringMap): boolean {
  if (nbSpec !== undefined && ["bar", "line", "area", "donut"].includes(mark)) return false;
  if (mark === "heatmap" || mark === "map") return nbColor === undefined && (mark === "heatmap" || nbY === undefined);
  return mark !== "point" && nbY === undefined;
}

/** A chart that names a measure is grouped by its other columns, unless its own query says what to give. */
function queryOf(given: DOMStringMap, mark: string, terms: string[], query: ChartQuery): ChartQuery {
  const { nbX, nbY, nbSpec } = given;
  let group = terms.filter((term) => !MEASURE.test(term));
  let measures = terms.flatMap((term) => {
    const [, label, text] = term.match(MEASURE) ?? [];
    return text ? [[label ?? text, text]] : [];
  });
  if (query.group ?? query.measures ?? query.select) measures = [];
  else if (mark === "box") {
    group = group.filter((term) => term !== nbY);
    measures = PERCENTILES.map((name) => [name, `${name}(${nbY})`]);
  } else if (!measures.length && countsRows(mark, given)) measures = [["count()", "count()"]];
  if (!measures.length) return { select: nbSpec !== undefined || mark === "box" ? [] : terms, ...query };
  if (mark === "histogram") group = group.map((term) => (term === nbX && !GROUPING.test(term) ? `bin(${term})` : term));
  return { group, measures: Object.fromEntries(measures), ...query };
}

export function chartOf(given: DOMStringMap, written: ChartQuery): Chart {
  const { nbMark: mark = "bar", nbX, nbY = "", nbColor, nbSize, nbLabel, nbIncomplete, nbReference = "" } = given;
  const series = (nbY.includes(";") ? nbY.split(";").map((term) => term.trim()) : [nbY]).filter(Boolean);
  const colon = nbReference.lastIndexOf(":");
  const [label, value] = [nbReference.slice(0, Math.max(0, colon)), nbReference.slice(colon + 1).trim()];
  const terms = [nbX, ...series, nbColor, nbSize, nbLabel, nbIncomplete, NUMBER.test(value) ? "" : value];
  const query = queryOf(given, mark, [...new Set(terms.flatMap((term) => term || []))], written);
  const derived = Boolean(query.measures && !written.measures);
  const column = <Term extends string | undefined>(term: Term) =>
    ((derived && (term?.match(MEASURE)?.[1] ?? term?.match(GROUPING)?.[2])) || term) as Term;
  const counted = derived && query.measures?.["count()"] && !terms.includes("count()") ? "count()" : undefined;
  const shaded = mark === "heatmap" || mark === "map";
  const groupings = [query.group ?? []].flat().map((text) => String(text).match(GROUPING));
  return {
    mark,
    x: column(nbX),
    y: counted && !shaded ? [counted] : series.map(column),
    color: counted && shaded ? counted : column(nbColor),
    size: column(nbSize),
    label: column(nbLabel),
    incomplete: column(nbIncomplete),
    reference: value ? { label, value: NUMBER.test(value) ? Number(value) : value } : undefined,
    groupings: new Map(groupings.flatMap((call) => (call ? [[call[2] ?? "", call[1] ?? ""] as const] : []))),
    query,
    format: given.nbFormat,
    map: given.nbMap,
    spec: given.nbSpec,
    filter: words(given.nbFilter),
    brush: words(given.nbBrush),
  };
}
