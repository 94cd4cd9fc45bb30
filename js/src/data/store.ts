// The page's side of bound data: what is on offer, the inputs, and queries that follow both.
import type { Catalogue, Cell, Columns, Host, Offer, Provenance, Table } from "../protocol/data";
import type { Ask } from "../protocol/generated";
import type { Query } from "./query";
import { Requests } from "./requests";
import { decode } from "./values";

export type Row = Record<string, Cell>;
export type Result = Omit<Table, "rows" | "names"> & { rows: Row[]; columns: Columns };

const CACHED = 200;
const ANSWERS_FIRST_MS = 100;
const NEVER = new Promise<never>(() => {});
const NOTHING = Symbol();
const PLACEHOLDERS = "[data-nb-value], [data-nb-rows], [data-nb-set], [data-nb-sample]";

/** The error of the stress state or of a failed feed, which is no fault of the page's. */
export class SimulatedError extends Error {}

function decoded(table: Table): Table {
  const types = table.names.map((name) => table.columns[name]);
  return { ...table, rows: table.rows.map((row) => row.map((cell, position) => decode(cell, types[position]))) };
}

export const asText = (_: string, value: unknown) => (typeof value === "bigint" ? String(value) : value);
export const same = (a: unknown, b: unknown) => JSON.stringify(a, asText) === JSON.stringify(b, asText);

const pagerOf = (query: object) => (query as { page?: { input?: string } }).page?.input;

export class Store {
  readonly inputs = new Map<string, unknown>();
  /** The inputs that the page itself reads. */
  readonly read = new Set<string>();
  /** The inputs that were set, and so no longer follow their defaults. */
  readonly chosen = new Set<string>();
  readonly defaults: Record<string, unknown> = Object.create(null);
  readonly listeners = new Set<() => void>();
  catalogue!: Catalogue;
  private readonly cache = new Map<string, Promise<Table>>();
  private readonly requests: Requests;
  /** The tables that the page has asked for. */
  private readonly shown = new Set<string>();
  /** The inputs that Python has yet to catch up with, and the queries that wait for that. */
  private readonly unanswered = new Set<string>();
  private readonly waiting: (() => void)[] = [];
  private busy = 0;
  private sending = 0;
  private sent = 0;
  private refreshes = 0;

  constructor(
    readonly host: Host,
    private readonly showing: (provenance: Provenance) => void,
  ) {
    this.requests = new Requests(host);
  }

  /** Nothing is bound at all, so the page shows its own placeholders. */
  get unbound(): boolean {
    return this.catalogue.stand_ins !== "never" && !Object.keys(this.catalogue.bindings).length;
  }

  /** Whether an exported file has figures for only one value of an input. */
  isFixed(name: string): boolean {
    const { fixed } = this.catalogue;
    return fixed === true || Boolean(fixed?.includes(name));
  }

  /** No element is waiting for an answer. */
  get idle(): boolean {
    return !this.busy;
  }

  declare(name: string, usual: unknown): void {
    this.defaults[name] = usual;
    if (!this.chosen.has(name) && !Object.hasOwn(this.catalogue.inputs, name)) this.inputs.set(name, usual);
  }

  take(catalogue: Catalogue, withInputs = true): void {
    for (const [name, offer] of Object.entries(catalogue.bindings)) {
      const known = this.catalogue?.bindings[name];
      if (known?.version === offer.version) catalogue.bindings[name] = known;
    }
    this.catalogue = catalogue;
    for (const [name, query, inputs, table] of catalogue.answers) {
      const key = JSON.stringify([name, catalogue.bindings[name]?.version, query, inputs]);
      this.cache.set(key, Promise.resolve(decoded(table)));
    }
    for (const [name, usual] of Object.entries(catalogue.defaults)) this.declare(name, usual);
    if (withInputs) for (const [name, value] of Object.entries(catalogue.inputs)) this.inputs.set(name, value);
    if (withInputs) this.unanswered.clear();
    for (const resume of this.waiting.splice(0)) resume();
    this.reportProvenance();
    this.changed();
  }

