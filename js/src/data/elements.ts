// The bound elements: values, repeated rows, charts and figures, and the elements that show their states.
import { BOUND_ATTRIBUTES, type Download } from "../protocol/data";
import { put, type Slot, slotsOf } from "./cells";
import { chartOf } from "./chartQuery";
import { chartQuery, showChart } from "./charts";
import { clear } from "./drawing";
import { drawFigure } from "./figures";
import { drawOutputs } from "./outputs";
import { inside, type Part, parseReference, readValue, SLOW_MS, type State, setOrigin, writtenQuery } from "./part";
import { words } from "./parts/dom";
import { kpiParts } from "./parts/kpi";
import { datesPart, numbersPart } from "./parts/ranges";
import { selectPart } from "./parts/select";
import { tablePart } from "./parts/table";
import type { Query } from "./query";
import { rowsPart, withRow } from "./rows";
import { type Row, SimulatedError, type Store } from "./store";
import { MISSING } from "./values";

const NO_LIST =
  "[data-nb-value]:not([data-nb-rows]), option, [data-nb-kpi], [data-nb-input]:not([data-nb-rows], [data-nb-chart])";
const BOUND = BOUND_ATTRIBUTES.map((name) => `[data-nb-${name}]`).join();

function valuePart(store: Store, element: HTMLElement, slot: Slot): Part {
  const { name, column } = parseReference(slot.reference);
  return {
    name,
    async show(query, current) {
      setOrigin(element, name, column, query); // Also a figure whose query fails leads to that query.
      const { value, any } = await readValue(store, slot.reference, query);
      if (!current()) return false;
      put(element, slot, value);
      return any;
    },
    blank(state) {
      if (slot.target === undefined) element.textContent = state === "loading" ? "…" : MISSING;
      else if (slot.target.startsWith("--")) put(element, slot, null);
    },
  };
}

function drawingPart(store: Store, element: HTMLElement): Part {
  const { nbChart, nbFigure } = element.dataset;
  const name = (nbChart ?? nbFigure ?? "").trim();
  element.role ??= element.ariaLabel ? "img" : null;
  const note = (state: State) => (element.dataset.nbNote = state === "ready" ? "" : words()[state]);
  return {
    name,
    asks: (query) => chartQuery(element, query),
    async show(query, current) {
      const chart = chartOf(element.dataset, query);
      setOrigin(element, name, chart.y[0], chart.query);
      if (nbFigure === undefined) {
        const any = await showChart(store, element, query, current);
        if (current()) note(any ? "ready" : "empty");
        return any;
      }
      const { figure } = await store.offer(name);
      if (!figure) throw new Error(`${name} is not a figure. Show it with data-nb-chart.`);
      if (figure.format === "outputs") return current() && drawOutputs(store.host, element, figure.content, current);
      if (current()) await drawFigure(store.host, element, figure, current);
      return true;
    },
    blank(state) {
      clear(element);
      note(state);
    },
  };
}

/** Gives a function that puts back an element's written content and attributes. Classes are for scripts to change. */
function asWritten(element: HTMLElement): () => void {
  const attributesOf = (item: Element) => item.getAttributeNames().filter((name) => name !== "class");
  const saved = inside(element, "*").map((item) => ({
    item,
    children: [...item.childNodes],
    attributes: new Map(attributesOf(item).map((name) => [name, item.getAttribute(name) ?? ""])),
  }));
  return () => {
    for (const { item, children, attributes } of saved) {
      item.replaceChildren(...children);
      for (const name of attributesOf(item)) if (!attributes.has(name)) item.removeAttribute(name);
      for (const [name, value] of attributes) if (item.getAttribute(name) !== value) item.setAttribute(name, value);
    }
  };
}

