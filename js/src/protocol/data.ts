// What the page API asks of its host, and the answers. These mirror design_studio_nb/data/.
import type { CarriedInputs, FrameNotes } from "./frame";
import type { Ask, PageQuery, Shape } from "./generated";

export type ColumnType = NonNullable<NonNullable<Shape["columns"]>[string]>;
export type Columns = Record<string, ColumnType>;
export type Cell = string | number | bigint | boolean | null;

export interface Table {
  columns: Columns;
  /** The order of a row's cells. An object would put a column named "2026" first. */
  names: string[];
  rows: Cell[][];
  total: number;
  page: number;
  pages: number;
  /** The categories of text columns whose order is not the alphabet's. */
  orders: Record<string, string[]>;
}

export interface Figure {
  format: "image" | "html" | "plotly" | "vega-lite" | "outputs";
  content: string;
}

export interface Offer {
  shape: { kind: Shape["kind"]; columns: Columns };
  version: string;
  real: boolean;
  figure: Figure | null;
  /** Those that a named query takes. */
  inputs: string[];
}

export interface Catalogue {
  bindings: Record<string, Offer>;
  state: string;
  inputs: Record<string, unknown>;
  /** What each input of the design starts with, on whichever page it is declared. */
  defaults: Record<string, unknown>;
  actions: string[] | null;
  python: boolean;
  answers: [name: string, query: object, inputs: object, result: Table][];
  stand_ins: "marked" | "unmarked" | "never";
  /** For each table that Python loads anew when an input changes, those inputs. */
  fed: Record<string, string[]>;
  /** The tables that Python could not load for the present inputs. */
  failed: string[];
  /** In an export, the inputs that a page starts with, and those that it cannot change. True stands for all. */
  chosen?: Record<string, unknown>;
  fixed?: string[] | true;
}

/** `changed` is false for those that a page starts with. */
export interface PageInputs {
  values: Record<string, unknown>;
  changed: boolean;
}

/** Where the figures that a page shows come from. Null while it shows none. */
export type Provenance = "real" | "mixed" | "sample" | null;

/** Its answer has a `Reply` for each id that is done. The page asks again for the others. */
export interface QueryBatch {
  kind: "queries";
  queries: PageQuery[];
  cancel: string[];
}

/** `closed` says why a viewer of the design would not get this table. */
export type Reply = (Table & { closed?: string }) | { error: string };

export type Host = <Answer>(ask: Ask | QueryBatch) => Promise<Answer>;

/** The attributes that bind an element, each after "data-nb-". Until real rows come, the first five are hidden. */
export const BOUND_ATTRIBUTES = "value rows chart figure table set kpi select dates range".split(" ");

/** Hands the person a file. */
export type Download = (name: string, content: Promise<Blob>) => Promise<void>;

/** How a page gets its inputs from the page before it, and hands them on. */
export interface InputMemory {
  carried: CarriedInputs;
  /** These parameters of the address have set inputs, which a reload must not set again. */
  taken(names: string[]): void;
  save(values: Record<string, unknown>, parameters: Record<string, string>): void;
}

export interface Answer {
  id: number;
  result?: unknown;
  error?: string;
}

export type DataNote = { [K in "data-ask" | "inputs"]: { note: K; payload: FrameNotes[K] } }["data-ask" | "inputs"];

declare module "./frame" {
  interface FrameCalls {
    "data-answer"(answer: Answer): void;
    rebound(nothing: null): void;
  }
  interface FrameNotes {
    /** `suffix` is the query and fragment of an address that gives this view. */
    chosen: { values: Record<string, unknown>; suffix: string };
    "data-ask": { id: number; ask: Ask | QueryBatch };
    /** What one change of an input leads to, which the kernel gets as one message. */
    together: DataNote[];
    provenance: Provenance;
    inputs: PageInputs;
  }
}

/** Whether a grant's frames get real rows. The prefix is also in design_studio_nb/preview/grants.py. */
export const sealed = (grant: string | null | undefined) => Boolean(grant?.startsWith("comm-sealed-"));

/** For the frame around one that holds real rows. Whatever page that frame comes to hold inherits it. */
export const SEALED_POLICY =
  "default-src data: blob: 'unsafe-inline' 'unsafe-eval'; frame-src data: blob:; form-action 'none'";
