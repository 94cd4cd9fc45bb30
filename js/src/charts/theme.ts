// The look of the page's tokens. Colours stay variables, so a change of style needs no redraw.
import type { Config } from "vega-lite";

const FALLBACKS = ["accent, #4c78a8", "info, #72b7b2", "ok, #54a24b", "warn, #f58518", "err, #e45756", "muted, #999"];
const TOKENS = FALLBACKS.map((fallback, index) => `var(--chart-${index + 1}, var(--${fallback}))`);
const GOLDEN_ANGLE = 137.508;
export const TEXT = "var(--text, currentColor)";
export const MUTED = "var(--muted, currentColor)";
export const LINE = "var(--border, #8884)";
export const SURFACE = "var(--surface, var(--bg, Canvas))";
export const LABEL_SIZE = 12;
/** From little to much. */
export const SHADES = [24, 39, 54, 69, 84, 100].map((part) => `color-mix(in oklab, ${TOKENS[0]} ${part}%, ${SURFACE})`);

/** The six tokens, then a stronger and a fainter round of them, then hues that never repeat. */
export function seriesColor(index: number): string {
  const [token, round] = [TOKENS[index % TOKENS.length] as string, Math.floor(index / TOKENS.length)];
  if (round > 2) return `oklch(0.68 0.14 ${(index * GOLDEN_ANGLE) % 360})`;
  return round ? `color-mix(in oklab, ${token} ${round === 1 ? 62 : 45}%, ${round === 1 ? TEXT : SURFACE})` : token;
}

export function theme(box: HTMLElement): Config {
  const words = { labelColor: MUTED, titleColor: MUTED, labelFontSize: LABEL_SIZE, titleFontSize: LABEL_SIZE };
  return {
    aria: false,
    customFormatTypes: true,
    background: "transparent",
    font: getComputedStyle(box).fontFamily,
    view: { stroke: null },
    title: { color: TEXT },
    axis: { ...words, domain: false, ticks: false, gridColor: LINE, labelPadding: 8, labelLimit: 120 },
    axisX: { grid: false, labelAngle: 0, labelOverlap: "greedy", labelSeparation: 12 },
    axisQuantitative: { tickCount: 5 },
    axisTemporal: { tickCount: { expr: "clamp(width / 110, 2, 8)" } },
    legend: { ...words, orient: "top", labelLimit: 110, columns: { expr: "max(1, floor(width / 145))" } },
    header: words,
    mark: { color: seriesColor(0) },
    text: { color: TEXT },
    range: { category: Array.from({ length: 60 }, (_, index) => seriesColor(index)) },
  } as Config;
}
