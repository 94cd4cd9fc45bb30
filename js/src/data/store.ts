// The page's side of bound data: what is on offer, the inputs, and queries that follow both.
import type { Catalogue, Cell, Columns, Host, Offer, Table } from "../protocol/data";
import type { Ask } from "../protocol/generated";
import { type Query, run } from "./engine";
import { decode } from "./values";

export type Row = Record<string, Cell>;
export type Result = Omit<Table, "rows" | "names"> & { rows: Row[]; columns: Columns };

const BATCH = 100;
const CACHED = 200;
const NEVER = new Promise<never>(() => {});
const NOTHING = Symbol();

/** The error of the stress state, which is no fault of the page's. */
export class SimulatedError extends Error {}

function decoded(table: Table): Table {
  const types = table.names.map((name) => table.columns[name]);
  return { ...table, rows: table.rows.map((row) => row.map((cell, position) => decode(cell, types[position]))) };
}

const asText = (_: string, value: unknown) => (typeof value === "bigint" ? String(value) : value);
export const same = (a: unknown, b: unknown) => JSON.stringify(a, asText) === JSON.stringify(b, asText);

export class Store {
  readonly inputs = new Map<string, unknown>();
  /** The inputs that the page itself reads. */
  readonly read = new Set<string>();
  readonly listeners = new Set<() => void>();
  catalogue!: Catalogue;
  private readonly cache = new Map<string, Promise<Table>>();
  private batch: { query: [string, Query]; settle(answer: Table | { error: string }): void }[] = [];
  private busy = 0;
  private sending = 0;
  private sent = 0;
  private refreshes = 0;

  constructor(readonly host: Host) {}

  /** Nothing is bound at all, so the page shows its own placeholders. */
  get unbound(): boolean {
    return !Object.keys(this.catalogue.bindings).length;
  }

  take(catalogue: Catalogue, withInputs = true): void {
    for (const [name, offer] of Object.entries(catalogue.bindings)) {
      const known = this.catalogue?.bindings[name];
      if (known?.version === offer.version) catalogue.bindings[name] = known;
      else offer.table &&= decoded(offer.table);
    }
    this.catalogue = catalogue;
    for (const [name, query, table] of catalogue.answers) {
      this.cache.set(JSON.stringify([name, catalogue.bindings[name]?.version, query]), Promise.resolve(decoded(table)));
    }
    if (withInputs) for (const [name, value] of Object.entries(catalogue.inputs)) this.inputs.set(name, value);
    this.changed();
  }

  async refresh(): Promise<void> {
    const known = Object.entries(this.catalogue.bindings).map(([name, { version }]) => [name, version]);
    const [turn, sent, quiet] = [++this.refreshes, this.sent, !this.sending];
    // This fails only when the frame is about to be replaced, or its kernel has gone, which the host says.
    const next = await this.host<Catalogue>({ kind: "catalogue", known: Object.fromEntries(known) }).catch(() => null);
    // While the person types, Python's value of an input is older than the page's.
    if (next && turn === this.refreshes) this.take(next, quiet && sent === this.sent);
  }

  set(name: string, value: unknown): void {
    if (same(this.inputs.get(name), value)) return;
    this.inputs.set(name, value);
    if (Object.hasOwn(this.catalogue.inputs, name)) {
      this.sent++;
      this.sending++;
      this.host({ kind: "input", name, value: value as Ask["value"] })
        .catch(reportError)
        .finally(() => --this.sending || this.refresh());
    }
    this.changed();
  }

  /** Keeps the headless browser waiting until the work is done. */
  async during<T>(work: Promise<T>): Promise<T> {
    document.documentElement.toggleAttribute("data-nb-busy", ++this.busy > 0);
    try {
      return await work;
    } finally {
      document.documentElement.toggleAttribute("data-nb-busy", --this.busy > 0);
    }
  }

