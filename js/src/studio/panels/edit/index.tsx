import { SlidersHorizontal } from "lucide";
import { lazy, register, useStudio } from "../../kit";
import { text } from "../../text/byHand";
import { hand } from "./state";

const Properties = lazy(() => import("./Properties.lazy"));
const InPlace = lazy(() => import("./InPlace.lazy"));
const Knobs = lazy(() => import("./Knobs.lazy"));

function Inspecting() {
  const studio = useStudio();
  return studio.editable.value ? <Properties hand={hand(studio)} /> : null;
}

/** It loads as soon as Select is on, so that no key is lost after a double click. */
function Typing() {
  const studio = useStudio();
  const wanted = studio.editable.value && (studio.selecting.value || hand(studio).typingAt.value);
  return wanted ? <InPlace hand={hand(studio)} /> : null;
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
      view: () => <Knobs hand={hand(useStudio())} />,
    },
  ],
  slots: [
    { slot: "inspector", order: 5, view: Inspecting },
    { slot: "over-frame", order: 16, view: Typing },
  ],
  commands: (studio) => hand(studio).commands(),
  start: (studio) => [
    studio.frame.on("double-clicked", (point) => {
      // A page can send this note by itself, and must not take the keyboard that way.
      const meant =
        studio.selecting.value || (navigator.userActivation.isActive && studio.root.activeElement?.matches("iframe"));
      if (meant && studio.editable.value) hand(studio).typingAt.value ??= { point };
    }),
  ],
});
