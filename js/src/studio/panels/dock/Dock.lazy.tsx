import "dockview/dist/styles/dockview.css";
import "./dock.css";
import { useSignal } from "@preact/signals";
import type { DockviewGroupPanel } from "dockview";
import { Ellipsis, LayoutTemplate, PanelBottom, PanelLeft, PanelRight, PictureInPicture2, Rows2, X } from "lucide";
import { createPortal } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Panel } from "../../registry";
import { type Command, fill, Guarded, IconButton, Menu, MenuItem, register, Slot, useStudio } from "../../shared";
import { Layout, MOVES } from "./layout";
import { text } from "./text";

const ICONS = { float: PictureInPicture2, left: PanelLeft, right: PanelRight, below: PanelBottom, split: Rows2 };
const EDGES = ["left", "top", "width", "height"] as const;

function moves(layout: Layout, id: string): Command[] {
  const docked = layout.api.getPanel(id);
  if (!docked) return [];
  const possible = MOVES.filter((to) => layout.canMove(docked, to));
  return possible.map((to) => ({ title: text[to], icon: ICONS[to], run: () => layout.move(docked, to) }));
}

function Moves({ layout, id }: { layout: Layout; id: string }) {
  return moves(layout, id).map(({ title, icon, run }) => (
    // Later, because the move may remove this menu.
    <MenuItem key={title} icon={icon} onClick={() => setTimeout(run)}>
      {title}
    </MenuItem>
  ));
}

function Actions({ layout, group }: { layout: Layout; group: DockviewGroupPanel }) {
  const panel = layout.find(layout.visible.value.find((id) => id === group.activePanel?.id));
  if (!panel) return null;
  const name = panel.title();
  return (
    <>
      <Menu label={fill(text.move, { name })} icon={Ellipsis}>
        <Moves layout={layout} id={panel.id} />
      </Menu>
      <IconButton icon={X} label={fill(text.close, { name })} onClick={() => layout.close([panel])} />
    </>
  );
}

function Body({ panel }: { panel: Panel }) {
  return (
    <section class="docked" aria-label={panel.title()}>
      <div class="row dock-heading">{useStudio().openPanel("left") === panel && <Slot name="left-heading" />}</div>
      <Guarded view={panel.view} />
    </section>
  );
}

function Contents({ layout }: { layout: Layout }) {
  const panels = layout.available;
  useEffect(() => layout.tidy(), [panels.map((panel) => panel.title()).join()]);
  return (
    <>
      {[...layout.bodies.value].map(([id, element]) => {
        const panel = layout.find(id);
        return panel && layout.shows(panel) && <Placed key={id} element={element} view={<Body panel={panel} />} />;
      })}
      {[...layout.headers.value].map(([group, element]) => (
        <Placed key={group.id} element={element} view={<Actions layout={layout} group={group} />} />
      ))}
    </>
  );
}

const Placed = ({ element, view }: { element: HTMLElement; view: preact.VNode }) => createPortal(view, element);

export default function Dock() {
  const studio = useStudio();
  const holder = useRef<HTMLDivElement>(null);
  const layout = useSignal<Layout | undefined>();

  useLayoutEffect(() => {
    const element = holder.current as HTMLElement;
    const work = element.parentElement as HTMLElement;
    let watched: HTMLElement | undefined;
    function placeCanvas() {
      const place = layout.peek()?.canvas;
      if (!place) return;
      if (place !== watched) observer.observe(place);
      watched = place;
      const [box, origin] = [place.getBoundingClientRect(), work.getBoundingClientRect()];
      const edges = { ...box.toJSON(), left: box.left - origin.left, top: box.top - origin.top };
      for (const edge of EDGES) work.style.setProperty(`--canvas-${edge}`, `${edges[edge]}px`);
    }
    const observer = new ResizeObserver(placeCanvas);
    const made = new Layout(studio, element, placeCanvas);
    layout.value = made;
    studio.dock.value = made;
    placeCanvas();

    // A frame under the pointer would swallow the events of a drag.
    const ended = new AbortController();
    const dragging = (on: boolean) => () => work.classList.toggle("dragging", on);
    const listening = { signal: ended.signal, capture: true };
    for (const name of ["pointerdown", "dragstart", "dragover"])
      element.addEventListener(name, dragging(true), listening);
    for (const name of ["pointerup", "dragend", "drop"]) addEventListener(name, dragging(false), listening);
    addEventListener("pointermove", (event) => event.buttons || dragging(false)(), listening);
    return () => {
      ended.abort();
      dragging(false)();
      observer.disconnect();
      made.dispose();
      studio.dock.value = null;
    };
  }, []);

  return (
    <>
      <div ref={holder} class="dock" />
      {layout.value && <Contents layout={layout.value} />}
    </>
  );
}

register({
  commands(studio) {
    const layout = studio.dock.value;
    if (!(layout instanceof Layout)) return [];
    const moving = layout.available.filter(layout.shows).flatMap((panel) =>
      moves(layout, panel.id).map((move) => ({
        ...move,
        title: fill(text.named, { name: panel.title(), action: move.title }),
      })),
    );
    return [{ title: text.reset, icon: LayoutTemplate, menu: 12, run: () => layout.reset() }, ...moving];
  },
});