  async offer(name: string): Promise<Offer> {
    const { bindings, state } = this.catalogue;
    if (state === "loading") return NEVER;
    if (state === "error") throw new SimulatedError("The data could not be loaded.");
    if (Object.hasOwn(bindings, name)) return bindings[name] as Offer;
    throw new Error(`Nothing is bound as "${name}". Bind it in Python with design.bind(${name}=…).`);
  }

  async query(name: string, given: object = {}): Promise<Result> {
    const query = this.resolve(given);
    const { table, real, version, figure } = await this.offer(name);
    if (figure) throw new Error(`${name} is a figure. Show it with data-nb-figure.`);
    const key = JSON.stringify([name, version, query]);
    const found =
      this.cache.get(key) ?? (table ? Promise.resolve(run(name, table, query, !real)) : this.ask(name, query));
    this.cache.set(key, found);
    if (this.cache.size > CACHED) this.cache.delete(this.cache.keys().next().value as string);
    found.catch(() => this.cache.delete(key));
    const { names, rows, ...rest } = await found;
    return { ...rest, rows: rows.map((row) => Object.fromEntries(names.map((at, index) => [at, row[index] ?? null]))) };
  }

  /** Run `work` now, and whenever the binding or the query's inputs change. It can ask whether it is still wanted. */
  follow(name: string, query: object, work: (current: () => boolean) => void): () => void {
    let last: string | undefined;
    let turn = 0;
    const listener = () => {
      const { state, bindings } = this.catalogue;
      const key = JSON.stringify([state, this.unbound, bindings[name]?.version, this.resolve(query)]);
      if (key === last) return;
      last = key;
      const mine = ++turn;
      work(() => mine === turn);
    };
    this.listeners.add(listener);
    listener();
    return () => {
      turn++;
      this.listeners.delete(listener);
    };
  }

  changed(): void {
    for (const listener of [...this.listeners]) listener();
  }

  /** The query with each input's value in its place. What an empty input stands for is left out. */
  private resolve(given: object): Query {
    const filled = (part: unknown, depth: number): unknown => {
      if (Array.isArray(part)) {
        const items = part.map((item) => filled(item, depth + 1)).filter((item) => item !== NOTHING);
        return part.length && !items.length ? NOTHING : items;
      }
      if (!part || typeof part !== "object") return part;
      // At this depth, "input" can only be the name of a column.
      if ("input" in part && depth >= 0) {
        this.read.add(String(part.input));
        const value = this.inputs.get(String(part.input)) ?? "";
        return value === "" || same(value, []) ? NOTHING : value;
      }
      const named = (key: string) => (depth === -2 && (key === "where" || key === "measures") ? -1 : 0);
      const entries = Object.entries(part).map(([key, item]) => [key, filled(item, named(key))] as const);
      return Object.fromEntries(entries.filter(([, item]) => item !== NOTHING));
    };
    const query = filled(JSON.parse(JSON.stringify(given, asText)), -2) as Query;
    for (const key of ["limit", "page"] as const) if (typeof query[key] === "string") query[key] = Number(query[key]);
    return query;
  }

  /** Queries that are made together travel together. */
  private ask(name: string, query: Query): Promise<Table> {
    if (!this.batch.length) queueMicrotask(() => this.send());
    return new Promise((resolve, reject) => {
      const settle = (answer: Table | { error: string }) =>
        "error" in answer ? reject(new Error(answer.error)) : resolve(decoded(answer));
      this.batch.push({ query: [name, query], settle });
    });
  }

  private async send(): Promise<void> {
    const batch = this.batch.splice(0, BATCH);
    if (this.batch.length) void this.send();
    const answers = await this.host<Table[]>({ kind: "queries", queries: batch.map(({ query }) => query) }).catch(
      (error: Error) => batch.map(() => ({ error: error.message })),
    );
    for (const [position, answer] of answers.entries()) batch[position]?.settle(answer);
  }
}
