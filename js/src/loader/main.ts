// Turns a blank frame into a page of a design, with no server. It runs before the runtime and the page's own scripts.
import type { Start } from "../protocol/generated";
import { HOOK, type Loader, MARK, ORIGIN } from "../protocol/pack";
import { emulateElements } from "../redirect/elements";
import { hideViolations, type Redirect } from "../redirect/redirect";
import {
  addressOf,
  blobAddress,
  forget,
  listen,
  localPath,
  NativeURL,
  onProblem,
  originals,
  report,
  scripts,
  state,
  take,
  unmark,
  used,
  withFiles,
} from "./files";
import { emulateLocation, go, navigator } from "./location";
import { importer, mapModules, meta } from "./modules";
import { emulateRequests } from "./requests";
import { refuseHints, seal } from "./seal";

const toBlobs: Redirect = {
  pathOf: localPath,
  withFiles,
  target: (address, path) => blobAddress(path) + (address.match(/#.*/) ?? ""),
  readBack: (address) =>
    originals.get(address) ?? (localPath(address) === null ? address : new NativeURL(address, state.base).href),
  loading({ localName }, address) {
    if (localName === "script") mapModules();
    if (localName === "iframe") report("unsupported", `${address} is in a frame, where its own files cannot load.`);
  },
  unsupported: (message) => report("unsupported", message),
};

function rebase(path: string): void {
  state.base = addressOf(path);
}

/** A data: page is not a secure context, which is where browsers offer this. */
function randomUUID(): string {
  const digit = () => (crypto.getRandomValues(new Uint8Array(1))[0] ?? 0) & 15;
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (place) =>
    (place === "x" ? digit() : (digit() & 3) | 8).toString(16),
  ) as never;
}

function start({ path, parcel, policy, runtime, data, sealed }: Start, port: MessagePort): void {
  // The policy and the import map belong to the window, so they outlast this document and add nothing to the page.
  if (policy) {
    const element = document.createElement("meta");
    document.head.append(Object.assign(element, { httpEquiv: "Content-Security-Policy", content: policy }));
  }
  if (sealed) seal();
  loader.opening.data = data;
  listen(port);
  rebase(path);
  take(parcel);
  mapModules(parcel.imports as Record<string, string>);
  for (const script of scripts()) used.set(script, "other");
  const html = unmark(parcel.html ?? "", "link").replace(`${MARK}runtime`, () => runtime);

  document.open(); // This removes every listener, so ours come after it.
  hideViolations((address) => `${address}/`.startsWith(ORIGIN));
  crypto.randomUUID ??= randomUUID as never;
  emulateLocation();
  emulateRequests();
  emulateElements(toBlobs);
  if (sealed) refuseHints();
  document.write(html);
  document.close();
}

const loader: Loader = { used, opening: {}, go, forget, rebase, onProblem };
Object.defineProperty(window, HOOK, { value: { ...loader, start, importer, meta, navigator } });
