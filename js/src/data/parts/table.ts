// data-nb-table: rows with sorting, search, paging and download. Its data-nb-column children are the headings.
import type { Cell, ColumnType, Download } from "../../protocol/data";
import { linkedColumns, linkRow } from "../links";
import { type Part, type State, setOrigin } from "../part";
import type { Query } from "../query";
import { type Result, type Store, same } from "../store";
import { format, isMissing, isNumeric, isTemporal } from "../values";
import { csvOf } from "./csv";
import { button, make, words } from "./dom";

const PAGE_SIZE = 10;

interface Column {
  name: string;
  heading: HTMLElement;
  header: HTMLTableCellElement;
}

function cellText(value: Cell, type: ColumnType | undefined, pattern?: string): string {
  if (pattern || isMissing(value)) return format(value, pattern);
  if (type !== "number") return format(value, isTemporal(type) ? type : undefined);
  return Math.abs(Number(value)) < 1 ? String(Number(Number(value).toPrecision(3))) : format(value, "number");
}

const sizeOf = (value?: Cell) => (Number.isFinite(Number(value)) ? Math.abs(Number(value)) : 0);

function bodyRows(columns: Column[], { rows, columns: types }: Result): HTMLTableRowElement[] {
  const made = rows.map(() => make("tr"));
  for (const { name, heading, header } of columns) {
    const className = isNumeric(types[name]) ? "nb-number" : "";
    header.className = className;
    for (const [position, row] of rows.entries()) {
      const cell = make("td", { className }, cellText(row[name] ?? null, types[name], heading.dataset.nbFormat));
      cell.dataset.nbOrigin = heading.dataset.nbOrigin;
      if (heading.dataset.nbBar !== undefined) {
        cell.classList.add("nb-bar", Number(row[name]) < 0 ? "nb-below" : "nb-above");
        cell.style.setProperty("--nb-share", "0");
      }
      made[position]?.append(cell);
    }
  }
  return made;
}

/** The largest size among all the filtered rows, so that a bar means the same on every page and in every order. */
async function largestOf(store: Store, table: string, query: Query, column: string, shown: Result): Promise<number> {
  const end = (key: string) => store.query(table, { ...query, select: [column], sort: [key], limit: 1, page: 1 });
  const ends = shown.pages > 1 ? await Promise.all([end(column), end(`-${column}`)]) : [];
  return Math.max(...[shown, ...ends].flatMap(({ rows }) => rows.map((row) => sizeOf(row[column]))));
}

