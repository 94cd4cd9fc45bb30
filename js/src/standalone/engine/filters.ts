// The WHERE of a short-form query. This mirrors design_studio_nb/data/sql/short_form.py, and a test compares the two.
import { hasOffset, milliseconds, wallClock } from "../../data/values";
import type { Column, Parameters } from "./database";

const SIGNS: Record<string, string> = { eq: "=", lt: "<", le: "<=", gt: ">", ge: ">=" };
const OPERATORS = [...Object.keys(SIGNS), "ne", "in", "contains"];
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const WHOLE_NUMBER = /^[-+]?\d+(?=(\.0*)?$)/;
const DAYS = /^\d{4}-\d\d(-\d\d)?$/;
const MOMENT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;
const DURATION = /^(-?)((?:\d+ d ?)?(?:\d+ h ?)?(?:\d+ min ?)?(?:\d+(?:\.\d+)? s)?)$/;

export const onItsClock = ({ sql, offset }: Column) => (offset ? `(${sql} + to_seconds(${offset}(${sql})))` : sql);
const comparable = ({ sql, type }: Column) => (type === "text" ? `${sql}::VARCHAR` : sql);

/** The tests of one column. `subject` names it in errors. */
export class ColumnFilter {
  constructor(
    private readonly column: Column,
    private readonly subject: string,
    private readonly parameters: Parameters,
  ) {}

  test(operator: string, value: unknown): string {
    const { sql, type, order } = this.column;
    if (!OPERATORS.includes(operator)) {
      throw new Error(`"${operator}" is no comparison. Use one of ${OPERATORS.join(", ")}.`);
    }
    if (operator === "ne") return `NOT coalesce(${this.test("eq", value)}, false)`;
    if (operator === "in") return this.oneOf(value);
    if (operator === "eq" && value === null) return `${sql} IS NULL`;
    if (operator === "contains") {
      if (type !== "text") throw new Error(`contains needs text, and ${this.subject} is ${type}. Use eq or a range.`);
      return this.contains(this.text(value));
    }
    if (type === "date" || type === "datetime") return this.timeTest(operator, this.text(value));
    if (order && operator !== "eq") {
      const position = order.indexOf(this.text(value));
      if (position < 0)
        throw new Error(`${this.subject} has its own order, and the value for ${operator} is not in it.`);
      return `enum_code(${this.column.ranked ?? sql}) ${SIGNS[operator]} ${position}`;
    }
    return `${comparable(this.column)} ${SIGNS[operator]} ${this.literal(value)}`;
  }

  contains(text: string): string {
    return `contains(lower(${this.column.sql}::VARCHAR), lower(${this.parameters.add(text)}::VARCHAR))`;
  }

  private oneOf(values: unknown): string {
    const { sql, type } = this.column;
    if (!Array.isArray(values)) throw new Error("in needs a list of values.");
    if (type === "date" || type === "datetime") {
      return values.map((value) => `(${this.test("eq", value)})`).join(" OR ") || "false";
    }
    // A fraction equals no integer, and would make the others compare as floats.
    const isFraction = (value: unknown) => NUMBER.test(String(value)) && !Number.isInteger(Number(value));
    const present = values.filter((value) => value !== null && !(type === "integer" && isFraction(value)));
    const tests = values.includes(null) ? [`${sql} IS NULL`] : [];
    if (present.length) tests.push(`${comparable(this.column)} IN (${present.map((value) => this.literal(value))})`);
    return tests.join(" OR ") || "false";
  }

  private timeTest(operator: string, text: string): string {
    const { column, parameters } = this;
    const clock = onItsClock(column);
    if (DAYS.test(text)) {
      const isMonth = text.length === "2026-03".length;
      const start = `${parameters.add(isMonth ? `${text}-01` : text)}::TIMESTAMP`;
      const end = `(${start} + INTERVAL 1 ${isMonth ? "MONTH" : "DAY"})`;
      const bounds: Record<string, string> = { lt: `< ${start}`, le: `< ${end}`, gt: `>= ${end}`, ge: `>= ${start}` };
      return (operator === "eq" ? ["ge", "le"] : [operator]).map((key) => `${clock} ${bounds[key]}`).join(" AND ");
    }
    if (column.type === "date" || !MOMENT.test(text) || Number.isNaN(milliseconds(text))) this.refuse();
    const wall = wallClock(text);
    const given = `${parameters.add(wall.length === "2026-03-28T12:00".length ? `${wall}:00` : wall)}::TIMESTAMP`;
    if (!(column.offset && hasOffset(text))) return `${clock} ${SIGNS[operator]} ${given}`;
    return `${column.sql} ${SIGNS[operator]} ${given} + to_milliseconds(${milliseconds(text) - milliseconds(wall)})`;
  }

  private literal(value: unknown): string {
    const [{ type }, text] = [this.column, this.text(value)];
    if (type === "text") return `${this.parameters.add(text)}::VARCHAR`;
    if (type === "boolean") {
      const position = ["false", "true", "0", "1"].indexOf(text.toLowerCase());
      return position < 0 ? this.refuse() : String(position % 2 === 1);
    }
    if (type === "duration") {
      const [, sign, size] = text.match(DURATION) ?? [];
      return size ? `${sign}(${this.parameters.add(size)}::INTERVAL)` : this.refuse();
    }
    const number = text.trim();
    if (!NUMBER.test(number)) this.refuse();
    const exact = type === "decimal" ? number : type === "integer" && number.match(WHOLE_NUMBER)?.[0];
    return exact ? `(${exact})` : `${this.parameters.add(number)}::DOUBLE`;
  }

  private text(value: unknown): string {
    return typeof value === "object" ? this.refuse() : String(value);
  }

  private refuse(): never {
    throw new Error(`${this.subject} is ${this.column.type}, and the value is not. Dates are written as 2026-03-28.`);
  }
}
