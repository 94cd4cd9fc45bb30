import { pathUnder } from "../../protocol/addresses";
import { SEALED_POLICY, sealed } from "../../protocol/data";
import { Downloads } from "../../protocol/downloads";
import type { CarriedInputs, Scrolls, Stores } from "../../protocol/frame";
import type { Opening } from "../../protocol/generated";
import type { Kernel } from "../../protocol/kernel";
import { blankAddress, type Source, serve } from "../../protocol/pack";
import { chooseHttp, fileAddress, hasEnded } from "./addresses";
import type { FrameLink } from "./link";
import { Wrapper } from "./wrapper";

declare module "../../protocol/frame" {
  interface FrameNotes {
    /** The server no longer knows this grant. */
    ended: string;
  }
}

/** A blank frame that was started before its grant was known, and what the kernel has for it. */
interface Prefetch {
  port: Promise<MessagePort>;
  opening: Promise<Opening | null>;
}

/** Where a link leads. It becomes the preview's own place only once a page answers from there. */
interface Destination {
  path: string;
  suffix: string;
}

/** A page that a link leads to starts at its top. */
type Load = (address: string, linked?: boolean) => void;

const MAX_KEPT_CHARACTERS = 500_000;
const LAST_NOTES_MS = 150;

/**
 * A sandboxed page of a design, through whichever loader works. A reload keeps its scrolling, inputs and storage.
 * From the notice for a missing file, or for one that is not a page, it returns to the page before.
 */
export class Preview {
  private suffix = "";
  private scrolls: Scrolls = {};
  private stores?: Stores;
  private inputs?: CarriedInputs;
  /** The inputs that the kernel keeps for a reload of the browser. */
  private keptInputs?: CarriedInputs;
  private readonly downloads = new Downloads();
  private wrapper?: Wrapper;
  private opened = 0;
  /** Whether data has changed since the page was packed. */
  private rebound = false;
  private grant = "";
  private prefetched?: Prefetch;
  /** The page that the Studio last asked for. */
  private asked: string;
  private readonly stops: (() => void)[];

