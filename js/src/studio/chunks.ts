// Loads the chunks that build.mjs makes from *.lazy files.
import * as signals from "@preact/signals";
import * as preact from "preact";
import * as hooks from "preact/hooks";
import * as jsx from "preact/jsx-runtime";
import * as shared from "./shared";
import type { Studio } from "./studio";

const loaded = new Map<string, Promise<{ exports: unknown; sheet: CSSStyleSheet }>>();

function requireShared(name: string): unknown {
  return { "@preact/signals": signals, preact, "preact/hooks": hooks, "preact/jsx-runtime": jsx, shared }[name];
}

export function importCode(code: string) {
  const address = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  return import(address).finally(() => URL.revokeObjectURL(address));
}

async function fetchChunk(studio: Studio, name: string) {
  const chunk = await importCode(await studio.kernel.call("chunk", { name }));
  const module = { exports: {} };
  chunk.default(requireShared, module);
  return { exports: module.exports, sheet: await new CSSStyleSheet().replace(chunk.css) };
}

export async function loadChunk<Module>(studio: Studio, reference: Promise<Module>): Promise<Module> {
  const { chunk: name } = (await reference) as { chunk: string };
  const loading = loaded.get(name) ?? fetchChunk(studio, name);
  loaded.set(name, loading);
  loading.catch(() => loaded.delete(name));
  const { exports, sheet } = await loading;
  if (!studio.root.adoptedStyleSheets.includes(sheet)) studio.root.adoptedStyleSheets.push(sheet);
  return exports as Module;
}