  async refresh(): Promise<void> {
    const turn = ++this.refreshes;
    // Every message holds up the others, so answers that are on their way are drawn first.
    if (this.requests.waiting) await new Promise((resolve) => setTimeout(resolve, ANSWERS_FIRST_MS));
    if (turn !== this.refreshes) return;
    const known = Object.entries(this.catalogue.bindings).map(([name, { version }]) => [name, version]);
    const [sent, quiet] = [this.sent, !this.sending];
    // This fails only when the frame is about to be replaced, or its kernel has gone, which the host says.
    const next = await this.host<Catalogue>({ kind: "catalogue", known: Object.fromEntries(known) }).catch(() => null);
    // While the person types, Python's value of an input is older than the page's.
    if (next && turn === this.refreshes) this.take(next, quiet && sent === this.sent);
  }

  set(name: string, value: unknown): void {
    if (!this.isFixed(name)) this.setAll({ [name]: value });
  }

  /** Set several inputs at once, so that no query runs with only some of them. */
  setAll(values: Record<string, unknown>): void {
    const changes = Object.entries(values).filter(([name, value]) => !same(this.inputs.get(name), value));
    for (const name of Object.keys(values)) this.chosen.add(name);
    for (const [name, value] of changes) {
      this.inputs.set(name, value);
      if (!Object.hasOwn(this.catalogue.inputs, name)) continue;
      this.unanswered.add(name);
      this.sent++;
      this.sending++;
      this.host({ kind: "input", name, value: value as Ask["value"] })
        .catch(reportError)
        .finally(() => --this.sending || this.refresh());
    }
    if (changes.length) this.changed();
  }

  /** Bring a query's pager back to the page that there is, if it had gone past the last. */
  reached(query: Query, page: number): void {
    const pager = pagerOf(query);
    if (pager && Number(this.inputs.get(pager)) > page) this.set(pager, page);
  }

  /** Gives the pages of a query with the inputs as they are now. It fails if the data changes between two pages. */
  frozen(name: string, given: object): (page: number) => Promise<Result> {
    const versionNow = () => this.catalogue.bindings[name]?.version;
    const [query, inputs, version] = [this.resolve(given), this.inputsOf(name, given), versionNow()];
    return async (page) => {
      const result = await this.query(name, { ...query, page }, true, inputs);
      if (version !== versionNow()) throw new Error(`${name} changed while its rows were being read.`);
      return result;
    };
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
    if (!this.shown.has(name)) this.reportProvenance(this.shown.add(name));
    while (this.isOutdated(name)) await this.caughtUp();
    const { bindings, state, failed } = this.catalogue;
    if (state === "loading") return NEVER;
    if (state === "error" || failed.includes(name)) throw new SimulatedError("The data could not be loaded.");
    if (Object.hasOwn(bindings, name)) return bindings[name] as Offer;
    throw new Error(`Nothing is bound as "${name}". Bind it in Python with design.bind(${name}=…).`);
  }

  /** Unless `once` is set, a query is cancelled when a newer input has made it another. */
  async query(name: string, given: object = {}, once = false, fixed?: Record<string, unknown>): Promise<Result> {
    while (this.isOutdated(name)) await this.caughtUp();
    const inputs = fixed ?? this.inputsOf(name, given);
    const [query, key] = [this.resolve(given), this.keyOf(name, given, inputs)];
    const { figure } = await this.offer(name);
    if (figure) throw new Error(`${name} is a figure. Show it with data-nb-figure.`);
    const found = this.cache.get(key) ?? this.requests.ask(key, { name, query: { ...query }, inputs }).then(decoded);
    this.requests.wantedWhile(key, () => once || key === this.keyOf(name, given));
    this.cache.set(key, found);
    if (this.cache.size > CACHED) this.cache.delete(this.cache.keys().next().value as string);
    found.catch(() => this.cache.get(key) === found && this.cache.delete(key));
    const { names, rows, ...rest } = await found;
    return { ...rest, rows: rows.map((row) => Object.fromEntries(names.map((at, index) => [at, row[index] ?? null]))) };
  }

