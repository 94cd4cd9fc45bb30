// Marks what is wrong with a named query on its line, while it is typed.
import { linter, lintGutter } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import type { Studio } from "../../shared";

export function queryErrors(studio: Studio, path: string): Extension {
  const name = path.match(/^queries\/([^/]+)\.sql$/)?.[1];
  if (!name || studio.project.value) return [];
  return [
    lintGutter(),
    linter(async ({ state: { doc } }) => {
      const problem = await studio.kernel.call("check_query", { name, sql: doc.toString() });
      if (!problem) return [];
      const { from, to } = doc.line(Math.min((problem.path === path && problem.line) || 1, doc.lines));
      return [{ from, to, severity: "error", message: problem.message }];
    }),
  ];
}
