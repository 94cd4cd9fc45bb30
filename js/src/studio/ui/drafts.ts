// Running a cell again replaces the Studio and its modules, so what is unsaved is kept by the browser's page.
const KEY = Symbol.for("design-studio-nb.drafts");
const page = globalThis as { [KEY]?: Map<string, Map<string, unknown>> };

/** One group of unsaved things, by name. While there is any, the browser asks before it leaves the page. */
export function pageDrafts<Draft>(group: string): Map<string, Draft> {
  if (!page[KEY]) {
    const all = new Map<string, Map<string, unknown>>();
    addEventListener("beforeunload", (event) => [...all.values()].some(({ size }) => size) && event.preventDefault());
    page[KEY] = all;
  }
  if (!page[KEY].has(group)) page[KEY].set(group, new Map());
  return page[KEY].get(group) as Map<string, Draft>;
}
