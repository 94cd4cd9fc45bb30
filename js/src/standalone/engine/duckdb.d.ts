// The part of DuckDB-WASM that is used here. Its own types bring in those of Node, which change the browser's timers.
export interface DuckDBConnection {
  query(sql: string): unknown;
  prepare(sql: string): { query(...values: string[]): Iterable<{ toArray(): (string | null)[] }>; close(): void };
  insertArrowFromIPCStream(stream: Uint8Array, options: { name: string }): void;
}

export class VoidLogger {}
export const DEFAULT_RUNTIME: object;
export function createDuckDB(
  bundles: Record<"mvp" | "eh", { mainModule: string; mainWorker: string }>,
  logger: VoidLogger,
  runtime: object,
): Promise<{ instantiate(onProgress: () => void): Promise<unknown>; connect(): DuckDBConnection }>;