/** Bind the page's elements. `settled` is called whenever one has changed. */
export function bindElements(store: Store, download: Download, settled: () => void) {
  const states = new Map<Part, { element: HTMLElement; state: State }>();
  const bound = new Map<HTMLElement, () => void>();
  /** The other parts wait for these, or they would compute and show figures for a choice that nobody made. */
  const choosingDefaults = new Map<Part, Promise<unknown>>();
  let due = false;

  function showStates(): void {
    const real = Object.values(store.catalogue.bindings).every((offer) => offer.real);
    for (const sample of document.querySelectorAll<HTMLElement>("[data-nb-sample]")) sample.hidden ||= !store.unbound;
    for (const element of document.querySelectorAll<HTMLElement>("[data-nb-when]")) {
      let near: State[] = [];
      for (let scope = element.parentElement; scope && !near.length; scope = scope.parentElement) {
        const held = [...states].filter(([, at]) => scope.contains(at.element));
        // A total of nothing is 0, so rows and charts say best whether there is anything.
        const lists = held.filter(([, at]) => !at.element.matches(NO_LIST));
        near = [...held.filter(([, at]) => at.state !== "ready" || !lists.length), ...lists].map(([, at]) => at.state);
      }
      const empty = near.length > 0 && near.every((state) => state === "empty");
      const now = (["error", "loading"] as const).find((state) => near.includes(state)) ?? (empty ? "empty" : "ready");
      const wanted = element.dataset.nbWhen?.split(/\s+/) ?? [];
      element.hidden = !(wanted.includes(now) || (wanted.includes("sample") && (store.unbound || !real)));
    }
    settled();
  }

  /** Once for all the parts that change together. */
  function showStatesSoon(): void {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      showStates();
    });
  }

  async function show(part: Part, query: Query, current: () => boolean, answered: () => boolean): Promise<boolean> {
    if (!part.choosesDefault?.()) {
      while (choosingDefaults.size) await Promise.allSettled(choosingDefaults.values());
      return current() && part.show(query, answered);
    }
    const shown = part.show(query, answered).finally(() => {
      if (choosingDefaults.get(part) === shown) choosingDefaults.delete(part);
    });
    choosingDefaults.set(part, shown);
    return shown;
  }

  function watch(element: HTMLElement, part: Part, query: Query): () => void {
    const enter = (state: State) => {
      if (state === "loading" || state === "error") part.blank(state);
      states.set(part, { element, state });
      element.dataset.nbState = state;
      showStatesSoon();
    };
    const stop = store.follow(part.name, part.asks?.(query) ?? query, async (current) => {
      choosingDefaults.delete(part);
      if (store.unbound && !states.has(part)) return;
      if (!states.has(part) || store.catalogue.state === "loading") enter("loading");
      if (store.catalogue.state === "loading") return;
      const slow = setTimeout(() => current() && enter("loading"), SLOW_MS);
      try {
        const shown = show(part, query, current, () => current() && (clearTimeout(slow) ?? true));
        const any = await store.during(shown);
        if (current()) enter(any ? "ready" : "empty");
      } catch (error) {
        if (current()) enter("error");
        if (current() && !(error instanceof SimulatedError)) reportError(error);
      } finally {
        clearTimeout(slow);
      }
    });
    const follow = () => part.follow?.();
    store.listeners.add(follow);
    follow();
    return () => {
      stop();
      store.listeners.delete(follow);
      states.delete(part);
      choosingDefaults.delete(part);
      part.stop?.();
    };
  }

  function partsOf(element: HTMLElement, query: Query, row?: Row): Part[] {
    const has = (name: string) => element.hasAttribute(`data-nb-${name}`);
    if (has("rows")) return [rowsPart(store, element, bindNested)];
    if (has("chart") || has("figure")) return [{ stop: () => clear(element), ...drawingPart(store, element) }];
    if (has("kpi")) return kpiParts(store, element, query);
    if (has("table")) return [tablePart(store, element, query, download)];
    if (has("select")) return [selectPart(store, element, query)];
    if (has("dates")) return [datesPart(store, element, query)];
    if (has("range")) return [numbersPart(store, element, query)];
    const slots = slotsOf(element).filter(({ reference }) => !(row && reference.startsWith(".")));
    return slots.map((slot) => valuePart(store, element, slot));
  }

  /** Gives a function that releases the element, and leaves it as it was written. */
  function bind(element: HTMLElement, row?: Row): () => void {
    const restore = asWritten(element);
    let stops: (() => void)[];
    try {
      const query = (row ? withRow(writtenQuery(element), row) : writtenQuery(element)) as Query;
      stops = partsOf(element, query, row).map((part) => watch(element, part, part.query ?? query));
    } catch (error) {
      const broken = partsOf(element, {}, row).map((part) => ({ ...part, show: () => Promise.reject(error) }));
      stops = broken.map((part) => watch(element, part, {}));
    }
    return () => {
      for (const stop of stops) stop();
      if (stops.length) restore();
    };
  }

  /** The bound elements that are in this row, or in none. */
  const within = (row: HTMLElement | null) =>
    [...(row ?? document).querySelectorAll<HTMLElement>(BOUND)].filter(
      (element) => element.parentElement?.closest("[data-nb-rows]") === row && !element.closest("[data-nb-sample]"),
    );

  function bindNested(row: HTMLElement, values: Row): () => void {
    const releases = within(row).map((element) => bind(element, values));
    return () => {
      for (const release of releases) release();
    };
  }

  store.listeners.add(showStatesSoon);
  return {
    /** Bind every element that is not bound yet. */
    bindAll(): void {
      const copied = (element: Element) => element.matches("[data-nb-rows][data-nb-origin]");
      const rank = (element: Element) => Number(!element.matches("[data-nb-default]"));
      for (const element of within(null).sort((a, b) => rank(a) - rank(b)))
        if (!bound.has(element) && !copied(element)) bound.set(element, bind(element));
      showStates();
    },
    release(wanted: (element: HTMLElement) => boolean): void {
      for (const [element, release] of bound) if (wanted(element) && bound.delete(element)) release();
    },
  };
}