  /** `storageKey` gives the name under which the mockup's storage outlasts this frame, if it should. */
  constructor(
    private readonly holder: HTMLElement,
    private readonly kernel: Kernel,
    private readonly link: FrameLink,
    private path: string,
    storageKey: () => string | undefined,
    private readonly fail: (error: unknown) => void,
  ) {
    this.asked = path;
    const key = storageKey();
    this.stores = JSON.parse((key && sessionStorage.getItem(key)) ?? "null") ?? undefined;
    this.stops = [
      link.on("hello", (page) => {
        if (!page.notice) this.moveTo(page.file);
        this.downloads.forget();
        if (this.rebound) void link.call("rebound", null);
      }),
      link.on("chosen", ({ values }) => (this.inputs = { values })),
      link.on("download-wanted", () => this.downloads.wanted(Boolean(this.wrapper?.focused))),
      link.on("download", (file) => this.downloads.save(file)),
      link.on("scrolled", (scrolls) => link.onNotice || (this.scrolls = scrolls)),
      link.on("located", (suffix) => link.onNotice || (this.suffix = /^[?#]/.test(suffix) ? suffix : "")),
      link.on("back", () => link.onNotice && link.reload()),
      link.on("stored", (stores) => {
        this.stores = stores;
        const [name, saved] = [storageKey(), JSON.stringify(stores)];
        if (name && !sealed(this.grant) && saved.length < MAX_KEPT_CHARACTERS) sessionStorage.setItem(name, saved);
      }),
      link.on("together", (notes) =>
        kernel.together(() => {
          for (const { note, payload } of notes) if (note === "data-ask" || note === "inputs") link.emit(note, payload);
        }),
      ),
      link.on("data-ask", async ({ id, ask }) => {
        const page = link.page.value;
        const asking =
          ask.kind === "queries"
            ? kernel.call("page_queries", { grant: this.grant, queries: ask.queries, cancel: ask.cancel })
            : kernel.call("page_data", { grant: this.grant, ask });
        const answer = await asking.then(
          (result) => ({ id, result }),
          (error: Error) => ({ id, error: error.message }),
        );
        // The frame may hold another page by now, which is not sealed.
        if (page === link.page.value) void link.call("data-answer", answer);
      }),
      link.on("inputs", ({ values, changed }) => {
        if (!sealed(this.grant)) return;
        // These fail only when the kernel has gone, which the Studio says, or when a page has forged the note.
        kernel.call("note_inputs", { values, changed }).catch(() => {});
        if (this.inputs && this.inputs !== this.keptInputs) {
          this.keptInputs = this.inputs;
          kernel.call("keep_inputs", { grant: this.grant, values: this.inputs.values }).catch(() => {});
        }
      }),
      kernel.on("rebound", () => {
        this.rebound = true;
        void link.call("rebound", null);
      }),
    ];
  }

  /** Say hello, and start on a page with real rows before knowing that there is one. Each further call costs 40 ms. */
  startAhead(): void {
    const opening = this.kernel.call("load_ahead", {}).catch(() => null); // It is asked for again, which reports why.
    const wrapper = new Wrapper(this.holder, SEALED_POLICY, this.link);
    this.wrapper = wrapper;
    this.prefetched = {
      port: new Promise((resolve) => (wrapper.onBlank = resolve)),
      opening,
    };
    this.link.reload = () => (this.prefetched = undefined);
    // A new process takes 13 ms over its first formatted number.
    void wrapper.load(blankAddress("", "setTimeout(()=>new Intl.NumberFormat)"), {});
  }

  async open(grant: string): Promise<void> {
    const turn = ++this.opened;
    const prefetched = sealed(grant) ? this.prefetched : undefined;
    this.prefetched = undefined;
    this.link.reload = () => {};
    if (!prefetched) this.wrapper?.remove();
    // Nothing that a page with real rows has said may reach one that can use the network.
    if (sealed(this.grant) && !sealed(grant)) {
      [this.path, this.suffix, this.scrolls, this.stores] = [this.asked, "", {}, undefined];
    }
    // Choices among real rows are private, and those among stand-ins mean nothing for real rows.
    if (this.grant && sealed(this.grant) !== sealed(grant)) this.inputs = undefined;
    this.grant = grant;
    const http = await chooseHttp(grant);
    if (turn !== this.opened) return;
    const policy = sealed(grant) ? SEALED_POLICY : `frame-src ${http ? fileAddress(grant) : "data: blob:"}`;
    const wrapper = (prefetched && this.wrapper) ?? new Wrapper(this.holder, policy, this.link);
    const load: Load = (address, linked) =>
      void wrapper.load(address, { stores: this.stores, scrolls: linked ? {} : this.scrolls, inputs: this.inputs });
    this.wrapper = wrapper;
    this.link.reload = http ? this.overHttp(grant, wrapper, load) : this.throughComm(grant, wrapper, load, prefetched);
    this.link.reload();
  }

  show(path: string): void {
    this.asked = path;
    if ((this.moveTo(path) || this.link.onNotice) && !this.prefetched) this.link.reload();
  }

  /** Show the view that an address names, with no other inputs than its own. */
  visit(path: string, suffix: string): void {
    [this.path, this.suffix, this.scrolls, this.inputs] = [path, suffix, {}, { values: {}, reset: true }];
    this.link.reload();
  }

  remove(): void {
    this.opened++;
    this.wrapper?.remove();
    for (const stop of this.stops) stop();
  }

  private moveTo(path: string): boolean {
    if (path === this.path) return false;
    [this.path, this.suffix, this.scrolls] = [path, "", {}];
    return true;
  }

  /** Hear what the page stored just before it left. One that the browser has already replaced cannot answer. */
  private async leave(go: () => void): Promise<void> {
    const [page, turn] = [this.link.page.peek(), this.opened];
    await Promise.race([this.link.call("flushStores", null), new Promise((done) => setTimeout(done, LAST_NOTES_MS))]);
    if (page === this.link.page.peek() && turn === this.opened) go();
  }

  private overHttp(grant: string, wrapper: Wrapper, load: Load): () => void {
    wrapper.onSilent = async () => (await hasEnded(grant)) && this.link.emit("ended", grant);
    // A script that sets `location` to a /rooted address cannot be corrected beforehand, only followed.
    wrapper.onStopped = (address) => {
      const path = pathUnder(new URL("/", fileAddress(grant)).href, address);
      if (path === null) return false;
      const { search, hash } = new URL(address);
      void this.leave(() => load(fileAddress(grant, path) + search + hash, true));
      return true;
    };
    return () => load(fileAddress(grant, this.path) + this.suffix);
  }

  private throughComm(grant: string, wrapper: Wrapper, load: Load, prefetched?: Prefetch): () => void {
    const source: Source = {
      page: (path) => this.kernel.call("load_page", { grant, path }),
      file: (path) => this.kernel.call("load_file", { grant, path }),
    };
    const ask = (path: string) => {
      this.rebound = false;
      return source.page(path).catch((error) => void (wrapper === this.wrapper && this.fail(error)));
    };
    let early: ReturnType<typeof ask> | undefined;
    const reload = (linked?: Destination) => {
      const { path, suffix } = linked ?? { path: this.path, suffix: this.suffix };
      // The kernel packs the page while the browser starts its frame.
      early = Promise.resolve(prefetched?.opening).then((opening) =>
        opening?.grant === grant && opening.start.path === path ? opening.start : ask(path),
      );
      if (prefetched) void prefetched.port.then((port) => wrapper.onBlank?.(port));
      else load(blankAddress(suffix), Boolean(linked));
      prefetched = undefined;
    };
    wrapper.onBlank = async (port) => {
      const asked = early ?? ask(this.path);
      early = undefined;
      const start = await asked;
      if (!start) return;
      serve(port, start, source, (path, suffix) => void this.leave(() => reload({ path, suffix })));
    };
    return () => reload();
  }
}
