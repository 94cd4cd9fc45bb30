// The page API's way in. Its code loads only once a page uses it.
import type { start } from "../data/main";
import {
  type Answer,
  BOUND_ATTRIBUTES,
  type Catalogue,
  type DataNote,
  type Host,
  type InputMemory,
  type PageInputs,
  type Provenance,
} from "../protocol/data";
import { suffixWith, takeParameters } from "./address";
import { handle, note } from "./channel";
import { download } from "./download";
import { carried, carry, inStudio, loader, root } from "./page";
import { showSampleMark } from "./sampleMark";

/** `kept` are the inputs that an earlier view chose, which a view that has none of its own starts with. */
type Opening = { runtime: string; catalogue: Catalogue; kept?: Record<string, unknown> };

const ATTRIBUTES = [...BOUND_ATTRIBUTES, "input", "action", "when"].map((name) => `[data-nb-${name}]`);
const waiting = new Map<number, (answer: Answer) => void>();
const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
const unsent: DataNote[] = [];
let count = 0;
let running: Promise<ReturnType<typeof start>> | undefined;

/** The page API, once it has bound the page. */
export let started: ReturnType<typeof start> | undefined;

export const usesData = () => Boolean(document.querySelector(ATTRIBUTES.join()));

/** With no Studio around the page, it asks whoever serves its files. */
async function fetchAnswer(ask: Parameters<Host>[0]) {
  const sent = ask.kind === "queries" ? { method: "POST", body: JSON.stringify(ask.queries) } : {};
  const response = await fetch(`${root}_studio/data/${ask.kind}`, sent);
  if (response.status === 400) throw new Error(await response.text());
  return response.json();
}

/** A new input waits for the queries that it causes, since each message to the kernel would hold those up. */
function sendSoon(next: DataNote): void {
  if (unsent.push(next) === 1) setTimeout(sendNow);
}

function sendNow(): void {
  if (unsent.length) note("together", unsent.splice(0));
}

const host: Host = async (ask) => {
  if (!inStudio) return fetchAnswer(ask);
  const { result, error } = await new Promise<Answer>((resolve) => {
    waiting.set(++count, resolve);
    sendSoon({ note: "data-ask", payload: { id: count, ask } });
    if (ask.kind !== "input") sendNow();
  });
  if (error !== undefined) throw new Error(error);
  return result;
};

const memoryWith = (kept: Record<string, unknown>): InputMemory => ({
  carried: carried.inputs ?? { values: kept },
  taken: takeParameters,
  save(values, parameters) {
    carry({ inputs: { values } });
    note("chosen", { values, suffix: suffixWith(parameters) });
  },
});

async function load() {
  // Placeholders must not pass for figures while real rows are on their way, which is never over HTTP.
  const veil = new CSSStyleSheet();
  if (loader) veil.replaceSync(`${ATTRIBUTES.slice(0, 5)},[data-nb-sample]{visibility:hidden}`);
  document.adoptedStyleSheets.push(veil);
  document.documentElement.toggleAttribute("data-nb-busy", true);
  const [{ runtime, catalogue, kept = {} }] = await Promise.all([
    (loader?.opening.data as Opening | undefined) ?? host<Opening>({ kind: "start" }),
    parsed,
  ]);
  const module = { exports: {} as { start: typeof start } };
  new Function("module", runtime)(module);
  veil.replaceSync(":is([data-nb-when],[data-nb-rows],[data-nb-sample])[hidden]{display:none!important}");
  const showing = (provenance: Provenance) => {
    note("provenance", provenance);
    showSampleMark(catalogue.stand_ins !== "unmarked" && (provenance === "sample" || provenance === "mixed"));
  };
  const report = (payload: PageInputs) => sendSoon({ note: "inputs", payload });
  started = module.exports.start(host, catalogue, memoryWith(kept), download, showing, report);
  return started;
}

export const runtime = () => (running ??= load());

handle("data-answer", (answer) => {
  waiting.get(answer.id)?.(answer);
  waiting.delete(answer.id);
});
handle("rebound", () => {
  delete loader?.opening.data;
  void running?.then((api) => api.refresh());
});
