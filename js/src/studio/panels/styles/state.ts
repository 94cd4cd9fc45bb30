import { signal } from "@preact/signals";
import type { Gallery, TourCopy } from "../../../protocol/generated";
import { fill, type Studio } from "../../shared";
import { ask } from "../../ui/ask";
import { text } from "./entry.text";

export type Mode = "light" | "dark";

/** What the preview is trying, as ids of styles: one whole, the colours of another, the fonts of a third. */
interface Trial {
  style?: string;
  palette?: string;
  fonts?: string;
}

export const makeState = () => ({
  gallery: signal<Gallery | undefined>(),
  /** What applying a style would first change in the shown page. */
  copy: signal<TourCopy | undefined>(),
  /** The design, page and commit that the copy was last asked for. */
  copyOf: "",
  tab: signal<"styles" | "presets">("styles"),
  query: signal(""),
  group: signal(""),
  /** Unset, each style shows in the mode that it was drawn in. */
  mode: signal<Mode | undefined>(),
  scope: signal<Gallery["scope"] | undefined>(),
  trial: signal<Trial | null>(null),
});

export type State = ReturnType<typeof makeState>;

/** The page that a change is limited to, or null for all. */
export function scopedPage(studio: Studio, { scope, gallery }: State): string | null {
  return (scope.value ?? gallery.value?.scope) === "page" ? (studio.view.value?.page?.id ?? null) : null;
}

export const saveStyle = (studio: Studio, state: State) =>
  ask(studio, {
    title: text.saveStyle,
    label: text.name,
    action: text.save,
    async run(name) {
      await studio.kernel.call("save_style", { name, page: studio.view.value?.page?.id });
      state.gallery.value = await studio.kernel.call("gallery", {});
      studio.toast({ text: fill(text.styleSaved, { name }) });
    },
  });
