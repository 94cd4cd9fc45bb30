import { SlidersHorizontal } from "lucide";
import { lazy, register, useStudio } from "../../shared";
import { text } from "./entry.text";
import { editState } from "./state";

const Properties = lazy(() => import("./Properties.lazy"));
const InPlace = lazy(() => import("./InPlace.lazy"));
const Knobs = lazy(() => import("./Knobs.lazy"));

function ElementProperties() {
  const studio = useStudio();
  return studio.editable.value ? <Properties editState={editState(studio)} /> : null;
}

/** It loads as soon as Select is on, so that no key is lost after a double click. */
function TextEditor() {
  const studio = useStudio();
  const wanted = studio.editable.value && (studio.selecting.value || editState(studio).typingAt.value);
  return wanted ? <InPlace editState={editState(studio)} /> : null;
}

register({
  panels: [
    {
      id: "tokens",
      side: "right",
      order: 20,
      icon: SlidersHorizontal,
      needs: "set_knob",
      title: () => text.tokens,
      view: () => <Knobs editState={editState(useStudio())} />,
    },
  ],
  slots: [
    { slot: "inspector", order: 5, view: ElementProperties },
    { slot: "over-frame", order: 16, view: TextEditor },
  ],
  commands: (studio) => editState(studio).commands(),
  start: (studio) => [
    studio.frame.on("double-clicked", (point) => {
      // A page can send this note by itself, and must not take the keyboard that way.
      const meant =
        studio.selecting.value || (navigator.userActivation.isActive && studio.root.activeElement?.matches("iframe"));
      if (meant && studio.editable.value) editState(studio).typingAt.value ??= { point };
    }),
  ],
});
