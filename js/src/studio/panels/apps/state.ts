import { computed, signal } from "@preact/signals";
import type { AppFrame } from "../../../protocol/generated";
import { perStudio, type Studio } from "../../shared";

export type Bounds = [number, number, number, number];
export type Point = [number, number];

export const app = perStudio((studio) => {
  const state = computed(() => {
    const latest = studio.kernel.latest("app").value;
    return latest?.design === studio.view.value?.design?.id ? latest : undefined;
  });
  // A frame arrives just before the state that refers to it.
  const frame = computed(() => (state.value?.frame ? studio.kernel.latest("app_frame").value : undefined));
  return {
    state,
    frame,
    selected: computed(() => {
      const selection = state.value?.selection;
      return selection && !selection.stale ? selection.node.index : null;
    }),
    hovered: signal<number | null>(null),
    tapMode: signal(false),
    showDesign: signal(false),
    editing: signal(false),
    typed: signal(""),
    /** The log that the person closed. */
    dismissed: signal<string | null>(null),
  };
});

export function elementAt(frame: AppFrame, [x, y]: Point): number | null {
  const holds = ([left, top, right, bottom]: Bounds) => left <= x && x < right && top <= y && y < bottom;
  return frame.pick_order.find((index) => holds(frame.rows[index]?.visible ?? [0, 0, 0, 0])) ?? null;
}

export function select(studio: Studio, index: number | null, pin = false): void {
  void studio.act("app_select", { frame: app(studio).frame.value?.id ?? "", index, pin });
}

export const shortName = (className: string) => className.slice(className.lastIndexOf(".") + 1);
