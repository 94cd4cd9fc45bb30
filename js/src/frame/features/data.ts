// `notebook`, the page's object for bound data, and the start of its attributes.
import { runtime, usesData } from "../data";

const forward =
  (name: "query" | "get" | "set" | "call" | "format" | "chart" | "subscribe") =>
  async (...given: unknown[]) =>
    Reflect.apply((await runtime())[name], undefined, given);

const notebook = {
  ...Object.fromEntries(
    (["query", "get", "set", "call", "format", "chart"] as const).map((name) => [name, forward(name)]),
  ),
  subscribe(...given: unknown[]) {
    const stopping = forward("subscribe")(...given);
    return () => void stopping.then((stop) => stop());
  },
};

// A page that has a `notebook` of its own keeps it.
Object.defineProperty(window, "notebook", { value: notebook, writable: true, configurable: true });
addEventListener("DOMContentLoaded", () => usesData() && runtime());
