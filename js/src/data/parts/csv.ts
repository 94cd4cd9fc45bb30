// All the rows of a query as a CSV file.
import type { Cell, ColumnType } from "../../protocol/data";
import type { Query } from "../query";
import type { Row, Store } from "../store";
import { isMissing, isNumeric } from "../values";

const MAX_ROWS = 5000;
const MAX_CELLS = 100_000;
const BYTE_ORDER_MARK = "\ufeff"; // Without it, Excel does not read the file as UTF-8.

/** A spreadsheet runs a text that starts like a formula, unless an apostrophe comes first. */
function field(cell: Cell | undefined, type?: ColumnType): string {
  if (isMissing(cell)) return "";
  const text = !isNumeric(type) && /^(\s*[=+\-@＝＋－＠]|[\t\r])/.test(String(cell)) ? `'${cell}` : String(cell);
  return /[",;\t\r\n]|^$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export interface CsvColumn {
  heading: string;
  format?: string;
}

/** A spreadsheet reads a time with a T in it as text. Times that the table shows as days are saved as days. */
function readable(cell: Cell | undefined, type?: ColumnType, format?: string): Cell | undefined {
  if (type !== "datetime" || typeof cell !== "string") return cell;
  return format === "date" ? cell.split("T")[0] : cell.replace("T", " ");
}

/** `shown` has one for each column that the query selects. A filter that changes meanwhile does not apply. */
export async function csvOf(store: Store, name: string, query: Query, shown: CsvColumn[]): Promise<Blob> {
  const select = query.select ?? [];
  const limit = Math.min(MAX_ROWS, Math.floor(MAX_CELLS / select.length));
  const fetchPage = store.frozen(name, { ...query, limit });
  const chunks = [`${BYTE_ORDER_MARK}${shown.map(({ heading }) => field(heading))}\r\n`];
  for (let page = 1, pages = 1; page <= pages; page++) {
    const { rows, columns, ...result } = await fetchPage(page);
    const line = (row: Row) =>
      select.map((key, at) => field(readable(row[key], columns[key], shown[at]?.format), columns[key]));
    chunks.push(rows.map((row) => `${line(row)}\r\n`).join(""));
    pages = result.pages;
  }
  return new Blob(chunks, { type: "text/csv" });
}
