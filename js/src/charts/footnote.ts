import type { Spec } from "./plot";
import { LABEL_SIZE, MUTED } from "./theme";

const LISTED = 4;

/** A Vega-Lite title that lists names under a chart, if there are any. */
export function footnote(opening: string, names: string[]): Spec | undefined {
  const more = names.length > LISTED ? ` +${names.length - LISTED}` : "";
  const text = `${opening}${names.slice(0, LISTED).join(", ")}${more}`;
  const look = {
    orient: "bottom",
    anchor: "start",
    offset: 10,
    color: MUTED,
    fontSize: LABEL_SIZE,
    fontWeight: "normal",
  };
  return names.length ? { text, ...look, limit: { expr: "width" } } : undefined;
}
