// Puts inputs into the places that Python prepared for them in a named query.
import type { EmbeddedTable, Parameters, Slot } from "./database";

const FRACTION = /^-?\d{0,18}\.\d{1,18}$/;
const WHOLE = /^-?\d{1,18}$/;

function filled({ input, form, numeric, whole }: Slot, value: unknown, parameters: Parameters): string {
  const one = (item: unknown): string => {
    if (item === null) return "NULL";
    if (typeof item === "boolean" || Number.isSafeInteger(item)) return `(${item})`;
    if (typeof item === "number") return `${parameters.add(String(item))}::DOUBLE`;
    if (typeof item !== "string") throw new Error(`The input ${input} takes a value, or a list of values.`);
    return (numeric && FRACTION.test(item)) || (whole && WHOLE.test(item)) ? `(${item})` : parameters.add(item);
  };
  const items = [value].flat();
  if (form === "has_missing") return String(value !== null && items.includes(null));
  if (form === "one" && items.length > 1) {
    throw new Error(`The input ${input} holds several values, and one is expected here.`);
  }
  const isList = value !== null && (form === "list" || (form === "given" && Array.isArray(value)));
  const listed = items.map(one).join(", ");
  return isList ? `[${listed}]` : listed;
}

export function withInputs({ sql }: EmbeddedTable, inputs: Record<string, unknown>, parameters: Parameters): string {
  const valueFor = ({ input }: Slot) => (Object.hasOwn(inputs, input) ? inputs[input] : null);
  return sql.map((part) => (typeof part === "string" ? part : filled(part, valueFor(part), parameters))).join("");
}
