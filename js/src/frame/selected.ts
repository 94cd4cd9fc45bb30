// The selected element, and reports of where it is.
import type { Rect } from "../protocol/frame";
import { note } from "./channel";
import { boxOf, type Described, describe } from "./describe";

declare module "../protocol/frame" {
  interface FrameNotes {
    /** With `add`, Shift was held. */
    picked: Described & { add: boolean };
    resized: null;
    "selected-box": Rect | null;
  }
}

const TRACKING_MS = 250;
let element: Element | undefined;
let reported = "";
let tracking = 0;

export const selected = () => (element?.isConnected ? element : undefined);

function reportBox(): void {
  const box = element?.isConnected ? boxOf(element) : null;
  if (JSON.stringify(box) === reported) return;
  reported = JSON.stringify(box);
  note("selected-box", box);
}

/** Select without telling the Studio that the person picked. */
export function select(next: Element | undefined): void {
  element = next;
  reported = "";
  clearInterval(tracking);
  // No event says that an element moved, as it does in a transition.
  if (next) tracking = setInterval(reportBox, TRACKING_MS);
  reportBox();
}

export function pick(next: Element, add = false): void {
  select(next);
  note("picked", { ...describe(next), add });
}

addEventListener("scroll", () => element && reportBox(), { capture: true, passive: true });
let resizing = 0;
addEventListener("resize", () => {
  if (!element) return;
  reportBox();
  clearTimeout(resizing);
  resizing = setTimeout(() => note("resized", null), TRACKING_MS);
});
