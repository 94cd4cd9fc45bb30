import { signal } from "@preact/signals";
import { Database } from "lucide";
import type { Provenance } from "../../../protocol/data";
import { lazy, Menu, MenuItem, perStudio, register, type Studio, useStudio } from "../../shared";
import "./notebook";
import { text } from "./text";

const STATES = ["real", "empty", "one", "nulls", "longest", "extremes", "loading", "error"] as const;
const Bindings = lazy(() => import("./Bindings.lazy"));
const Source = lazy(() => import("./Source.lazy"));
const pageInputs = perStudio(() => signal<Record<string, unknown>>({}));

const reported = perStudio(() => signal<Provenance>(null));

/** What the previewed page shows outside a stress state. Until it says so, what it would get. */
function provenance(studio: Studio): "real" | "mixed" | "standIns" {
  const { items = [], state } = studio.kernel.latest("bindings").value ?? {};
  const live = items.filter((item) => item.live).length;
  const said = state === "real" ? reported(studio).value : null;
  if (!live || said === "sample") return "standIns";
  return said === "real" || (!said && live === items.length) ? "real" : "mixed";
}

const labelOf = (studio: Studio, state: (typeof STATES)[number]) => text[state === "real" ? provenance(studio) : state];

function States() {
  const studio = useStudio();
  const { items = [], state: shown = "real" } = studio.kernel.latest("bindings").value ?? {};
  if (!items.length) return null;
  const label = (state: typeof shown) => labelOf(studio, state);
  const quiet = shown === "real" && provenance(studio) === "real" && studio.narrow.value;
  return (
    <Menu label={text.state} icon={Database} current={quiet ? undefined : label(shown)}>
      {STATES.map((state) => (
        <MenuItem key={state} checked={state === shown} onClick={() => studio.act("set_data_state", { state })}>
          {label(state)}
        </MenuItem>
      ))}
    </Menu>
  );
}

function PickedSource() {
  const studio = useStudio();
  const { kernel } = studio;
  const selection = kernel.latest("selection").value?.selection;
  if (!selection?.pick.bound || selection.lost || !studio.may("figure_sources")) return null;
  const version = [kernel.latest("history").value?.commit, kernel.latest("bindings").value];
  return <Source key={selection.serial} inputs={pageInputs(studio).value} version={version} />;
}

register({
  panels: [{ id: "data", side: "left", order: 45, icon: Database, title: () => text.title, view: Bindings }],
  slots: [
    { slot: "bar-tools", order: 5, view: States },
    { slot: "inspector", order: 1, view: PickedSource },
  ],
  commands: (studio) =>
    (studio.kernel.latest("bindings").value?.items.length ? STATES : []).map((state) => ({
      title: `${text.state}: ${labelOf(studio, state)}`,
      icon: Database,
      run: () => studio.act("set_data_state", { state }),
    })),
  start: (studio) => [
    studio.frame.on("hello", () => (reported(studio).value = null)),
    studio.frame.on("inputs", ({ values }) => (pageInputs(studio).value = values)),
    studio.frame.on("provenance", (shown) => (reported(studio).value = shown)),
  ],
});
