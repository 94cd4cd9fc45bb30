// Queries on their way to Python. Those that are made together travel together, and slow ones hold up no others.
import type { Host, Reply, Table } from "../protocol/data";
import type { PageQuery } from "../protocol/generated";

interface Request {
  query: PageQuery;
  readers: (() => boolean)[];
  settle(reply: Reply): void;
}

const BATCH = 100;
// Several pages can ask one kernel.
const PAGE = Math.random().toString(36).slice(2);

export class Requests {
  private readonly open = new Map<string, Request>();
  private unsent: string[] = [];
  private cancelled: string[] = [];
  private count = 0;

  constructor(private readonly host: Host) {}

  get waiting(): boolean {
    return this.open.size > 0;
  }

  ask(key: string, asked: Omit<PageQuery, "id">): Promise<Table> {
    return new Promise((resolve, reject) => {
      const settle = (reply: Reply) => {
        this.open.delete(key);
        if ("error" in reply) return reject(new Error(reply.error));
        if (reply.closed) console.warn(reply.closed);
        resolve(reply);
      };
      this.open.set(key, { query: { ...asked, id: `${PAGE}-${++this.count}` }, readers: [], settle });
      this.sendSoon([key]);
    });
  }

  wantedWhile(key: string, wanted: () => boolean): void {
    this.open.get(key)?.readers.push(wanted);
  }

  /** Gives the keys of the queries that it cancelled. */
  cancelUnwanted(): string[] {
    const unwanted = [...this.open].filter(([, { readers }]) => !readers.some((wanted) => wanted()));
    for (const [, { query, settle }] of unwanted) {
      this.sendSoon([]);
      this.cancelled.push(query.id);
      settle({ error: "A newer input replaced this query." });
    }
    return unwanted.map(([key]) => key);
  }

  private sendSoon(keys: string[]): void {
    // Two turns, so that a cancellation travels with the queries that replace it.
    if (!this.unsent.length && !this.cancelled.length) queueMicrotask(() => queueMicrotask(() => this.send()));
    this.unsent.push(...keys);
  }

  private async send(): Promise<void> {
    const keys = [...new Set(this.unsent.splice(0, BATCH))];
    const batch = keys.flatMap((key) => this.open.get(key) ?? []);
    const [queries, cancel] = [batch.map(({ query }) => query), this.cancelled.splice(0)];
    if (this.unsent.length) void this.send();
    if (!queries.length && !cancel.length) return;
    const replies = await this.host<Record<string, Reply | undefined>>({ kind: "queries", queries, cancel }).catch(
      (error: Error) => Object.fromEntries(queries.map(({ id }) => [id, { error: error.message }])),
    );
    for (const [key, request] of [...this.open].filter(([, request]) => batch.includes(request))) {
      const reply = replies[request.query.id];
      if (reply) request.settle(reply);
      else this.sendSoon([key]);
    }
  }
}
