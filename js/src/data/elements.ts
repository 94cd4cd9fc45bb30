// The bound elements: values, repeated rows, charts and figures, and the elements that show their states.
import { put, type Slot, slotsOf } from "./cells";
import { chartOf } from "./chartQuery";
import { chartQuery, showChart } from "./charts";
import { clear } from "./drawing";
import { drawFigure } from "./figures";
import { CALL, type Query } from "./query";
import { type Result, SimulatedError, type Store } from "./store";
import { isMissing, MISSING } from "./values";

type State = "loading" | "error" | "empty" | "ready";
interface Part {
  name: string;
  /** The query to follow, where it is not the written one. */
  asks?(query: Query): object;
  /** Says whether there was anything to show. */
  show(query: Query, current: () => boolean): Promise<boolean>;
  blank(state: State): void;
}

const SLOW_MS = 400;
const SLOTTED = "[data-nb-value], [data-nb-set]";
const inside = (root: HTMLElement, selector: string) =>
  [root, ...root.querySelectorAll<HTMLElement>(selector)].filter((element) => element.matches(selector));

/** An integer that a double would round stays as its digits, which a query accepts. */
function exactly(_: string, value: unknown, { source = "" } = {}): unknown {
  return /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? source : value;
}

/** The binding and column that a pick reports. A measure counts as the column that it is made from. */
function setOrigin(element: HTMLElement, name: string, column = "", query: Query = {}): void {
  const source = query.measures?.[column]?.match(CALL)?.[2] ?? column;
  element.dataset.nbOrigin = source ? `${name}.${source}` : name;
}

function valuePart(store: Store, element: HTMLElement, slot: Slot): Part {
  const [, call, inner = slot.reference] = slot.reference.match(CALL) ?? [];
  const [name = "", column] = inner.split(/\.(.*)/s);
  return {
    name,
    async show(query, current) {
      if (!name) throw new Error(`"${slot.reference}" names a column of a row, but is inside no data-nb-rows.`);
      const counts = !column && (call === "count" || call === "pages");
      const grouped = Boolean(query.group ?? query.measures);
      if (call && !counts && grouped) {
        throw new Error(
          `"${slot.reference}" measures rows, not groups. For the top group, sort and leave out ${call}().`,
        );
      }
      const wanted = column ?? "value";
      const asked = counts
        ? { ...query, sort: [], page: 1, total_only: true }
        : call
          ? { where: query.where, measures: { [wanted]: `${call}(${wanted})` } }
          : { ...query, limit: 1, select: [wanted] };
      const { rows, total, pages } = await store.query(name, asked);
      const value = counts ? (call === "count" ? total : pages) : (rows[0]?.[wanted] ?? null);
      if (current()) put(element, slot, value);
      setOrigin(element, name, column, query);
      return counts || !call ? total > 0 : !isMissing(value);
    },
    blank(state) {
      if (slot.target === undefined) element.textContent = state === "loading" ? "…" : MISSING;
      else if (slot.target.startsWith("--")) put(element, slot, null);
    },
  };
}

/** The written element is the first row, so that it can be picked and edited. The others are its copies. */
function rowsPart(store: Store, element: HTMLElement): Part {
  const name = element.dataset.nbRows?.trim() ?? "";
  const pattern = element.cloneNode(true) as HTMLElement;
  for (const named of inside(pattern, "[id]")) named.removeAttribute("id");
  const copies: HTMLElement[] = [];
  const references = inside(pattern, SLOTTED)
    .flatMap(slotsOf)
    .map(({ reference }) => reference);

  function resize(count: number): HTMLElement[] {
    element.hidden = count === 0;
    for (const copy of copies.splice(Math.max(0, count - 1))) copy.remove();
    while (copies.length < count - 1) {
      const copy = pattern.cloneNode(true) as HTMLElement;
      copy.hidden = false;
      (copies.at(-1) ?? element).after(copy);
      copies.push(copy);
    }
    return [element, ...copies].slice(0, count);
  }

  function fill(row: HTMLElement, values: Result["rows"][number], query: Query): void {
    setOrigin(row, name);
    for (const cell of inside(row, SLOTTED)) {
      for (const slot of slotsOf(cell)) {
        put(cell, slot, values[slot.reference.slice(1)] ?? null);
        if (cell !== row || slot.target === undefined) setOrigin(cell, name, slot.reference.slice(1), query);
      }
    }
  }

  return {
    name,
    async show(query, current) {
      const stray = references.find((reference) => !reference.startsWith("."));
      if (stray !== undefined || pattern.querySelector("[data-nb-rows], [data-nb-chart]")) {
        throw new Error(`Inside data-nb-rows, only columns of the row can be shown, written as ".name".`);
      }
      const select = [...new Set(references.map((reference) => reference.slice(1)))];
      const { rows, page } = await store.query(name, { ...query, select });
      if (!current()) return false;
      for (const [position, row] of resize(rows.length).entries()) fill(row, rows[position] ?? {}, query);
      const pager = (query.page as { input?: string } | undefined)?.input;
      if (pager && Number(store.inputs.get(pager)) > page) store.set(pager, page);
      return rows.length > 0;
    },
    blank: () => void resize(0),
  };
}

