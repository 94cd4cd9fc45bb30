// data-nb-dates and data-nb-range: the two inputs <name>_from and <name>_to, within a column's bounds.
import type { Cell } from "../../protocol/data";
import { type Part, setOrigin, split } from "../part";
import type { Query } from "../query";
import { type Store, same } from "../store";
import { format, isMissing } from "../values";
import { labelOf, make, words } from "./dom";

const PRESETS = ["7d", "30d", "90d", "12m", "ytd"];
const PRESET = /^(?:(\d{1,4})([dm])|ytd)$/;
const ENDS = ["from", "to"] as const;

/** The two fields, and a part that hands `bounded` the column's least and greatest values. */
function range(store: Store, element: HTMLElement, written: Query, type: "date" | "number") {
  const [name, column = "value"] = split(element.dataset.nbDates ?? element.dataset.nbRange);
  const label = labelOf(element);
  const inputs = ENDS.map((end) => `${element.dataset.nbInput}_${end}`);
  const fields = ENDS.map((end) =>
    make("input", { type, className: "nb-field", ariaLabel: `${label} ${words()[end]}` }),
  );
  const row = element.appendChild(make("span", { className: "nb-range" }, fields[0] ?? "", "–", fields[1] ?? ""));
  setOrigin(element, name, column);
  const part = (bounded: (bounds: Cell[]) => void, follow: () => void): Part => ({
    name,
    query: { where: written.where, measures: { low: `min(${column})`, high: `max(${column})` } },
    follow,
    async show(query, current) {
      const { low = null, high = null } = (await store.query(name, query)).rows[0] ?? {};
      if (!current()) return false;
      bounded(isMissing(low) ? [] : [low, high]);
      follow();
      return !isMissing(low);
    },
    blank() {},
  });
  return { label, inputs, fields, row, part };
}

export function numbersPart(store: Store, element: HTMLElement, written: Query): Part {
  const { inputs, fields, part } = range(store, element, written, "number");
  const read = (field: HTMLInputElement) => (field.value === "" ? null : Number(field.value));
  for (const [end, field] of fields.entries()) {
    field.step = "any";
    field.oninput = () => store.set(inputs[end] ?? "", read(field));
  }
  return part(
    (bounds) => {
      for (const [end, field] of fields.entries()) {
        field.placeholder = bounds.length ? format(bounds[end], element.dataset.nbFormat ?? "number") : "";
      }
    },
    () => {
      for (const [end, field] of fields.entries()) {
        const value = store.inputs.get(inputs[end] ?? "") ?? null;
        if (read(field) !== value) field.value = String(value ?? "");
      }
    },
  );
}

/** A preset ends on the data's last day, so that it has rows however old the data is. Months are whole months. */
function daysOf(preset: string, last?: string): string[] {
  if (!last || !PRESET.test(preset)) return ["", ""];
  const [, count, unit] = preset.match(PRESET) ?? [];
  const first = new Date(last);
  if (unit === "d") first.setUTCDate(first.getUTCDate() - Number(count) + 1);
  else first.setUTCMonth(unit ? first.getUTCMonth() - Number(count) + 1 : 0, 1);
  return [first.toISOString().slice(0, 10), last];
}

function presetName(preset: string): string {
  const [, count, unit] = preset.match(PRESET) ?? [];
  return unit ? words()[unit === "d" ? "days" : "months"](Number(count)) : words().year;
}

export function datesPart(store: Store, element: HTMLElement, written: Query): Part {
  const { label, inputs, fields, row, part } = range(store, element, written, "date");
  const usual = element.dataset.nbDefault ?? "";
  const presets = ["all", ...new Set([...PRESETS, usual].filter((preset) => PRESET.test(preset)))];
  const options = presets.map((preset) => new Option(preset === "all" ? words().allTime : presetName(preset), preset));
  const custom = make("option", { value: "", hidden: true }, words().custom);
  const select = make("select", { className: "nb-field", ariaLabel: label }, ...options, custom);
  const days = () => inputs.map((input) => String(store.inputs.get(input) ?? ""));
  const untouched = () => !inputs.some((input) => store.chosen.has(input) || store.inputs.get(input));
  let bounds: string[] = [];

  function choose(preset: string): void {
    select.value = preset;
    store.setAll(Object.fromEntries(daysOf(preset, bounds[1]).map((day, end) => [inputs[end], day])));
  }

  function follow(): void {
    select.value = [select.value, ...presets].find((it) => it && same(daysOf(it, bounds[1]), days())) ?? "";
    for (const [end, field] of fields.entries()) {
      [field.min = "", field.max = ""] = bounds;
      const day = days()[end]?.slice(0, 10);
      // A date that is half typed reads as empty, and must not be filled in.
      const wanted = day || (field === document.activeElement ? field.value : (bounds[end] ?? ""));
      if (field.value !== wanted) field.value = wanted;
    }
  }

  row.prepend(select);
  select.onchange = () => choose(select.value);
  for (const [end, field] of fields.entries()) {
    field.onchange = () => store.set(inputs[end] ?? "", field.value);
    field.onblur = follow;
  }
  const made = part((found) => {
    if (usual && !PRESET.test(usual)) throw new Error(`"${usual}" is no period. Write one like 30d, 12m or ytd.`);
    if (!found.every((day) => /^\d{4}-\d\d-\d\d/.test(String(day)))) {
      throw new Error(`data-nb-dates needs a column of dates, and ${element.dataset.nbDates} is not one.`);
    }
    // A preset that is showing moves on with newer data.
    const preset = untouched() ? usual : bounds.length && select.value !== "all" ? select.value : "";
    bounds = found.map((day) => String(day).slice(0, 10));
    if (preset && bounds.length) choose(preset);
  }, follow);
  return { ...made, choosesDefault: () => Boolean(usual) && untouched() };
}
