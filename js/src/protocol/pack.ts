// How a page starts where no server can give it its files. The frame opens a blank page, which asks its parent for a
// parcel and then becomes the page. These three are also in design_studio_nb/preview/packing.py.
import type { Parcel, Start } from "./generated";

export const ORIGIN = "https://design.invalid/";
export const MARK = "design-studio-file:";
export const HOOK = "__designStudioLoader";

export type FromLoader = { id: number; path: string } | { go: string; suffix: string };
export type ToLoader = { id: number; parcel: Parcel };

/** Where a frame's files come from: the kernel, or the export that holds them. */
export interface Source {
  page(path: string): Promise<Start>;
  file(path: string): Promise<Parcel>;
}

// A data: page, unlike srcdoc, learns nothing of its parent's address. The last tag, which nothing can
// close, swallows a query.
const blank = (meanwhile: string) => `<!doctype html><script>{const c=new MessageChannel;c.port1.onmessage=e=>{
(0,eval)(e.data.loader);${HOOK}.start(e.data,c.port1)};parent.postMessage("${HOOK}","*",[c.port2]);${meanwhile}}</script>
<plaintext hidden>`;

/** `meanwhile` is code that the page runs while it waits for its parcel. */
export const blankAddress = (suffix: string, meanwhile = "") =>
  `data:text/html;charset=utf-8,${encodeURIComponent(blank(meanwhile))}${suffix}`;

/** Answer a blank page on its port. What it sends may be forged, and can name only the design's own files. */
export function serve(
  port: MessagePort,
  start: Start,
  source: Source,
  go: (path: string, suffix: string) => void,
): void {
  port.onmessage = async ({ data }: MessageEvent<FromLoader>) => {
    if ("go" in data) return go(String(data.go), /^[?#]/.test(data.suffix) ? String(data.suffix) : "");
    const parcel = await source
      .file(String(data.path))
      .catch((error): Parcel => ({ html: null, files: {}, imports: {}, notes: [`${data.path}: ${error.message}`] }));
    port.postMessage({ id: data.id, parcel } satisfies ToLoader);
  };
  port.postMessage(start);
}

/** What the loader offers the runtime in the same frame. */
export interface Loader {
  /** The files that the page has used, and whether only through a link element. */
  used: Map<string, string>;
  /** The answer to the page API's first request, if that came with the page and still holds. */
  opening: { data?: unknown };
  go(address: string): void;
  /** A file has changed, so its next use must ask for it again. */
  forget(path: string): void;
  /** Resolve the page's addresses against another file from now on. */
  rebase(path: string): void;
  onProblem(listener: (kind: "missing" | "unsupported", subject: string) => void): void;
}