function drawingPart(store: Store, element: HTMLElement): Part {
  const { nbChart, nbFigure } = element.dataset;
  const name = (nbChart ?? nbFigure ?? "").trim();
  element.role ??= element.ariaLabel ? "img" : null;
  return {
    name,
    asks: (query) => chartQuery(element, query),
    async show(query, current) {
      const chart = chartOf(element.dataset, query);
      setOrigin(element, name, chart.y[0], chart.query);
      if (nbFigure === undefined) return showChart(store, element, query, current);
      const { figure } = await store.offer(name);
      if (!figure) throw new Error(`${name} is not a figure. Show it with data-nb-chart.`);
      if (current()) await drawFigure(store.host, element, figure, current);
      return true;
    },
    blank: () => clear(element),
  };
}

/** Bind the page's elements. `settled` is called whenever one has changed. */
export function bindElements(store: Store, settled: () => void): void {
  const states = new Map<Part, { element: HTMLElement; state: State }>();

  function showStates(): void {
    const real = Object.values(store.catalogue.bindings).every((offer) => offer.real);
    for (const sample of document.querySelectorAll<HTMLElement>("[data-nb-sample]")) sample.hidden ||= !store.unbound;
    for (const element of document.querySelectorAll<HTMLElement>("[data-nb-when]")) {
      let near: State[] = [];
      for (let scope = element.parentElement; scope && !near.length; scope = scope.parentElement) {
        const held = [...states].filter(([, at]) => scope.contains(at.element));
        // A total of nothing is 0, so rows and charts say best whether there is anything.
        const lists = held.filter(([, at]) => !at.element.matches("[data-nb-value]:not([data-nb-rows]), option"));
        near = [...held.filter(([, at]) => at.state !== "ready" || !lists.length), ...lists].map(([, at]) => at.state);
      }
      const empty = near.length > 0 && near.every((state) => state === "empty");
      const now = (["error", "loading"] as const).find((state) => near.includes(state)) ?? (empty ? "empty" : "ready");
      const wanted = element.dataset.nbWhen?.split(/\s+/) ?? [];
      element.hidden = !(wanted.includes(now) || (wanted.includes("sample") && (store.unbound || !real)));
    }
    settled();
  }

  function watch(element: HTMLElement, part: Part): void {
    const enter = (state: State) => {
      if (state === "loading" || state === "error") part.blank(state);
      states.set(part, { element, state });
      element.dataset.nbState = state;
      showStates();
    };
    let query: Query = {};
    let malformed: Error | undefined;
    try {
      query = { ...JSON.parse(element.dataset.nbQuery ?? "{}", exactly) };
    } catch (error) {
      malformed = new Error(`The data-nb-query of ${part.name} is not JSON: ${(error as Error).message}`);
    }
    store.follow(part.name, part.asks?.(query) ?? query, async (current) => {
      if (store.unbound && !states.has(part)) return;
      if (!states.has(part) || store.catalogue.state === "loading") enter("loading");
      if (store.catalogue.state === "loading") return;
      const slow = setTimeout(() => current() && enter("loading"), SLOW_MS);
      try {
        if (malformed) throw malformed;
        const shown = part.show(query, () => current() && (clearTimeout(slow) ?? true));
        const any = await store.during(shown);
        if (current()) enter(any ? "ready" : "empty");
      } catch (error) {
        if (current()) enter("error");
        if (current() && !(error instanceof SimulatedError)) reportError(error);
      } finally {
        clearTimeout(slow);
      }
    });
  }

  const all = `${SLOTTED}, [data-nb-rows], [data-nb-chart], [data-nb-figure]`;
  const outermost = [...document.querySelectorAll<HTMLElement>(all)].filter(
    (element) => !element.parentElement?.closest("[data-nb-rows]") && !element.closest("[data-nb-sample]"),
  );
  for (const element of outermost) {
    if (element.matches("[data-nb-rows]")) watch(element, rowsPart(store, element));
    else if (element.matches("[data-nb-chart], [data-nb-figure]")) watch(element, drawingPart(store, element));
    else for (const slot of slotsOf(element)) watch(element, valuePart(store, element, slot));
  }
  store.listeners.add(showStates);
  showStates();
}
