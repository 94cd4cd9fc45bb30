// Maps of regions and of points, on outlines that outlines.mjs takes from npm packages.
import outlines from "outlines:";
import { projection as projections } from "vega";
import { footnote } from "./footnote";
import { fieldOf, type Plot, ROW, type Spec } from "./plot";
import { LINE, MUTED, SURFACE } from "./theme";
import { words } from "./words";

const MAPS = {
  world: { feature: "countries", projection: "equalEarth" },
  usa: { feature: "subunits", projection: "albersUsa" },
} as const;
const REGION = "__region";
const LAND = `color-mix(in oklab, ${MUTED} 10%, ${SURFACE})`;
const plain = (name: unknown) =>
  String(name)
    .normalize("NFD")
    .replace(/[\p{M}\p{P}\s]|^0+/gu, "")
    .toLowerCase();

export function map(plot: Plot): Spec {
  const { x = "", y, color, size, label, map: name = "world" } = plot.chart;
  if (!Object.hasOwn(MAPS, name)) throw new Error(`"${name}" is no map. Use ${Object.keys(MAPS).join(" or ")}.`);
  const { feature, projection } = MAPS[name as keyof typeof MAPS];
  const shapes = { values: outlines.topology, format: { type: "topojson", feature } };
  const land = { data: shapes, mark: { type: "geoshape", fill: LAND, stroke: LINE, strokeWidth: 0.7 } };
  const [latitude] = y;
  const { field } = plot.field(x);
  const left: string[] = [];
  const keep = (test: (row: Spec) => unknown, title: (row: Spec) => string) => {
    for (const row of plot.values.splice(0)) test(row) ? plot.values.push(row) : left.push(title(row));
  };
  const named = (column: string) => (row: Spec) => plot.text(column, plot.result.rows[row[ROW] as number]?.[column]);
  const shaded = () => color && (plot.isNumber(color) ? plot.shades(color) : plot.series(color));
  let layer: Spec;
  if (latitude) {
    plot.describe(label ? [label] : [x, latitude], [size, color]);
    // Vega's types leave out the form that looks a projection up.
    const place = Reflect.apply(projections, undefined, [projection])();
    const isPlaced = ({ [x]: east, [latitude]: north }: Spec) =>
      typeof east === "number" && typeof north === "number" && Math.abs(north) <= 90 && place([east, north]);
    const encoding = { longitude: { field }, latitude: { field: plot.field(latitude).field } };
    keep(isPlaced, named(label ?? x));
    const area = size && { field: fieldOf(size), type: "quantitative", legend: null, scale: { range: [12, 500] } };
    if (size) plot.values.sort((a, b) => Number(b[size]) - Number(a[size]));
    const mark = { type: "circle", size: 40, opacity: 0.85, stroke: MUTED, strokeWidth: 0.5 };
    layer = { mark, encoding: { ...encoding, size: area, color: shaded() } };
  } else {
    plot.describe([x], [color]);
    const names = Object.entries(outlines.names[feature]);
    const ids = new Map(names.flatMap(([id, all]) => all.map((known) => [plain(known), id])));
    for (const row of plot.values) row[REGION] = ids.get(plain(row[x]));
    keep((row) => row[REGION], named(x));
    if (new Set(plot.values.map((row) => row[REGION])).size < plot.values.length) {
      throw new Error(`The map has several rows for one region of ${x}. Give data-nb-color a measure, such as sum(…).`);
    }
    layer = {
      transform: [{ lookup: REGION, from: { data: shapes, key: "id" }, as: "__shape" }],
      mark: { type: "geoshape", stroke: SURFACE, strokeWidth: 0.5 },
      encoding: { shape: { field: "__shape", type: "geojson" }, color: shaded() },
    };
  }
  // A map that silently left rows out would mislead.
  return { title: footnote(words().unplaced, left), projection: { type: projection }, layer: [land, layer] };
}
