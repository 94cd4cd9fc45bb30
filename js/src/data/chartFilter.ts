// The inputs that a chart sets, and the button that shows and clears them.
import type { ChartInputs } from "../charts/pointer";
import { words } from "../charts/words";
import type { Chart } from "./chartQuery";
import type { Store } from "./store";
import { format } from "./values";

export const BUTTON_HEIGHT = 26;
const BUTTON_STYLE = `all:revert;position:absolute;top:0;right:0;box-sizing:border-box;max-width:100%;height:24px;
  padding:0 10px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis;font:inherit;font-size:12px;cursor:pointer;
  color:var(--text,inherit);background:var(--surface,transparent);border:1px solid var(--accent,currentColor);
  border-radius:var(--radius,12px)`;

export function chartInputs(store: Store, { filter, brush }: Chart): ChartInputs {
  const names = [...filter, ...brush];
  const get = () => names.map((name) => store.inputs.get(name));
  const setAll = (change: (old: unknown, at: number) => unknown) => {
    for (const [at, name] of names.entries()) store.set(name, change(store.inputs.get(name), at));
  };
  return {
    get,
    clear: () => setAll((old) => (typeof old === "number" || old === null ? null : Array.isArray(old) ? [] : "")),
    set: (values, adding) =>
      setAll((old, at) => {
        if (brush.length || !(adding || Array.isArray(old))) return values[at];
        const [value] = [values[at]].flat();
        const kept = adding && (old ?? "") !== "" ? [old].flat() : [];
        return kept.includes(value) ? kept.filter((item) => item !== value) : [...kept, value];
      }),
  };
}

function describe(values: unknown[], isRange: boolean): string {
  const text = (value: unknown) => {
    if (/^\d{4}-\d\d(-\d\d)?$/.test(String(value))) return format(String(value), String(value)[7] ? "date" : "month");
    // A bin ends just short of a round number.
    return isRange && /^-?\d+\.\d{7,}$/.test(String(value))
      ? String(Number(Number(value).toPrecision(6)))
      : String(value);
  };
  const item = (value: unknown) => (value === null ? words().missing : text(value) || words().empty);
  const texts = values.map((value) => ((value ?? "") === "" ? "" : [value].flat().map(item).join(", ")));
  if (!isRange || !texts.some(Boolean)) return texts.filter(Boolean).join(" · ");
  return [...new Set(texts.map((end) => end || "…"))].join(" – ");
}

/** It is there whenever an input has a value, even if the chart has no rows. */
export function showClearButton(element: HTMLElement, chart: Chart, inputs: ChartInputs): void {
  const chosen = describe(inputs.get(), chart.brush.length > 0);
  let button = element.querySelector<HTMLElement>(":scope > [data-nb-clear]");
  if (!chosen) {
    button?.remove();
    return;
  }
  if (getComputedStyle(element).position === "static") element.style.position = "relative";
  button ??= element.appendChild(Object.assign(document.createElement("button"), { type: "button" }));
  button.dataset.nbClear = "";
  button.style.cssText = BUTTON_STYLE;
  button.textContent = `✕ ${chosen}`;
  button.title = button.ariaLabel = `${words().clear}: ${chosen}`;
  button.onclick = inputs.clear;
}
