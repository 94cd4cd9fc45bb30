// The page API. frame/data.ts loads it, and offers what this returns as `notebook`.
import "./parts/parts.css";
import type { Catalogue, Download, Host, InputMemory, PageInputs, Provenance } from "../protocol/data";
import { showRows } from "./charts";
import { bindControls, call, declareControls, showControls } from "./controls";
import { bindElements } from "./elements";
import { rememberInputs } from "./inputs";
import { followRowLinks } from "./links";
import { SLOW_MS } from "./part";
import { followColorScheme, matchColorScheme } from "./scheme";
import { asText, type Result, SimulatedError, Store, same } from "./store";
import { format } from "./values";

/** `report` is told the values of all inputs at the start, and after each change. */
export function start(
  host: Host,
  catalogue: Catalogue,
  memory: InputMemory,
  download: Download,
  showing: (provenance: Provenance) => void,
  report: (inputs: PageInputs) => void,
) {
  const [look, heldHeight] = [new CSSStyleSheet(), new CSSStyleSheet()];
  look.replaceSync(STUDIO_CSS);
  document.adoptedStyleSheets.push(look, heldHeight);
  const store = new Store(host, showing);
  store.take(catalogue);
  for (const [name, value] of Object.entries(catalogue.chosen ?? {})) {
    store.inputs.set(name, value);
    store.chosen.add(name);
  }
  declareControls(store);
  rememberInputs(store, memory);
  bindControls(store);
  followRowLinks();
  followColorScheme();
  const elements = bindElements(store, download, () => {
    showControls(store);
    if (store.idle && heldHeight.cssRules.length) heldHeight.replaceSync("");
  });
  elements.bindAll();
  let reported: object | undefined;
  const reportInputs = () => {
    const values = JSON.parse(JSON.stringify(Object.fromEntries(store.inputs), asText));
    if (!same(values, reported)) report({ values, changed: reported !== undefined });
    reported = values;
  };
  store.listeners.add(reportInputs);
  reportInputs();
  void store.during(Promise.resolve());

  /** Before an edit: put these bound elements back as they were written. */
  function release(wanted: (element: HTMLElement) => boolean): void {
    // Until their rows are back, the page must stay tall enough for where it is scrolled to.
    if (scrollY) heldHeight.replaceSync(`html{min-height:${scrollY + innerHeight}px}`);
    elements.release(wanted);
  }

  /** After an edit of the markup. `declares` says whether it may have changed which inputs there are. */
  function rebind(declares: boolean): void {
    declareControls(store);
    elements.bindAll();
    if (declares) void store.refresh();
  }

  /** `loading` runs when a bound element would show its loading state: at first, and whenever an answer is slow. */
  function subscribe(
    name: string,
    query: object,
    next: (result: Result) => void,
    fail?: (error: unknown) => void,
    loading?: () => void,
  ) {
    let asked = false;
    const unheard = (error: unknown) => store.unbound || error instanceof SimulatedError || reportError(error);
    const stop = store.follow(name, query ?? {}, (current) => {
      const answer = store.query(name, query);
      const wait = asked && store.catalogue.state !== "loading" ? SLOW_MS : 0;
      const slow = setTimeout(() => current() && loading?.(), wait);
      asked = true;
      answer
        .finally(() => clearTimeout(slow))
        .then(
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
    release,
    rebind,
    restyled: matchColorScheme,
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
