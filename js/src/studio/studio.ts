import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { type ComponentChildren, type ComponentType, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { View } from "../protocol/generated";
import type { Kernel, OperationName, Operations, ViewTraits } from "../protocol/kernel";
import { loadChunk } from "./chunks";
import { FrameLink } from "./preview/link";
import { byOrder, type Command, features, type Panel } from "./registry";

interface Toast {
  text: string;
  error?: boolean;
  action?: { label: string; run(): unknown };
}

/** What arranges the panels in place of the two sides. */
export interface Dock {
  shows(panel: Panel): boolean;
  show(id: string): void;
  close(panels: Panel[]): void;
}

const STRIP_PX = 1200;
const NARROW_PX = 860;
/** Below this, an open left panel takes the right one's place. */
const BOTH_SIDES_PX = 1280;
/** The same for a wide left panel or one beside a stage, unless the person has asked for the right one. Workbench
 * panels keep the chat, which they are about. */
const WIDE_AND_BOTH_PX = 1600;
const TOAST_MS = 7000;
const MAX_TOASTS = 3;

/** One view of a widget: what the kernel says is shown, and this view's own layout. */
export class Studio {
  readonly frame = new FrameLink();
  readonly width = signal(0);
  readonly narrow = computed(() => this.width.value < NARROW_PX);
  readonly maximised = signal(false);
  /** Null follows the room: 1:1 where the device fits. */
  readonly zoom = signal<"fit" | "actual" | null>(null);
  readonly scale = signal(1);
  readonly actualSize = signal(true);
  readonly selecting = signal(false);
  /** The open panel of each side. Undefined on the right means its first, where there is room. */
  readonly open = { left: signal<string | null>(null), right: signal<string | null | undefined>() };
  readonly dock = signal<Dock | null>(null);
  /** Shown in place of the canvas, which stays alive behind it. */
  readonly stage = signal<ComponentType | null>(null);
  readonly dialog = signal<ComponentChildren>(null);
  readonly toasts = signal<Toast[]>([]);
  readonly view: ReadonlySignal<View | undefined>;
  /** Whether the design that is shown can be changed now. */
  readonly editable = computed(() => {
    const view = this.view.value;
    return Boolean(view?.design && !view.design.frozen && !view.revision && this.may("write"));
  });

  /** The project that Files and Changes are about, while it is not the design. */
  readonly project = computed(() => {
    const project = this.kernel.latest("project").value;
    return project?.shown ? project.target : null;
  });
  readonly filesEditable = computed(() => Boolean(this.project.value) || this.editable.value);

  constructor(
    readonly kernel: Kernel,
    readonly root: ShadowRoot,
  ) {
    this.view = kernel.view;
  }

  may(operation: OperationName | undefined): boolean {
    return !operation || Boolean(this.view.value?.allowed.includes(operation));
  }

  /** Call an operation. If it fails, show why and return undefined. */
  async act<K extends OperationName>(op: K, args: Operations[K]["args"]): Promise<Operations[K]["result"] | undefined> {
    try {
      return await this.kernel.call(op, args);
    } catch (error) {
      this.fail(error);
      return undefined;
    }
  }

  /** Set a view trait. To wait for the kernel's answer, call its operation instead. */
  set<K extends keyof ViewTraits>(name: K, value: ViewTraits[K]): void {
    try {
      this.kernel.set(name, value);
    } catch (error) {
      this.fail(error);
    }
  }

  /** Show a page, also if it is the open one and a link has led the preview away from it. */
  showPage(id: string): void {
    if (id !== this.view.value?.page?.id) this.set("page", id);
    else if (this.frame.onNotice) this.frame.reload();
  }

  fail(error: unknown): void {
    this.toast({ text: error instanceof Error ? error.message : String(error), error: true });
  }

  /** An error stays until it is dismissed. */
  toast(toast: Toast): void {
    this.toasts.value = [...this.toasts.value.filter(({ text }) => text !== toast.text), toast].slice(-MAX_TOASTS);
    if (!toast.error) setTimeout(() => this.dismiss(toast), TOAST_MS);
  }

  dismiss(toast: Toast): void {
    this.toasts.value = this.toasts.value.filter((other) => other !== toast);
  }

  panels(side: Panel["side"]): Panel[] {
    const usable = (panel: Panel) => this.may(panel.needs) && (panel.standalone || this.view.value?.design);
    return features
      .flatMap(({ panels = [] }) => (Array.isArray(panels) ? panels : panels(this)))
      .filter((panel) => panel.side === side && usable(panel))
      .sort(byOrder);
  }

  openPanel(side: Panel["side"]): Panel | undefined {
    const [id, panels] = [this.open[side].value, this.panels(side)];
    if (this.dock.value) return panels.find(this.dock.value.shows);
    if (side === "right" && this.width.value < BOTH_SIDES_PX && this.openPanel("left")) return undefined;
    const left = id === undefined && this.width.value < WIDE_AND_BOTH_PX && this.openPanel("left");
    if (left && !left.more && (left.wide || this.stage.value)) return undefined;
    if (id === undefined)
      return this.narrow.value || !this.may("write") || !this.view.value?.design ? undefined : panels[0];
    return panels.find((panel) => panel.id === id);
  }

  shows(panel: Panel): boolean {
    return this.dock.value?.shows(panel) ?? panel === this.openPanel(panel.side);
  }

  /** Close one panel, or all of a side. */
  close(side: Panel["side"], panel?: Panel): void {
    this.dock.value?.close(panel ? [panel] : this.panels(side));
    this.open[side].value = null;
  }

  isStrip(panel: Panel): boolean {
    return Boolean(panel.strip) && !this.narrow.value && this.width.value < STRIP_PX;
  }

  show(id: string): void {
    this.dock.value?.show(id);
    const side = this.panels("left").some((panel) => panel.id === id) ? "left" : "right";
    this.open[side].value = id;
    if (side === "right" && this.width.value < BOTH_SIDES_PX) this.open.left.value = null;
  }

  /** Put a view in the canvas's place. In a narrow cell the panels would cover it, so they close. */
  present(stage: ComponentType | null): void {
    this.stage.value = stage;
    if (this.narrow.value) this.open.left.value = this.open.right.value = null;
  }

  /** Take the keyboard back from a field that goes, so that shortcuts work. */
  focus(): void {
    this.root.querySelector<HTMLElement>(".studio")?.focus({ preventScroll: true });
  }

  commands(): Command[] {
    return features.flatMap((feature) => feature.commands?.(this) ?? []).filter(({ needs }) => this.may(needs));
  }

  /** Fetch a chunk: `await studio.load(import("./editor.lazy"))`. */
  load<Module>(reference: Promise<Module>): Promise<Module> {
    return loadChunk(this, reference);
  }
}

export const StudioContext = createContext<Studio>(undefined as never);
export const useStudio = () => useContext(StudioContext);

/** State that a feature keeps for each view, made when it is first asked for. */
export function perStudio<State>(make: (studio: Studio) => State): (studio: Studio) => State {
  const states = new WeakMap<Studio, State>();
  return (studio) => states.get(studio) ?? (states.set(studio, make(studio)).get(studio) as State);
}
