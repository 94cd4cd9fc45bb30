// Inputs belong to the design and not to one page. They outlast links and reloads, and an address can set them.
import type { InputMemory } from "../protocol/data";
import { asText, type Store, same } from "./store";

const isChoice = (item: unknown) => item === null || typeof item === "string";
const kindOf = (value: unknown) => (Array.isArray(value) ? "list" : value === null ? "number" : typeof value);
/** A chart can set a text input to a list. */
const holdsChoices = (value: unknown) => ["list", "string"].includes(kindOf(value));

/** A list of one plain choice is written as that choice, and any other list as JSON. */
export function encodeInput(value: unknown): string {
  if (!Array.isArray(value)) return String(value ?? "");
  if (!value.length) return "";
  return value.length === 1 && /^[^[]/.test(value[0] ?? "") ? String(value[0]) : JSON.stringify(value, asText);
}

/** `usual` is the input's default, which tells its kind. */
function decodeInput(text: string, usual: unknown): unknown {
  const kind = kindOf(usual);
  if (kind === "boolean") return text === "true";
  if (kind === "number") return text.trim() && Number.isFinite(Number(text)) ? Number(text) : null;
  try {
    const list = JSON.parse(text);
    if (Array.isArray(list)) return list.map((item) => (isChoice(item) ? item : String(item)));
  } catch {
    // It is one plain choice.
  }
  if (kind !== "list") return text;
  return text ? [text] : [];
}

/** Take the inputs that the last page left and that the address gives, and hand on every change. */
export function rememberInputs(store: Store, memory: InputMemory): void {
  const { defaults } = store;
  const declared = (name: string) => Object.hasOwn(defaults, name);
  for (const [name, value] of Object.entries(memory.carried.values)) {
    const fits = kindOf(value) === kindOf(defaults[name]) || [value, defaults[name]].every(holdsChoices);
    if (store.isFixed(name) || (declared(name) && !fits)) continue; // An edit has changed its control.
    store.chosen.add(name);
    if (!Object.hasOwn(store.catalogue.inputs, name)) store.inputs.set(name, value);
  }
  const given = [...new URLSearchParams(location.search)].filter(([name]) => declared(name));
  const addressed = Object.fromEntries(given.map(([name, text]) => [name, decodeInput(text, defaults[name])]));
  const wanted = Object.entries(memory.carried.reset ? { ...defaults, ...addressed } : addressed);
  store.setAll(Object.fromEntries(wanted.filter(([name]) => !store.isFixed(name))));
  if (memory.carried.reset)
    for (const name of store.chosen) if (!(name in addressed || store.isFixed(name))) store.chosen.delete(name);
  memory.taken(Object.keys(addressed));

  let saved = "";
  function save(): void {
    const changed = (name: string) => declared(name) && !same(store.inputs.get(name), defaults[name]);
    const kept = [...store.inputs].filter(([name]) => store.chosen.has(name) || changed(name));
    const json = JSON.stringify(Object.fromEntries(kept), asText);
    if (json === saved) return;
    saved = json;
    const shared = kept.filter(([name]) => declared(name) && !name.startsWith("_"));
    memory.save(JSON.parse(json), Object.fromEntries(shared.map(([name, value]) => [name, encodeInput(value)])));
  }
  store.listeners.add(save);
  save();
}

const offeredBefore = new Map<string, Set<unknown>>();

/** Drops the choices that an input's control has stopped offering. Gives those that it never offered, to be shown. */
export function reconcileChoices(store: Store, name: string, offered: unknown[]): unknown[] {
  const [now, before] = [new Set(offered), offeredBefore.get(name)];
  const value = store.inputs.get(name);
  const others = (Array.isArray(value) ? value : value ? [String(value)] : []).filter((item) => !now.has(item));
  if (store.catalogue.state !== "real") return others;
  offeredBefore.set(name, now);
  const gone = others.filter((item) => before?.has(item));
  if (gone.length) {
    const usual = now.has(store.defaults[name]) ? store.defaults[name] : "";
    store.set(name, Array.isArray(value) ? value.filter((item) => !gone.includes(item)) : usual);
  }
  return others.filter((item) => !gone.includes(item));
}
