// DuckDB in an exported file whose controls cannot be answered beforehand. It needs no worker and no network.
import { createDuckDB, DEFAULT_RUNTIME, type DuckDBConnection, VoidLogger } from "@duckdb/duckdb-wasm/blocking";
import type { Query } from "../../data/query";
import type { Reply, Table } from "../../protocol/data";
import type { PageQuery } from "../../protocol/generated";
import { asText, cellOf } from "./cells";
import { type EmbeddedDatabase, type EmbeddedTable, Parameters } from "./database";
import { checkForm, MAX_ROWS, namesIn, translate } from "./shortForm";
import { withInputs } from "./slots";

const MAX_CELLS = 100_000;

async function unpacked(base64: string, type = "application/octet-stream"): Promise<Blob> {
  const { body } = await fetch(`data:application/gzip;base64,${base64}`);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": type } }).blob();
}

function fetchRows(connection: DuckDBConnection, sql: string, { values }: Parameters): (string | null)[][] {
  const statement = connection.prepare(sql);
  try {
    return Array.from(statement.query(...values), (row) => row.toArray());
  } finally {
    statement.close();
  }
}

/** Of the tables under one name, the first that has the most of the columns which a query names. */
function tableFor(name: string, query: Query, { tables }: EmbeddedDatabase): EmbeddedTable {
  const names = namesIn(query);
  const matches = ({ columns }: EmbeddedTable) => columns.filter(([key]) => names.includes(key)).length;
  const [table] = (Object.hasOwn(tables, name) && tables[name]?.toSorted((a, b) => matches(b) - matches(a))) || [];
  if (!table) throw new Error(`This file does not hold ${name}, since the design does not name it.`);
  return table;
}

function run(connection: DuckDBConnection, database: EmbeddedDatabase, asked: Omit<PageQuery, "id">): Table {
  const [name, query, parameters] = [asked.name, (asked.query ?? {}) as Query, new Parameters()];
  checkForm(name, query);
  const table = tableFor(name, query, database);
  const from = withInputs(table, asked.inputs ?? {}, parameters);
  const { names, shown, rows, count } = translate(name, table, from, query, parameters);
  const total = Number(fetchRows(connection, count, parameters)[0]?.[0]);
  const size = query.limit ?? Math.max(1, total);
  const pages = Math.max(1, Math.ceil(total / size));
  if (query.total_only) return { columns: {}, names: [], rows: [], total, page: 1, pages, orders: {} };
  if (Math.min(size, total) > Math.min(MAX_ROWS, MAX_CELLS / Math.max(1, names.length))) {
    throw new Error(
      `This query of ${name} gives more than ${MAX_ROWS} rows or ${MAX_CELLS} cells. Add a limit, a group or a select.`,
    );
  }
  const page = Math.min(query.page ?? 1, pages);
  const texts = shown.map((column, position) => `${asText(column, `__${position}`)} AS text_${position}`);
  const sql = `SELECT ${texts.join(", ") || "1"} FROM (${rows} LIMIT ${size} OFFSET ${(page - 1) * size})`;
  const cells = fetchRows(connection, sql, parameters).map((row) =>
    shown.map((column, position) => cellOf(row[position] ?? null, column)),
  );
  const orders = shown.flatMap(({ order }, position) => {
    const present = new Set(cells.map((row) => row[position]));
    if (!order) return [];
    const others = [...present].filter((value) => value !== null && !order.includes(value as string)).sort();
    return [[names[position], [...order.filter((category) => present.has(category)), ...others]]];
  });
  const columns = Object.fromEntries(shown.map(({ type }, position) => [names[position], type]));
  return { columns, names, rows: cells, total, page, pages, orders: Object.fromEntries(orders) };
}

/** Gives the function that answers a query. */
export async function open(database: EmbeddedDatabase): Promise<(asked: Omit<PageQuery, "id">) => Reply> {
  const bundle = { mainModule: URL.createObjectURL(await unpacked(database.wasm, "application/wasm")), mainWorker: "" };
  const duckdb = await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), DEFAULT_RUNTIME);
  await duckdb.instantiate(() => {});
  URL.revokeObjectURL(bundle.mainModule);
  const connection = duckdb.connect();
  connection.query("SET autoinstall_known_extensions = false; SET autoload_known_extensions = false");
  // With what it infers from statistics, this version sorts a missing month first in spite of NULLS LAST.
  connection.query("SET disabled_optimizers = 'statistics_propagation'");
  for (const [name, rows] of Object.entries(database.rows)) {
    connection.insertArrowFromIPCStream(new Uint8Array(await (await unpacked(rows)).arrayBuffer()), { name });
  }
  for (const statement of database.setup) connection.query(statement);
  return (asked) => {
    try {
      return run(connection, database, asked);
    } catch (error) {
      return { error: (error as Error).message };
    }
  };
}