  /** Run `work` now, and whenever the binding or the query's inputs change. It can ask whether it is still wanted. */
  follow(name: string, query: object, work: (current: () => boolean) => void): () => void {
    let last: string | undefined;
    let turn = 0;
    let filters: string | undefined;
    const pager = pagerOf(query);
    const listener = () => {
      if (pager) {
        // Other filters give other rows, which are read from their first page.
        const before = filters;
        filters = JSON.stringify([this.resolve({ ...query, page: undefined }), this.inputsOf(name, query)]);
        if (before && before !== filters && Number(this.inputs.get(pager)) > 1) return this.set(pager, 1);
      }
      const feed = [this.isOutdated(name), this.catalogue.failed.includes(name)];
      const key = JSON.stringify([this.catalogue.state, this.unbound, feed, this.keyOf(name, query)]);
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
    for (const key of this.requests.cancelUnwanted()) this.cache.delete(key);
    for (const listener of [...this.listeners]) if (this.listeners.has(listener)) listener();
  }

  /** Whether a table still holds the rows that a feed loaded for an earlier choice. */
  private isOutdated(name: string): boolean {
    return Object.entries(this.catalogue.fed).some(
      ([table, inputs]) => table === name && inputs.some((input) => this.unanswered.has(input)),
    );
  }

  private caughtUp(): Promise<void> {
    return new Promise((resume) => this.waiting.push(resume));
  }

  private reportProvenance(shown = this.shown): void {
    const offers = Object.entries(this.catalogue.bindings).filter(([name]) => shown.has(name));
    const real = offers.filter(([, offer]) => offer.real).length;
    if (this.unbound) this.showing(document.querySelector(PLACEHOLDERS) ? "sample" : null);
    else if (!offers.length) this.showing(null);
    else this.showing(real === offers.length ? "real" : real ? "mixed" : "sample");
  }

  /** Equal keys have equal answers. */
  private keyOf(name: string, given: object, inputs = this.inputsOf(name, given)): string {
    return JSON.stringify([name, this.catalogue.bindings[name]?.version, this.resolve(given), inputs]);
  }

  /** Undefined for an empty input, for a checkbox that is not ticked, and for one that the query lists under `ignore`. */
  private inputValue(input: string, { ignore }: { ignore?: string[] }): unknown {
    this.read.add(input);
    if (ignore?.includes(input)) return undefined;
    const value = this.inputs.get(input) ?? "";
    const unticked = value === false && typeof this.defaults[input] === "boolean";
    return value === "" || unticked || same(value, []) ? undefined : JSON.parse(JSON.stringify(value, asText));
  }

  /** The values of the inputs that a named query takes. */
  private inputsOf(name: string, given: object): Record<string, unknown> {
    const values = (this.catalogue.bindings[name]?.inputs ?? []).map((input) => [input, this.inputValue(input, given)]);
    return Object.fromEntries(values.filter(([, value]) => value !== undefined));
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
      if ("input" in part && depth >= 0) return this.inputValue(String(part.input), given) ?? NOTHING;
      const named = (key: string) => (depth === -2 && (key === "where" || key === "measures") ? -1 : 0);
      const entries = Object.entries(part).map(([key, item]) => [key, filled(item, named(key))] as const);
      return Object.fromEntries(entries.filter(([, item]) => item !== NOTHING));
    };
    const query = filled(JSON.parse(JSON.stringify({ ...given, ignore: undefined }, asText)), -2) as Query;
    for (const key of ["limit", "page"] as const) if (typeof query[key] === "string") query[key] = Number(query[key]);
    if (!query.search?.text) delete query.search;
    return query;
  }
}
