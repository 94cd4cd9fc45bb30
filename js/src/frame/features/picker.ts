// Select mode: the page gets no pointer input, and keeps its state.

import { descend } from "../../protocol/elements";
import type { Rect } from "../../protocol/frame";
import type { RuleTest } from "../../protocol/generated";
import { handle, note } from "../channel";
import { boxOf, type Described, describe, labelOf, matchingRules, shownChildren } from "../describe";
import { page } from "../page";
import { pick, select, selected } from "../selected";
import { adopt } from "../sheets";
import { elementFrom } from "../sources";

export type Direction = "parent" | "child" | "previous" | "next";

declare module "../../protocol/frame" {
  interface FrameCalls {
    selecting(on: boolean): void;
    pick(path: number[]): void;
    /** Pick an element by its place in the file. False if the page is another version, or lacks it. */
    "pick-source"(place: { hash: string; source: number; below: number[] }): boolean;
    /** Pick the first element that a selector matches. False if there is none. */
    "pick-matching"(selector: string): boolean;
    "pick-at"(point: { x: number; y: number }): void;
    hover(path: number[] | null): void;
    move(direction: Direction): void;
    /** Select what the kernel has selected, if the page is the version that it means. */
    show(place: { hash: string; source: number; below: number[] } | null): Described | null;
    rules(tests: RuleTest[]): number[];
  }
  interface FrameNotes {
    hovered: { box: Rect; label: string } | null;
    key: string;
    "double-clicked": { x: number; y: number };
  }
}

const CONTROLS =
  "a[href], button, input, label, select, summary, textarea, [contenteditable], [role=button], [onclick]";
let selecting = false;
const cursor = new CSSStyleSheet();
// A block whose text was emptied keeps one line, so that it can be picked and typed in again.
cursor.replaceSync(`*{cursor:crosshair!important}iframe,embed,object{pointer-events:none!important}
@layer design-studio{:where(h1,h2,h3,h4,h5,h6,p):empty{min-height:1lh}}`);

function hover(element: Element | null | undefined): void {
  note("hovered", element ? { box: boxOf(element), label: labelOf(element) } : null);
}

/** The element under the pointer. A shape counts as its drawing; arrow keys go further in. */
function under({ clientX, clientY }: Pick<MouseEvent, "clientX" | "clientY">): Element | null {
  // A link can be stretched over its whole card by a pseudo-element, and is then not what the person sees there.
  const hit = document.elementsFromPoint(clientX, clientY);
  const holdsPoint = (element: Element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return left - 1 <= clientX && clientX <= right + 1 && top - 1 <= clientY && clientY <= bottom + 1;
  };
  const element = hit.find(holdsPoint) ?? hit[0] ?? null;
  return element instanceof SVGGeometryElement ? (element.ownerSVGElement ?? element) : element;
}

function whileSelecting<K extends keyof WindowEventMap>(type: K, act?: (event: WindowEventMap[K]) => void): void {
  const listener = (event: WindowEventMap[K]) => {
    if (!selecting || !event.isTrusted) return;
    event.stopImmediatePropagation();
    if (!type.startsWith("touch")) event.preventDefault();
    act?.(event);
  };
  addEventListener(type, listener, true);
}

whileSelecting("pointermove", (event) => hover(under(event)));
whileSelecting("pointerout", (event) => event.relatedTarget || hover(null));
whileSelecting("pointerup", (event) => {
  const element = under(event);
  if (element && event.button === 0) pick(element, event.shiftKey);
});
whileSelecting("dblclick", (event) => event.shiftKey || note("double-clicked", { x: event.clientX, y: event.clientY }));
// With Select off the page is in use, so only text that does nothing itself can be edited this way.
addEventListener("dblclick", (event) => {
  const element = under(event);
  if (!event.isTrusted || event.defaultPrevented || !element || element.closest(CONTROLS)) return;
  if ([...element.childNodes].some((node) => node instanceof Text && node.data.trim())) {
    note("double-clicked", { x: event.clientX, y: event.clientY });
  }
});
for (const type of ["pointerdown", "mousedown", "mouseup", "click", "auxclick"] as const) {
  whileSelecting(type);
}
for (const type of ["pointerover", "mouseover", "mouseout", "mousemove", "touchstart", "touchend"] as const) {
  whileSelecting(type);
}
addEventListener("scroll", () => selecting && hover(null), { capture: true, passive: true });

// Keys pressed in a frame never reach the page around it.
addEventListener(
  "keydown",
  (event) => {
    const palette = event.key === "k" && (event.ctrlKey || event.metaKey);
    const isSelectionKey = selecting && (event.key === "Escape" || (selected() && event.key.startsWith("Arrow")));
    if (palette || isSelectionKey) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    if (palette || isSelectionKey || event.key === "Escape") note("key", event.key);
  },
  true,
);

function reveal(element: Element | null | undefined): void {
  if (!element || element === document.documentElement) return;
  // scrollIntoView would scroll the notebook around the frame as well.
  for (let scroller = element.parentElement; scroller; scroller = scroller.parentElement) {
    const outermost = scroller === document.scrollingElement;
    const { top, bottom } = outermost ? { top: 0, bottom: innerHeight } : scroller.getBoundingClientRect();
    const box = element.getBoundingClientRect();
    if (box.bottom < top || box.top > bottom) {
      scroller.scrollBy({ top: box.top - top - (bottom - top) / 3, behavior: "instant" });
    }
  }
  pick(element);
}

handle("selecting", (on) => {
  selecting = on;
  adopt(cursor, on);
  hover(null);
});

handle("pick", (path) => reveal(descend(document.documentElement, path)));
handle("pick-source", ({ hash, source, below }) => {
  const element = hash === page.hash ? elementFrom(source, below) : undefined;
  reveal(element);
  return Boolean(element);
});
handle("pick-matching", (selector) => {
  const element = document.querySelector(`:is(${selector})`);
  reveal(element);
  return Boolean(element);
});
handle("pick-at", ({ x, y }) => {
  getSelection()?.removeAllRanges();
  reveal(under({ clientX: x, clientY: y }));
});
handle("hover", (path) => hover(path && descend(document.documentElement, path)));

handle("move", (direction) => {
  const element = selected();
  if (!element?.parentElement) return;
  const siblings = shownChildren(element.parentElement);
  const step = (by: number) => siblings[siblings.indexOf(element) + by];
  const ways = { parent: element.parentElement, child: shownChildren(element)[0], previous: step(-1), next: step(1) };
  reveal(ways[direction]);
});

handle("show", (place) => {
  if (place && place.hash !== page.hash) return null;
  const element = place ? elementFrom(place.source, place.below) : undefined;
  select(element);
  return element ? describe(element) : null;
});

handle("rules", (tests) => {
  const element = selected();
  return element ? matchingRules(element, tests) : [];
});