export function tablePart(store: Store, element: HTMLElement, written: Query, download: Download): Part {
  const { nbTable = "", nbLink, nbTools = "search download" } = element.dataset;
  const [name, text] = [nbTable.trim(), words()];
  const headings = [...element.querySelectorAll<HTMLElement>("[data-nb-column]")];
  const names = [...new Set(headings.map((heading) => heading.dataset.nbColumn ?? ""))];
  // Its state is kept among the inputs, so that it outlasts edits. Python does not see names that start with "_".
  const position = [...document.querySelectorAll("[data-nb-table]")].indexOf(element);
  const key = `_${JSON.stringify([element.id || position, name, element.dataset.nbQuery ?? ""])}`;
  const [sortInput, searchInput, pageInput] = [`${key}sort`, `${key}search`, `${key}page`];
  const searched = names.filter((column) => !Object.hasOwn(written.measures ?? {}, column));
  const query = {
    ...written,
    select: [...new Set([...names, ...linkedColumns(element)])],
    sort: [{ input: sortInput }, ...(written.sort ?? [])],
    search: { text: { input: searchInput }, columns: searched },
    limit: written.limit ?? PAGE_SIZE,
    page: { input: pageInput },
  } as unknown as Query;
  const sortedBy = () => store.inputs.get(sortInput) ?? written.sort?.[0];
  let shown = { page: 1, pages: 1 };
  // An edit, or a like table on another page, may have left it sorted by a column that this one lacks.
  if (!names.some((column) => [column, `-${column}`].includes(String(sortedBy())))) store.inputs.delete(sortInput);
  // The filters may have changed on another page. An export starts on the page that was on screen.
  const exported = store.catalogue.chosen ?? {};
  const isAsExported = [...store.chosen].every((input) => same(store.inputs.get(input), exported[input]));
  if (!isAsExported) store.inputs.delete(pageInput);

  const columns = headings.map((heading): Column => {
    const column = heading.dataset.nbColumn ?? "";
    const sorter = button("", () => store.set(sortInput, sortedBy() === column ? `-${column}` : column), "nb-sort");
    setOrigin(heading, name, column, written);
    sorter.append(heading, heading.textContent?.trim() ? "" : column);
    return { name: column, heading, header: make("th", { scope: "col" }, sorter) };
  });
  const title = element.ariaLabel || element.textContent?.trim() || name;
  const status = make("span", { role: "status" });
  const search = make("input", { type: "search", className: "nb-field", placeholder: text.search });
  search.ariaLabel = `${text.search}: ${title}`;
  search.oninput = () => store.set(searchInput, search.value);
  const save = button(text.download, async ({ detail }) => {
    if (detail > 1 || save.ariaBusy) return;
    const distinct = names.map((column) => {
      const { header, heading } = columns.find((item) => item.name === column) as Column;
      return { heading: header.textContent.trim(), format: heading.dataset.nbFormat };
    });
    const file = `${name}${store.catalogue.bindings[name]?.real ? "" : " (Sample data)"}.csv`;
    save.ariaBusy = "true";
    await download(file, csvOf(store, name, { ...query, select: names }, distinct)).catch((error) => {
      status.textContent = text.downloadFailed;
      reportError(error);
    });
    save.ariaBusy = null;
  });
  const turn = (step: number) => () => store.set(pageInput, Math.min(shown.pages, Math.max(1, shown.page + step)));
  const [previous, next, body] = [button(text.previous, turn(-1)), button(text.next, turn(1)), make("tbody")];
  const head = make("thead", {}, make("tr", {}, ...columns.map(({ header }) => header)));
  const tools = [
    ...(nbTools.includes("search") && searched.length ? [search] : []),
    ...(nbTools.includes("download") ? [save] : []),
  ];
  element.append(
    make("div", { className: "nb-tools" }, ...tools),
    make("div", { className: "nb-scroll" }, make("table", { ariaLabel: title }, head, body)),
    make("div", { className: "nb-pager" }, status, previous, next),
  );
  setOrigin(element, name);

  function showPage(page: number, pages: number, words: string): void {
    shown = { page, pages };
    status.textContent = words;
    previous.hidden = next.hidden = pages === 1;
    // A disabled button would lose the keyboard's focus.
    [previous.ariaDisabled, next.ariaDisabled] = [String(page === 1), String(page === pages)];
  }

  function blank(state: State): void {
    const message = text[state === "ready" ? "empty" : state];
    body.replaceChildren(make("tr", {}, make("td", { colSpan: columns.length, className: "nb-note" }, message)));
    if (state === "loading") status.textContent = "";
    else showPage(1, 1, "");
  }

  showPage(1, 1, "");
  return {
    name,
    query,
    blank,
    follow() {
      const wanted = String(store.inputs.get(searchInput) ?? "");
      if (search.value !== wanted) search.value = wanted;
      for (const { name: column, header } of columns) {
        header.ariaSort = sortedBy() === column ? "ascending" : sortedBy() === `-${column}` ? "descending" : null;
      }
    },
    async show(asked, current) {
      if (!columns.length) throw new Error(`The table of ${name} needs columns: <b data-nb-column="name">Name</b>.`);
      const result = await store.query(name, asked);
      if (!current()) return false;
      const { rows, total, page, pages } = result;
      const made = bodyRows(columns, result);
      for (const [index, row] of nbLink ? made.entries() : []) {
        row.cells[0]?.append(make("a", {}, ...row.cells[0].childNodes));
        linkRow(store, row, nbLink ?? "", rows[index] ?? {});
      }
      body.replaceChildren(...made);
      const last = page === pages ? total : page * rows.length;
      const [from = "", to = "", of = ""] = [last - rows.length + 1, last, total].map((n) => format(n, "number"));
      if (total) showPage(page, pages, text.rows(from, to, of));
      else blank("empty");
      store.reached(asked, page);
      const scaling = columns.map(async ({ name: column, heading }, index) => {
        if (heading.dataset.nbBar === undefined) return;
        const largest = (await largestOf(store, name, asked, column, result)) || 1;
        for (const [position, { cells }] of made.entries()) {
          cells[index]?.style.setProperty("--nb-share", String(sizeOf(rows[position]?.[column]) / largest));
        }
      });
      await Promise.all(scaling);
      return total > 0;
    },
  };
}
