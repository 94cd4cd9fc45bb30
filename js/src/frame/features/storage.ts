// An opaque origin has no storage and no cookies: reading them throws. These stand in, and the Studio keeps a copy.
import type { Stores } from "../../protocol/frame";
import { handle, note } from "../channel";
import { carried, carry } from "../page";

declare module "../../protocol/frame" {
  interface FrameCalls {
    /** Its answer arrives after every earlier note of what was stored. */
    flushStores(nothing: null): void;
  }
  interface FrameNotes {
    stored: Stores;
  }
}

const bare = (values = {}): Record<string, string> => Object.assign(Object.create(null), values);
const { local, session, cookie } = carried.stores ?? {};
const stores: Stores = { local: bare(local), session: bare(session), cookie: bare(cookie) };
let saving = false;

carry({ stores });

function changed(): true {
  if (!saving) {
    saving = true;
    queueMicrotask(() => {
      saving = false;
      carry({ stores });
      note("stored", stores);
    });
  }
  return true;
}

handle("flushStores", () => {});

function standIn(values: Record<string, string>): Storage {
  const set = (key: unknown, value: unknown) => Reflect.set(values, String(key), String(value)) && changed();
  const remove = (key: unknown) => delete values[String(key)] && changed();
  const methods: Record<string | symbol, unknown> = {
    getItem: (key: unknown) => values[String(key)] ?? null,
    setItem: (key: unknown, value: unknown) => void set(key, value),
    removeItem: (key: unknown) => void remove(key),
    clear: () => Object.keys(values).forEach(remove),
    key: (index: number) => Object.keys(values)[index] ?? null,
    get length() {
      return Object.keys(values).length;
    },
  };
  return new Proxy(values, {
    get: (_, key) => (key in methods ? methods[key] : Reflect.get(values, key)),
    set: (_, key, value) => set(key, value),
    deleteProperty: (_, key) => remove(key),
  }) as unknown as Storage;
}

Object.defineProperty(window, "localStorage", { value: standIn(stores.local), configurable: true });
Object.defineProperty(window, "sessionStorage", { value: standIn(stores.session), configurable: true });
Object.defineProperty(document, "cookie", {
  configurable: true,
  get: () => Array.from(Object.entries(stores.cookie), ([name, value]) => `${name}=${value}`).join("; "),
  set(text: string) {
    const [[name = "", ...value] = [], ...options] = String(text)
      .split(";")
      .map((part) => part.trim().split("="));
    const option = (wanted: string) => options.find(([key]) => key?.toLowerCase() === wanted)?.[1];
    const expired = Number(option("max-age")) <= 0 || Date.parse(option("expires") ?? "") < Date.now();
    if (expired) delete stores.cookie[name];
    else stores.cookie[name] = value.join("=");
    changed();
  },
});
