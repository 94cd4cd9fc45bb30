// The script of an exported HTML file. It shows the design's pages in a frame, and keeps the page in the address.
import { fragmentOf, placeInAddress } from "../protocol/addresses";
import { type Answer, SEALED_POLICY } from "../protocol/data";
import { Downloads } from "../protocol/downloads";
import { CARRIED_PREFIX, type CarriedInputs, type FrameNotes, type FromFrame, type Stores } from "../protocol/frame";
import type { Parcel } from "../protocol/generated";
import { blankAddress, HOOK, type Source, serve } from "../protocol/pack";
import { Answers, type ExportedData } from "./answers";

interface Content {
  first: string;
  loader: string;
  runtime: string;
  files: Parcel["files"];
  pages: Record<string, Pick<Parcel, "html" | "imports">>;
  missing: string;
  data: ExportedData | null;
  /** Whether it holds real rows or results. */
  real: boolean;
}

const content: Content = JSON.parse(document.getElementById("design")?.textContent ?? "");
const nothing: Parcel = { html: null, files: {}, imports: {}, notes: [] };
const source: Source = {
  async page(wanted) {
    const path = [wanted, `${wanted}.html`, `${wanted}/index.html`.replace(/(^|\/)\/+/g, "$1")].find((it) =>
      Object.hasOwn(content.pages, it),
    );
    const parcel = { ...nothing, files: content.files, html: content.missing, ...content.pages[path ?? ""] };
    return {
      path: path ?? wanted,
      parcel,
      policy: "",
      loader: content.loader,
      runtime: content.runtime,
      data: null,
      sealed: real,
    };
  },
  file: async () => nothing,
};
const { real } = content;
const answers = content.data && new Answers(content.data);
const ENGINE_DELAY_MS = 300;
if (real) {
  const policy = { httpEquiv: "Content-Security-Policy", content: SEALED_POLICY };
  document.head.append(Object.assign(document.createElement("meta"), policy));
}
let frame: HTMLIFrameElement | undefined;
let stores: Stores | undefined;
let inputs: CarriedInputs | undefined;
const downloads = new Downloads();

const place = () => placeInAddress() ?? { path: content.first, suffix: location.hash };

function show(): void {
  frame?.remove();
  downloads.forget();
  frame = document.createElement("iframe");
  frame.setAttribute("sandbox", "allow-scripts allow-forms allow-modals");
  const name = CARRIED_PREFIX + JSON.stringify({ stores, inputs });
  document.body.append(Object.assign(frame, { name, title: document.title, src: blankAddress(place().suffix) }));
  // The frame moves to a process of its own as it loads, and would lose a focus that it got before.
  frame.addEventListener("load", () => frame?.contentWindow?.focus());
}

function go(path: string, suffix: string): void {
  history.pushState(null, "", fragmentOf(path, suffix));
  show();
}

async function hear(data: FromFrame, port: MessagePort): Promise<void> {
  if (!("note" in data)) return;
  if (data.note === "together") for (const note of data.payload as FrameNotes["together"]) void hear(note, port);
  if (data.note === "stored") stores = data.payload as Stores;
  if (data.note === "back") history.back();
  if (data.note === "inputs") {
    // By then the page has had its first answers, which are stored.
    setTimeout(() => answers?.startEngine(), ENGINE_DELAY_MS);
  }
  if (data.note === "chosen") {
    const { values, suffix } = data.payload as FrameNotes["chosen"];
    inputs = { values };
    history.replaceState(null, "", fragmentOf(place().path, suffix));
  }
  if (data.note === "download-wanted") downloads.wanted(document.activeElement === frame);
  if (data.note === "download") downloads.save(data.payload as FrameNotes["download"]);
  if (data.note === "data-ask") {
    const { id, ask } = data.payload as FrameNotes["data-ask"];
    const args: Answer = await (answers?.answer(ask) ?? Promise.reject(new Error("This file holds no data."))).then(
      (result) => ({ id, result }),
      (error: Error) => ({ id, error: error.message }),
    );
    port.postMessage({ id: 0, name: "data-answer", args });
  }
  // An address can carry rows away, so the person sees it first.
  if (data.note === "outside-link" && /^(https?|mailto|tel):/.test(String(data.payload))) {
    if (real && !confirm(String(data.payload))) return;
    open(String(data.payload), "_blank", "noopener,noreferrer");
  }
}

addEventListener("message", async ({ source: sender, data, ports: [port] }) => {
  if (sender !== frame?.contentWindow || !port) return;
  if (data === HOOK) serve(port, await source.page(place().path), source, go);
  else port.onmessage = (event) => hear(event.data, port);
});
addEventListener("popstate", () => {
  inputs = undefined; // The address holds them.
  show();
});
show();
