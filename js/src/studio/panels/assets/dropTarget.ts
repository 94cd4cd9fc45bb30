// Follows a dragged photo over the page, to replace the image under it.
import { signal } from "@preact/signals";
import type { Described } from "../../../frame/describe";
import { perStudio, type Studio } from "../../shared";

/** The image that a drop would replace now. */
export const dropTarget = perStudio(() => signal<Described | null>(null));

/** The image of the page under a drag of exactly one image file. */
export async function imageUnder(studio: Studio, event: DragEvent): Promise<Described | null> {
  const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
  const area = (event.composedPath()[0] as Element).closest?.(".drop-page")?.getBoundingClientRect();
  if (!area || items.length !== 1 || !items[0]?.type.startsWith("image/")) return null;
  const scale = studio.scale.value;
  const point = { x: (event.clientX - area.x) / scale, y: (event.clientY - area.y) / scale };
  return (await studio.frame.call("image-at", point)) ?? null;
}
