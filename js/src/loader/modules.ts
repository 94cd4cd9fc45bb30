// ES modules. Their imports were rewritten to the design's addresses, which an import map leads to blobs.
import { addressOf, blobAddress, localPath, NativeURL, obtain, scripts, used } from "./files";

const mapped = new Set<string>();
// The bundler must leave this import alone.
const nativeImport = new Function("address", "options", "return import(address, options)");

/** Map the scripts that have arrived since the last time. `more` maps other specifiers to files. */
export function mapModules(more: Record<string, string> = {}): void {
  const paths = scripts().filter((path) => !mapped.has(path));
  const entries = [...paths.map((path) => [addressOf(path), path] as const), ...Object.entries(more)];
  if (!entries.length) return;
  for (const [, path] of entries) mapped.add(path);
  const imports = Object.fromEntries(entries.map(([name, path]) => [name, blobAddress(path)]));
  const map = Object.assign(document.createElement("script"), { type: "importmap", text: JSON.stringify({ imports }) });
  document.documentElement.append(map);
  map.remove();
}

/** Stands for `import` in a call in this file. */
export const importer = (file: string) => async (specifier: unknown, options?: unknown) => {
  const bare = !/^(\.{0,2}\/|https:)/.test(String(specifier));
  const path = bare ? null : localPath(specifier, addressOf(decodeURIComponent(file)));
  if (path === null) return nativeImport(specifier, options);
  await obtain(path);
  mapModules();
  for (const script of scripts()) used.set(script, "other");
  return nativeImport(blobAddress(path), options);
};

/** Stands for `import.meta` in this file. */
export function meta(file: string) {
  const url = addressOf(decodeURIComponent(file));
  return { url, resolve: (specifier: string) => new NativeURL(specifier, url).href };
}
