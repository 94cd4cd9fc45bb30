import { signal } from "@preact/signals";
import { createDockview, type DockviewApi, type DockviewGroupPanel, type IDockviewPanel } from "dockview";
import type { Panel } from "../../registry";
import { fill, type Studio } from "../../shared";
import type { Dock } from "../../studio";
import { text } from "./text";

export const MOVES = ["float", "left", "right", "below", "split"] as const;
export type Move = (typeof MOVES)[number];

const CANVAS = "canvas";
const STORED = "design-studio:layout";
const SIZES = { left: 280, wide: 440, right: 340, below: 300, least: 240, leastHeight: 120 };

/**
 * The panels' places, kept by dockview. The canvas is not among its children, because moving a frame reloads it: an
 * empty panel holds its place, and the canvas is laid over that.
 */
export class Layout implements Dock {
  /** Where each panel's view goes, and each group's buttons. */
  readonly bodies = signal(new Map<string, HTMLElement>());
  readonly headers = signal(new Map<DockviewGroupPanel, HTMLElement>());
  /** The ids of the panels that are in front in their groups. */
  readonly visible = signal<string[]>([]);
  readonly api: DockviewApi;
  private readonly raised = new MutationObserver(() => this.stackFloating());
  private closed = false;
  /** Without a design the right side has no panels, which is not the person's choice and so is not remembered. */
  private hasDesign: boolean;

  constructor(
    private readonly studio: Studio,
    holder: HTMLElement,
    private readonly moved: () => void,
  ) {
    this.hasDesign = Boolean(studio.view.value?.design);
    this.api = createDockview(holder, {
      theme: { name: "studio", className: "dockview-theme-light", dndOverlayMounting: "absolute" },
      defaultRenderer: "always",
      floatingGroupBounds: "boundedWithinViewport",
      floatingGroupDragHandle: "tabbar",
      dropSizing: "split",
      disableTabsOverflowList: true,
      messages: {
        panelOpened: (name) => fill(text.opened, { name }),
        panelClosed: (name) => fill(text.closed, { name }),
        groupFloated: (name) => fill(text.floated, { name }),
        groupDocked: (name) => fill(text.docked, { name }),
        closeTab: (name) => fill(text.close, { name }),
      },
      createComponent: ({ id }) => this.part(this.bodies, id, "dock-body"),
      createRightHeaderActionComponent: (group) => {
        group.element.role = "group"; // Each panel is a region already.
        return this.part(this.headers, group, "row dock-actions");
      },
    });
    this.raised.observe(holder, { subtree: true, attributeFilter: ["aria-level"] });
    this.api.layout(holder.offsetWidth, holder.offsetHeight);
    const open = [studio.openPanel("left"), studio.openPanel("right")];
    // A remembered layout keeps its right side as it was left.
    const wanted = this.restore() ? open.slice(0, 1) : open;
    for (const panel of wanted) if (panel) this.show(panel.id);
    this.api.onDidLayoutChange(() => this.record());
    this.api.onDidActivePanelChange(() => {
      const panel = this.find(this.api.activePanel?.id);
      if (panel && !this.closed) studio.open[panel.side].value = panel.id;
    });
    this.record();
  }

  get canvas(): HTMLElement | undefined {
    return this.api.getPanel(CANVAS)?.group.element;
  }

  get available(): Panel[] {
    return [...this.studio.panels("left"), ...this.studio.panels("right")];
  }

  find(id: string | undefined): Panel | undefined {
    return this.available.find((panel) => panel.id === id);
  }

  readonly shows = (panel: Panel): boolean => this.visible.value.includes(panel.id);

  show(id: string): void {
    const panel = this.find(id);
    if (!panel) return;
    if (!this.api.getPanel(id)) {
      const present = this.neighbours(panel);
      const group = present ?? this.addGroup(panel, panel.below ? "below" : panel.side);
      // The right side's panels have no button on the rail, so they come together.
      for (const one of panel.side === "right" && !present ? this.studio.panels("right") : [panel])
        this.add(one, group);
      if (panel.wide && group.api.width < SIZES.wide) this.setWidth(group, SIZES.wide);
    }
    this.api.getPanel(id)?.api.setActive();
  }

  close(panels: Panel[]): void {
    this.keepingWidths(() => {
      for (const { id } of panels) this.api.getPanel(id)?.api.close();
    });
  }

  move(docked: IDockviewPanel, to: Move): void {
    const panel = this.find(docked.id) as Panel;
    if (to === "float") {
      const box = { x: this.api.width / 3, y: 60, width: panel.below ? 640 : 400, height: 440 };
      this.keepingWidths(() => this.api.addFloatingGroup(docked, box));
    } else if (to === "split") {
      docked.api.moveTo({ group: docked.group, position: "bottom" });
    } else {
      const group = this.addGroup(panel, to);
      this.keepingWidths(() => docked.api.moveTo({ group }));
    }
  }

  canMove(docked: IDockviewPanel, to: Move): boolean {
    if (docked.api.location.type !== "grid") return to !== "float" && to !== "split";
    return to !== "split" || docked.group.size > 1;
  }

