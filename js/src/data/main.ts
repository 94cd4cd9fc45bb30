// The page API. frame/data.ts loads it, and offers what this returns as `notebook`.
import type { Catalogue, Host, PageInputs, Provenance } from "../protocol/data";
import { showRows } from "./charts";
import { bindControls, call, showControls } from "./controls";
import { bindElements } from "./elements";
import { asText, type Result, SimulatedError, Store, same } from "./store";
import { format } from "./values";

/** `report` is told the values of all inputs at the start, and after each change. */
export function start(
  host: Host,
  catalogue: Catalogue,
  showing: (provenance: Provenance) => void,
  report: (inputs: PageInputs) => void,
) {
  const store = new Store(host, showing);
  store.take(catalogue);
  for (const [name, value] of Object.entries(catalogue.chosen ?? {})) store.inputs.set(name, value);
  bindControls(store);
  let reported: object | undefined;
  const reportInputs = () => {
    const values = JSON.parse(JSON.stringify(Object.fromEntries(store.inputs), asText));
    if (!same(values, reported)) report({ values, changed: reported !== undefined });
    reported = values;
  };
  bindElements(store, () => showControls(store));
  store.listeners.add(reportInputs);
  reportInputs();
  void store.during(Promise.resolve());

  function subscribe(name: string, query: object, next: (result: Result) => void, fail?: (error: unknown) => void) {
    const unheard = (error: unknown) => store.unbound || error instanceof SimulatedError || reportError(error);
    const stop = store.follow(name, query ?? {}, (current) => {
      store.query(name, query).then(
        (result) => current() && next(result),
        (error) => current() && (fail ?? unheard)(error),
      );
    });
    showControls(store);
    return stop;
  }

  function get(name: string): unknown {
    store.read.add(name);
    showControls(store);
    return store.inputs.get(name);
  }

  return {
    subscribe,
    get,
    format,
    chart: showRows.bind(null, store),
    query: (name: string, query?: object) => store.query(name, query, true),
    set: (name: string, value: unknown) => store.set(name, value),
    call: (name: string, value?: unknown) => call(store, name, value),
    refresh: () => store.refresh(),
  };
}
