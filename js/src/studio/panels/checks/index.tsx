import { signal } from "@preact/signals";
import { Eye, ListChecks, ScanSearch, SlidersHorizontal } from "lucide";
import { lazy, perStudio, register, type Studio, useStudio } from "../../kit";
import { text } from "../../text/checks";
import { submit } from "../chat/state";
import { steer } from "../picker/state";
import type { Tab } from "./Checks.lazy";

const Checks = lazy(() => import("./Checks.lazy"));
const Conformance = lazy(() => import("./Conformance.lazy"));
const Settings = lazy(() => import("./Settings.lazy"));

const tab = perStudio(() => signal<Tab>("findings"));
const addresses = perStudio(() => signal<Record<string, string>>({}));
const configure = (studio: Studio) => (studio.dialog.value = <Settings />);

function conform(studio: Studio) {
  studio.stage.value = () => <Conformance addresses={addresses(studio)} />;
  studio.open.left.value = null;
}

function open(studio: Studio, wanted: Tab) {
  tab(studio).value = wanted;
  studio.show("checks");
}

function Panel() {
  const studio = useStudio();
  return (
    <Checks
      tab={tab(studio)}
      ask={(request) => submit(studio, { text: request, about: "design" })}
      reveal={(path) => steer(studio, path)}
      configure={() => configure(studio)}
      conform={() => conform(studio)}
    />
  );
}

register({
  panels: [
    { id: "checks", side: "left", order: 60, icon: ListChecks, title: () => text.title, view: Panel, needs: "review" },
  ],
  commands(studio) {
    const disabled = !studio.view.value?.design;
    return [
      { title: text.check, icon: ListChecks, needs: "review", disabled, run: () => open(studio, "findings") },
      { title: text.review, icon: Eye, needs: "review", disabled, run: () => open(studio, "review") },
      { title: text.conform, icon: ScanSearch, needs: "conformance", disabled, run: () => conform(studio) },
      { title: text.settings, icon: SlidersHorizontal, needs: "sight_settings", run: () => configure(studio) },
    ];
  },
});
