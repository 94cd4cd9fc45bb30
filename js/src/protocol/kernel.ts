import { computed, type Signal, signal } from "@preact/signals";
import type { Protocol } from "./generated";
import { Listeners } from "./listeners";

export type Operations = Protocol["operations"];
export type OperationName = keyof Operations;
export type Events = { [E in Protocol["event"] as E["kind"]]: E };

/** The part of anywidget's model that the transport uses. */
export interface Model {
  send(message: unknown): void;
  on(name: string, listener: (message: never) => void): void;
  get(name: string): unknown;
  set(name: string, value: unknown): void;
  save_changes(): void;
  widget_manager?: { kernel?: Connection | null };
}

/** The synced traits that a page may set. The kernel puts back a value that it refuses. */
export interface ViewTraits {
  page: string | null;
  viewport: string | [number, number];
  revision: string | null;
}

const TRAITS = ["slug", "page", "viewport", "revision"];

interface Emitter {
  connect(listener: () => void): void;
  disconnect(listener: () => void): void;
}

/** Jupyter's connection to the kernel, on the hosts that show it to a widget. */
export interface Connection {
  status: string;
  /** Shutting a kernel down, or changing it, disposes of the connection and leaves its status as it was. */
  isDisposed: boolean;
  connectionStatus: string;
  statusChanged: Emitter;
  connectionStatusChanged: Emitter;
}

const ENDED = ["restarting", "autorestarting", "terminating", "dead"];
const UNREACHED = { reconnecting: "The connection to the kernel dropped.", gone: "The kernel stopped or restarted." };

type Incoming =
  | { messages: Incoming[] }
  | { event: Protocol["event"] }
  | { id: string; started?: true; result?: unknown; error?: { type: string; message: string } };

/** A Python exception. `name` is its class, such as ConflictError. */
export class KernelError extends Error {
  constructor(name: string, message: string) {
    super(message);
    this.name = name;
  }
}

/** A restart can cut off any call, and the banner says so. It is no fault of the code that was waiting. */
function ignoreUnreached(event: PromiseRejectionEvent): void {
  const { reason } = event;
  if (reason instanceof KernelError && Object.values(UNREACHED).includes(reason.message)) event.preventDefault();
}

const QUEUED_AFTER_MS = 1200;

/** Requests matched to replies by id, and the events that the kernel sends unasked. All views of a widget share one. */
export class Kernel {
  /** True while requests go unanswered and the kernel says nothing, which is what a running cell does to them. */
  readonly queued = signal(false);
  /** "gone" is final: a new kernel knows nothing of this widget. */
  readonly connection = signal<"live" | "reconnecting" | "gone">("live");
  private readonly traits = signal<Partial<ViewTraits & { slug: string | null }>>({});
  /**
   * What is shown. The traits choose the page and the viewport at once, even while a cell runs. Another design or
   * revision needs a grant, so until the kernel's event brings that, the event's page stays.
   */
  readonly view = computed(() => {
    const [sent, traits] = [this.latest("view").value, this.traits.value];
    if (!sent) return undefined;
    const { slug = sent.design?.slug, revision = sent.revision, viewport } = traits;
    const current = slug === sent.design?.slug && revision === sent.revision;
    const page = (current && sent.pages.find(({ id }) => id === traits.page)) || sent.page;
    const named = Object.entries(sent.sizes).find(([name]) => name === viewport);
    if (page?.id === sent.page?.id && (!named || viewport === sent.viewport)) return sent;
    return { ...sent, page, ...(named && { viewport: named[0], size: named[1] }) };
  });
  private readonly host?: Connection | null;
  private readonly events = new Listeners<Events>();
  private readonly last = new Map<string, Signal<unknown>>();
  private readonly pending = new Map<
    string,
    { resolve(value: never): void; reject(error: Error): void; started?: true }
  >();
  // Replies reach every browser tab, so ids must differ between tabs.
  private readonly tab = Math.random().toString(36).slice(2);
  private gathered?: object[];
  private count = 0;
  private timer = 0;

  constructor(private readonly model: Model) {
    model.on("msg:custom", (message: Incoming) => this.receive(message));
    const readTraits = () => {
      this.traits.value = Object.fromEntries(TRAITS.map((name) => [name, model.get(name)]));
    };
    for (const name of TRAITS) model.on(`change:${name}`, readTraits);
    readTraits();
    addEventListener("unhandledrejection", ignoreUnreached);
    this.host = model.widget_manager?.kernel;
    this.host?.statusChanged.connect(this.follow);
    this.host?.connectionStatusChanged.connect(this.follow);
  }

  close(): void {
    this.host?.statusChanged.disconnect(this.follow);
    this.host?.connectionStatusChanged.disconnect(this.follow);
  }

