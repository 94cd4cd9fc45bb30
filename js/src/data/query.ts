// The short form of a query. design_studio_nb/data/query.py defines it.
export interface Query {
  where?: Record<string, unknown>;
  group?: string[];
  measures?: Record<string, string>;
  select?: string[];
  sort?: string[];
  limit?: number;
  page?: number;
  search?: { text?: string; columns: string[] };
  total_only?: boolean;
}

export const CALL = /^(\w+)\((.*)\)$/s;
