// The page API. frame/data.ts loads it, and offers what this returns as `notebook`.
import type { Catalogue, Host, Provenance } from "../protocol/data";
import { showRows } from "./charts";
import { bindControls, call, showControls } from "./controls";
import { bindElements } from "./elements";
import { type Result, SimulatedError, Store } from "./store";
import { format } from "./values";

export function start(host: Host, catalogue: Catalogue, showing: (provenance: Provenance) => void) {
  const store = new Store(host, showing);
  store.take(catalogue);
  bindControls(store);
  bindElements(store, () => showControls(store));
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
