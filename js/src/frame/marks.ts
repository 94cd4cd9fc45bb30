// Groups of elements whose boxes the Studio draws on: pins, and the rest of a selection.
import type { Rect } from "../protocol/frame";
import { handle, note } from "./channel";
import { boxOf } from "./describe";
import { page } from "./page";
import { elementFrom } from "./sources";

declare module "../protocol/frame" {
  interface FrameCalls {
    mark(marks: { group: string; places: { hash: string; source: number; below: number[] }[] }): void;
  }
  interface FrameNotes {
    marked: { group: string; boxes: (Rect | null)[] };
  }
}

const TRACKING_MS = 250;
const groups = new Map<string, { elements: (Element | undefined)[]; reported: string }>();
let tracking = 0;

export const marked = (group: string) => groups.get(group)?.elements.filter((element) => element !== undefined) ?? [];

function report(): void {
  for (const [group, marks] of groups) {
    const boxes = marks.elements.map((element) => (element?.getClientRects().length ? boxOf(element) : null));
    if (JSON.stringify(boxes) !== marks.reported) note("marked", { group, boxes });
    marks.reported = JSON.stringify(boxes);
  }
}

handle("mark", ({ group, places }) => {
  const elements = places.map(({ hash, source, below }) =>
    hash === page.hash ? elementFrom(source, below) : undefined,
  );
  groups.set(group, { elements, reported: "" });
  report();
  if (!places.length) groups.delete(group);
  clearInterval(tracking);
  if (groups.size) tracking = setInterval(report, TRACKING_MS);
});

addEventListener("scroll", report, { capture: true, passive: true });