  reset(): void {
    this.clear();
    const [first] = this.studio.panels("right");
    if (first) this.show(first.id);
  }

  /** Close what this viewer cannot have, such as the panel of an extension that is gone, and keep the titles right. */
  tidy(): void {
    for (const docked of this.api.panels) {
      const panel = this.find(docked.id);
      if (panel) docked.api.setTitle(panel.title());
      else if (docked.id === CANVAS) docked.api.setTitle(text.canvas);
      else docked.api.close();
    }
    const had = this.hasDesign;
    this.hasDesign = Boolean(this.studio.view.value?.design);
    const [first] = this.studio.panels("right");
    if (first && this.hasDesign && !had && this.studio.may("write")) this.show(first.id);
  }

  dispose(): void {
    this.record();
    for (const side of this.hasDesign ? (["left", "right"] as const) : (["left"] as const))
      this.studio.open[side].value = this.studio.openPanel(side)?.id ?? null;
    this.closed = true;
    this.raised.disconnect();
    this.api.dispose();
  }

  private part<Key>(places: { value: Map<Key, HTMLElement> }, key: Key, className: string) {
    const element = Object.assign(document.createElement("div"), { className });
    places.value = new Map(places.value).set(key, element);
    const dispose = () => (places.value = new Map([...places.value].filter(([, other]) => other !== element)));
    return { element, init() {}, dispose };
  }

  /** The docked group that holds panels of the same kind. */
  private neighbours(panel: Panel): DockviewGroupPanel | undefined {
    const alike = (other?: Panel) => other?.side === panel.side && other.below === panel.below;
    return this.api.panels.find(({ id, api }) => api.location.type === "grid" && alike(this.find(id)))?.group;
  }

  private add({ id, title }: Panel, referenceGroup: DockviewGroupPanel): void {
    if (this.api.getPanel(id)) return;
    const least = { minimumWidth: SIZES.least, minimumHeight: SIZES.leastHeight };
    this.api.addPanel({ id, component: "panel", title: title(), position: { referenceGroup }, ...least });
  }

  private addGroup(panel: Panel, direction: "left" | "right" | "below"): DockviewGroupPanel {
    if (direction === "below")
      return this.api.addGroup({ referencePanel: CANVAS, direction, initialHeight: SIZES.below });
    const group = this.keepingWidths(() => this.api.addGroup({ direction }));
    this.setWidth(group, panel.wide || panel.below ? SIZES.wide : SIZES[direction]);
    return group;
  }

  private setWidth(group: DockviewGroupPanel, width: number): void {
    this.keepingWidths(() => group.api.setSize({ width }), group);
  }

  /** Room that is taken or freed is the canvas's, where dockview would share it out among all. */
  private keepingWidths<Result>(change: () => Result, changing?: DockviewGroupPanel): Result {
    const column = (element?: HTMLElement) => element?.getBoundingClientRect().left;
    const free = [column(this.canvas), column(changing?.element)];
    const beside = this.api.groups.filter(
      ({ api, element }) => api.location.type === "grid" && !free.includes(column(element)),
    );
    for (const { api } of beside) api.setConstraints({ minimumWidth: api.width, maximumWidth: api.width });
    const result = change();
    for (const group of beside.filter((one) => this.api.groups.includes(one))) {
      group.api.setConstraints({ minimumWidth: SIZES.least, maximumWidth: Number.MAX_SAFE_INTEGER });
    }
    return result;
  }

  private clear(): void {
    this.api.clear();
    const least = { minimumWidth: 320, minimumHeight: 160 };
    const options = { id: CANVAS, component: "panel", title: text.canvas, renderer: "onlyWhenVisible" } as const;
    const { group } = this.api.addPanel({ ...options, ...least });
    group.header.hidden = true;
    group.locked = true;
  }

  /** Leaves only the canvas if no layout is stored, or a damaged one. */
  private restore(): boolean {
    try {
      this.api.fromJSON(JSON.parse(localStorage.getItem(STORED) ?? ""));
      this.tidy();
      if (this.canvas) return true;
    } catch {
      localStorage.removeItem(STORED);
    }
    this.clear();
    return false;
  }

  /** dockview keeps the order of its windows in `aria-level`, which a dialog may not have. `--layer` takes over. */
  private stackFloating(): void {
    for (const { id, group } of this.api.panels) {
      const floating = group.element.closest<HTMLElement>(".dv-resize-container");
      if (!floating) continue;
      floating.removeAttribute("aria-level");
      this.bodies.peek().get(id)?.parentElement?.style.setProperty("--layer", floating.style.zIndex);
    }
  }

  private record(): void {
    if (this.closed) return;
    const visible = this.api.groups.flatMap(({ activePanel }) => activePanel?.id ?? []);
    if (String(visible) !== String(this.visible.peek())) this.visible.value = visible;
    this.moved();
    this.stackFloating();
    if (this.hasDesign) localStorage.setItem(STORED, JSON.stringify(this.api.toJSON()));
  }
}
