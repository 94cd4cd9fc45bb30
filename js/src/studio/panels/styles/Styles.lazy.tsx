// The gallery and the tour are one chunk, so that once either is open neither waits for the kernel.
import "./styles.css";
import { Segmented, Spinner, useLoaded, useStored, useStudio } from "../../shared";
import { Gallery } from "./Gallery";
import { Presets } from "./Presets";
import type { State } from "./state";
import { Tour } from "./Tour";
import { text } from "./text";

export default function Styles({ part, state }: { part: "panel" | "tour"; state: State }) {
  const { kernel, view } = useStudio();
  const page = view.value?.page?.id;
  const asked = [view.value?.design?.id, page, kernel.latest("history").value?.commit].join();
  useLoaded(async () => {
    if (state.copyOf !== asked) state.copy.value = undefined;
    state.copyOf = asked;
    const copy = page ? await kernel.call("tour_copy", { page }) : undefined;
    if (state.copyOf === asked) state.copy.value = copy;
  }, [asked]);
  const { error } = useLoaded(async () => {
    if (part === "panel" || !state.gallery.value) state.gallery.value = await kernel.call("gallery", {});
  }, [useStored("styles")]);
  if (error) throw error;
  if (!state.gallery.value) {
    return (
      <p class={part === "tour" ? "banner" : "empty"}>
        <Spinner />
      </p>
    );
  }
  if (part === "tour") return <Tour state={state} />;
  return (
    <>
      <Segmented class="even styles-tabs" of={["styles", "presets"]} names={text} chosen={state.tab} />
      {state.tab.value === "styles" ? <Gallery state={state} /> : <Presets state={state} />}
    </>
  );
}