  private readonly follow = (): void => {
    const [before, { status, connectionStatus, isDisposed }] = [this.connection.value, this.host as Connection];
    const ended = isDisposed || ENDED.includes(status);
    const now = ended ? "gone" : connectionStatus === "connected" ? "live" : "reconnecting";
    if (before === "gone" || now === before) return;
    this.connection.value = now;
    if (now === "live") {
      // Events may have been lost meanwhile, so everything is sent and loaded again.
      void this.call("renew_grant", {});
      void this.call("hello", {});
      return;
    }
    for (const { reject } of this.pending.values()) reject(new KernelError("UnavailableError", UNREACHED[now]));
    this.pending.clear();
    this.watchQueue();
  };

  /** Aborting `signal` rejects the call with an AbortError, and stops any capture or review that it waits for. */
  call<K extends OperationName>(
    op: K,
    args: Operations[K]["args"],
    signal?: AbortSignal,
  ): Promise<Operations[K]["result"]> {
    const state = this.connection.value;
    if (state !== "live") return Promise.reject(new KernelError("UnavailableError", UNREACHED[state]));
    const id = `${this.tab}-${this.count++}`;
    return new Promise((resolve, reject) => {
      this.pending.set(id, { resolve, reject });
      if (this.waiting === 1) this.watchQueue();
      if (this.gathered) this.gathered.push({ id, op, args });
      else this.model.send({ id, op, args });
      signal?.addEventListener("abort", () => {
        if (!this.pending.delete(id)) return;
        this.watchQueue();
        this.model.send({ id, cancel: true });
        reject(signal.reason);
      });
    });
  }

  /** Send the calls that `work` makes as one message. A second one makes the websocket hold replies back for 40 ms. */
  together(work: () => void): void {
    const calls: object[] = [];
    this.gathered = calls;
    try {
      work();
    } finally {
      this.gathered = undefined;
      if (calls.length) this.model.send(calls.length > 1 ? { calls } : calls[0]);
    }
  }

  /** The revision that an action is meant for. While a cell runs, the view has yet to show one that was just chosen. */
  get chosenRevision(): string | null | undefined {
    const { revision = this.view.value?.revision } = this.traits.value;
    return revision;
  }

  /** Set a trait, for the kernel and for the widgets that are linked to it. */
  set<K extends keyof ViewTraits>(name: K, value: ViewTraits[K]): void {
    const state = this.connection.value;
    if (state !== "live") throw new KernelError("UnavailableError", UNREACHED[state]);
    this.model.set(name, value);
    this.model.save_changes();
  }

  /** Tell the kernel whether a view is on the screen, until the returned function is called. */
  reportShowing(host: HTMLElement): () => void {
    const view = `${this.tab}-${this.count++}`;
    let [inSight, told] = [false, false];
    const tell = () => {
      const showing = inSight && !document.hidden;
      if (showing === told || this.connection.value !== "live") return;
      told = showing;
      this.model.send({ view, showing });
    };
    const observer = new IntersectionObserver((entries) => {
      inSight = Boolean(entries.at(-1)?.isIntersecting);
      tell();
    });
    observer.observe(host);
    document.addEventListener("visibilitychange", tell);
    const unsubscribe = this.connection.subscribe(tell);
    return () => {
      observer.disconnect();
      document.removeEventListener("visibilitychange", tell);
      unsubscribe();
      inSight = false;
      tell();
    };
  }

  on<K extends keyof Events>(kind: K, listener: (event: Events[K]) => void): () => void {
    return this.events.on(kind, listener);
  }

  /** The last event of a kind, as a signal. */
  latest<K extends keyof Events>(kind: K): Signal<Events[K] | undefined> {
    if (!this.last.has(kind)) this.last.set(kind, signal());
    return this.last.get(kind) as Signal<Events[K] | undefined>;
  }

  private receive(message: Incoming): void {
    if ("messages" in message) {
      for (const each of message.messages) this.receive(each);
      return;
    }
    if ("event" in message) {
      this.events.emit(message.event.kind, message.event);
      this.latest(message.event.kind).value = message.event;
      return;
    }
    const waiting = this.pending.get(message.id);
    if (waiting && message.started) waiting.started = true;
    else this.pending.delete(message.id);
    this.watchQueue();
    if (message.started) return;
    if (message.error) waiting?.reject(new KernelError(message.error.type, message.error.message));
    else waiting?.resolve(message.result as never);
  }

  /** How many requests the kernel has not begun. Slow work says that it has. */
  private get waiting(): number {
    return [...this.pending.values()].filter(({ started }) => !started).length;
  }

  private watchQueue(): void {
    clearTimeout(this.timer);
    this.queued.value = false;
    if (this.waiting) {
      this.timer = setTimeout(() => {
        this.queued.value = true;
      }, QUEUED_AFTER_MS);
    }
  }
}
