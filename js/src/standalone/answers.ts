// Stands in for the kernel in an exported file: it answers from stored results, and otherwise from its own DuckDB.
import type { Query } from "../data/query";
import type { Catalogue, QueryBatch, Reply } from "../protocol/data";
import type { Ask, PageQuery } from "../protocol/generated";
import type { EmbeddedDatabase } from "./engine/database";
import type { open } from "./engine/main";

/** design_studio_nb/export/offline_data.py writes it. */
export interface ExportedData {
  runtime: string;
  catalogue: Catalogue;
  answers: [name: string, query: object, inputs: object, reply: Reply][];
  engine: { code: string; database: EmbeddedDatabase } | null;
  libraries: Record<string, string>;
}

const NOT_HELD = "This file holds only the results that were stored in it. Export it again to see others.";

const inOrder = (_: string, part: unknown) =>
  part && typeof part === "object" && !Array.isArray(part)
    ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
    : part;

/** Among measures, the order is that of the result's columns, which a page reads by name. */
const keyOf = (name: string, query: unknown, inputs: unknown) => JSON.stringify([name, query, inputs], inOrder);

export class Answers {
  private readonly stored: Map<string, Reply>;
  private engine?: ReturnType<typeof open>;

  constructor(private readonly data: ExportedData) {
    this.stored = new Map(data.answers.map(([name, query, inputs, reply]) => [keyOf(name, query, inputs), reply]));
  }

  /** Starting takes a second or so, which is best spent before the first click. */
  startEngine(): ReturnType<typeof open> | undefined {
    if (this.data.engine && !this.engine) {
      const module = { exports: {} as { open: typeof open } };
      new Function("module", this.data.engine.code)(module);
      this.engine = module.exports.open(this.data.engine.database);
    }
    return this.engine;
  }

  async answer(ask: Ask | QueryBatch): Promise<unknown> {
    const { runtime, catalogue, libraries } = this.data;
    if (ask.kind === "start") return { runtime, catalogue };
    if (ask.kind === "queries") {
      return Object.fromEntries(await Promise.all(ask.queries.map(async (it) => [it.id, await this.reply(it)])));
    }
    if (Object.hasOwn(libraries, ask.kind)) return libraries[ask.kind];
    throw new Error("This file does not hold that.");
  }

  private async reply(asked: PageQuery): Promise<Reply> {
    const at = (query: unknown) => this.stored.get(keyOf(asked.name, query, asked.inputs));
    const query = asked.query as Query;
    const first = at({ ...query, page: 1 });
    const pastTheEnd = first && "pages" in first && Number(query.page) > first.pages;
    const stored = at(query) ?? (pastTheEnd ? at({ ...query, page: first.pages }) : undefined);
    return stored ?? (await this.startEngine())?.(asked) ?? { error: NOT_HELD };
  }
}
