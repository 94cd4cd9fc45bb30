// The files that this frame has been given, as blobs, and the way to ask for more.
import { encodePath, pathUnder } from "../protocol/addresses";
import type { PackedFile, Parcel } from "../protocol/generated";
import { type FromLoader, type Loader, MARK, ORIGIN, type ToLoader } from "../protocol/pack";

type Listener = Parameters<Loader["onProblem"]>[0];

export const NativeURL = URL;
export const used = new Map<string, string>();
/** The address that each blob stands for. */
export const originals = new Map<string, string>();
export const state = { base: ORIGIN, port: undefined as unknown as MessagePort };

const MARKS = new RegExp(`${MARK}([\\w./%~-]*);`, "g");
const files = new Map<string, PackedFile | null>();
const blobs = new Map<string, string>();
const asked = new Map<string, Promise<void>>();
const waiting = new Map<number, () => void>();
const early: Parameters<Listener>[] = [];
let requests = 0;
let listener: Listener = (...problem) => void early.push(problem);

export const report: Listener = (kind, subject) => listener(kind, subject);
export const addressOf = (path: string) => ORIGIN + encodePath(path);
export const send = (message: FromLoader) => state.port.postMessage(message);
export const has = (path: string) => files.has(path);

export function onProblem(next: Listener): void {
  listener = next;
  for (const problem of early.splice(0)) next(...problem);
}

/** The design path that an address names. Null for one outside, and for a place in this page. */
export function localPath(address: unknown, base = state.base): string | null {
  const text = String(address).trim();
  if (!text || text.startsWith("#") || !NativeURL.canParse(text, base)) return null;
  return pathUnder(ORIGIN, new NativeURL(text, base).href);
}

export function take(parcel: Parcel): void {
  for (const [path, file] of Object.entries(parcel.files)) if (!has(path)) files.set(path, file ?? null);
  for (const note of parcel.notes) report("unsupported", note);
}

export function forget(path: string): void {
  for (const known of [files, blobs, asked]) known.delete(path);
}

export function listen(port: MessagePort): void {
  state.port = port;
  port.onmessage = ({ data }: MessageEvent<ToLoader>) => {
    take(data.parcel);
    waiting.get(data.id)?.();
    waiting.delete(data.id);
  };
}

/** Settles once it is known what the file holds, or that there is none. */
export async function obtain(path: string): Promise<void> {
  used.set(path, "other");
  if (has(path)) return;
  if (!asked.has(path)) {
    const id = requests++;
    asked.set(path, new Promise((resolve) => waiting.set(id, resolve)));
    send({ id, path });
  }
  await asked.get(path);
  if (!has(path)) files.set(path, null);
}

function bytes(data: string): Uint8Array<ArrayBuffer> {
  const { fromBase64 } = Uint8Array as { fromBase64?(data: string): Uint8Array<ArrayBuffer> };
  return fromBase64?.(data) ?? Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
}

/** A file byte for byte, as a request gets it. */
export function original(path: string): Blob | null {
  const file = files.get(path);
  if (!file) report("missing", path);
  return file ? new Blob([bytes(file.data)], { type: file.type }) : null;
}

/** Replace marks by addresses. A file that has not arrived keeps its own, and is loaded when an element shows it. */
export function unmark(text: string, use: string): string {
  return text.replace(MARKS, (_, written: string) => {
    const path = decodeURIComponent(written);
    if (used.get(path) !== "other") used.set(path, use);
    return has(path) ? blobAddress(path) : addressOf(path);
  });
}

/** The address from which a tag loads a file that has arrived. That of a missing file fails to load. */
export function blobAddress(path: string): string {
  const known = blobs.get(path);
  if (known) return known;
  blobs.set(path, "data:text/css,"); // What a sheet gets that imports itself.
  const file = files.get(path);
  const text = file?.type === "text/css" && file.text ? unmark(file.text, "other") : file?.text;
  // Naming the script makes errors and the debugger show its file.
  const name = file?.type === "text/javascript" ? `\n//# sourceURL=${addressOf(path)}` : "";
  const type = file?.type.startsWith("text/") ? `${file.type};charset=utf-8` : file?.type;
  const address = NativeURL.createObjectURL(new Blob([text ?? original(path) ?? "", name], { type }));
  if (!file) NativeURL.revokeObjectURL(address);
  blobs.set(path, address);
  originals.set(address, addressOf(path));
  return address;
}

/** Do something with files: at once if they are all here, else when they are. */
export function withFiles(paths: string[], action: () => void): Promise<void> | undefined {
  const [here, arriving] = [paths.every(has), Promise.all(paths.map(obtain))];
  if (!here) return arriving.then(action);
  action();
  return undefined;
}

export const scripts = () => [...files].filter(([, file]) => file?.type === "text/javascript").map(([path]) => path);
