// What an exported file holds for its engine. design_studio_nb/export/embedded_database.py writes it.
import type { ColumnType } from "../../protocol/data";

export interface Column {
  sql: string;
  type: ColumnType;
  /** For a time with a zone, which is stored as UTC: the macro that gives its offset in seconds. */
  offset?: string | null;
  /** Its categories, if they have an order of their own. */
  order?: string[] | null;
  /** For a category that was merged with text: what compares in that order. */
  ranked?: string;
}

/** A place in a named query where an input's value goes. design_studio_nb/export/query_template.py has the forms. */
export interface Slot {
  input: string;
  form: "given" | "list" | "one" | "each" | "has_missing";
  numeric: boolean;
  whole: boolean;
}

export interface EmbeddedTable {
  sql: (string | Slot)[];
  columns: [key: string, column: Column][];
  /** Whether its rows come in no particular order. */
  shuffled: boolean;
}

/** `wasm` and each `rows`, an Arrow stream, are gzipped and in base64. */
export interface EmbeddedDatabase {
  wasm: string;
  rows: Record<string, string>;
  setup: string[];
  /** A dict has two tables under its name: its fields, and its keys and values. */
  tables: Record<string, EmbeddedTable[]>;
}

/** The texts of one statement, which travel beside it and never in it. */
export class Parameters {
  readonly values: string[] = [];

  add(text: string): string {
    const known = this.values.indexOf(text);
    return `$${known < 0 ? this.values.push(text) : known + 1}`;
  }
}
