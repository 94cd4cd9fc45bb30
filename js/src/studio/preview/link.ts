import { signal } from "@preact/signals";
import type { CallArgs, CallResult, FrameCalls, FrameNotes, FromFrame, PageSettings } from "../../protocol/frame";
import { Listeners } from "../../protocol/listeners";

/** The conversation with whichever page a preview holds at the moment. */
export class FrameLink {
  /** The page that last said hello. It is a new object for each load. */
  readonly page = signal<PageSettings | null>(null);
  /** Whether that page has been parsed. */
  readonly ready = signal(false);
  /** Counts loads and live edits, for whatever must look at the page again. */
  readonly version = signal(0);
  /** Set by the component that shows the frame. */
  reload: () => void = () => {};
  private readonly notes = new Listeners<FrameNotes>();
  private readonly pending = new Map<number, (result: unknown) => void>();
  private port?: MessagePort;
  private count = 0;

  /** Whether a link has led to a missing file, or to one that is not a page. */
  get onNotice(): boolean {
    return this.page.peek()?.notice === true;
  }

  connect(page: PageSettings, port: MessagePort): void {
    this.disconnect();
    this.port = port;
    this.page.value = page;
    this.emit("hello", page);
    port.onmessage = ({ data }: MessageEvent<FromFrame>) => {
      if (!("note" in data)) {
        this.pending.get(data.id)?.(data.result);
        this.pending.delete(data.id);
        return;
      }
      if (data.note === "ready") {
        this.ready.value = true;
        this.version.value++;
      }
      if (data.note !== "hello") this.emit(data.note, data.payload as never);
    };
  }

  disconnect(): void {
    this.port?.close();
    this.port = undefined;
    this.ready.value = false;
    for (const resolve of this.pending.values()) resolve(undefined);
    this.pending.clear();
  }

  /** The result is undefined if the page went away before it answered. */
  call<K extends keyof FrameCalls>(name: K, args: CallArgs<K>): Promise<CallResult<K> | undefined> {
    return new Promise((resolve) => {
      if (!this.port) return resolve(undefined);
      this.pending.set(++this.count, resolve as (result: unknown) => void);
      this.port.postMessage({ id: this.count, name, args });
    });
  }

  on<K extends keyof FrameNotes>(name: K, listener: (payload: FrameNotes[K]) => void): () => void {
    return this.notes.on(name, listener);
  }

  emit<K extends keyof FrameNotes>(name: K, payload: FrameNotes[K]): void {
    this.notes.emit(name, payload);
  }
}
