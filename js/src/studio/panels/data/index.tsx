import { Database } from "lucide";
import { lazy, Menu, MenuItem, register, useStudio } from "../../shared";
import { text } from "./text";

const STATES = ["real", "empty", "one", "nulls", "longest", "extremes", "loading", "error"] as const;
const Bindings = lazy(() => import("./Bindings.lazy"));

function States() {
  const studio = useStudio();
  const { items = [], state: shown = "real" } = studio.kernel.latest("bindings").value ?? {};
  if (!items.length) return null;
  const label = (state: typeof shown) => text[state === "real" && !items.some(({ live }) => live) ? "standIns" : state];
  const quiet = shown === "real" && studio.narrow.value;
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

register({
  panels: [{ id: "data", side: "left", order: 45, icon: Database, title: () => text.title, view: Bindings }],
  slots: [{ slot: "bar-tools", order: 5, view: States }],
  commands: (studio) =>
    (studio.kernel.latest("bindings").value?.items.length ? STATES : []).map((state) => ({
      title: `${text.state}: ${text[state]}`,
      icon: Database,
      run: () => studio.act("set_data_state", { state }),
    })),
});
