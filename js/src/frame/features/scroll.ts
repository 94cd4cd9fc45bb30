// Reports where the page and its inner panes are scrolled to, and puts them back after a reload.

import { descend, pathOf } from "../../protocol/elements";
import type { Scrolls } from "../../protocol/frame";
import { note } from "../channel";
import { carried } from "../page";

declare module "../../protocol/frame" {
  interface FrameNotes {
    scrolled: Scrolls;
  }
}

const LATE_CONTENT_MS = 3000;
const scrolls: Scrolls = { ...carried.scrolls };
const waiting = new Map(Object.entries(scrolls));

function restore(): void {
  for (const [key, [left, top]] of waiting) {
    const element = key ? descend(document.documentElement, key.split(".").map(Number)) : document.scrollingElement;
    element?.scrollTo({ left, top, behavior: "instant" });
    if (element && Math.abs(element.scrollTop - top) < 1 && document.readyState === "complete") waiting.delete(key);
  }
}

addEventListener("DOMContentLoaded", () => {
  if (!waiting.size) return;
  restore();
  // The page may not be tall enough until its scripts and images have filled it.
  const retrying = setInterval(restore, 50);
  setTimeout(() => {
    clearInterval(retrying);
    waiting.clear();
  }, LATE_CONTENT_MS);
});
addEventListener("load", restore);
for (const type of ["wheel", "pointerdown", "keydown"]) {
  addEventListener(type, () => waiting.clear(), { capture: true, passive: true });
}

addEventListener(
  "scroll",
  ({ target }) => {
    const key = target instanceof Element ? pathOf(target).join(".") : "";
    const element = target instanceof Element ? target : document.scrollingElement;
    if (!element || waiting.has(key)) return;
    scrolls[key] = [element.scrollLeft, element.scrollTop];
    note("scrolled", scrolls);
  },
  { capture: true, passive: true },
);
