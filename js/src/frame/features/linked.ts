// Lets Compare scroll two pages together. A scroll that was asked for is not reported, or the two would echo.

import { descend, pathOf } from "../../protocol/elements";
import { handle, note } from "../channel";

/** No path is the page itself. */
interface Position {
  path: number[] | null;
  left: number;
  top: number;
}

declare module "../../protocol/frame" {
  interface FrameCalls {
    reportScrolls(on: boolean): void;
    followScroll(position: Position): void;
  }
  interface FrameNotes {
    "led-scroll": Position;
  }
}

const followed = new WeakMap<Element, string>();
const place = (element: Element) => `${element.scrollLeft} ${element.scrollTop}`;

function report({ target }: Event): void {
  const element = target instanceof Element ? target : document.scrollingElement;
  if (!element || followed.get(element) === place(element)) return;
  followed.delete(element);
  const path = target instanceof Element ? pathOf(target) : null;
  note("led-scroll", { path, left: element.scrollLeft, top: element.scrollTop });
}

handle("reportScrolls", (on) => (on ? addEventListener : removeEventListener)("scroll", report, true));
handle("followScroll", ({ path, left, top }) => {
  const element = path ? descend(document.documentElement, path) : document.scrollingElement;
  element?.scrollTo({ left, top, behavior: "instant" });
  if (element) followed.set(element, place(element));
});
