import { signal } from "@preact/signals";
import { Eye, ListChecks, ScanSearch } from "lucide";
import type { Finding } from "../../../protocol/generated";
import { lazy, perStudio, register, type Studio, services, useStudio } from "../../shared";
import type { Tab } from "./Checks.lazy";
import { text } from "./text";

const Checks = lazy(() => import("./Checks.lazy"));
const Conformance = lazy(() => import("./Conformance.lazy"));

const tab = perStudio(() => signal<Tab>("findings"));
const addresses = perStudio(() => signal<Record<string, string>>({}));

function conform(studio: Studio) {
  studio.present(() => <Conformance addresses={addresses(studio)} />);
  studio.open.left.value = null;
}

function open(studio: Studio, wanted: Tab) {
  tab(studio).value = wanted;
  studio.show("checks");
}

/** Highlight a finding's element. One that has none, such as a script error, opens at its line. */
async function reveal(studio: Studio, { path, rule, element, file, line }: Finding) {
  if (path) return services.picker.moveSelection(studio, path);
  const found =
    rule === "token-bypass" &&
    element &&
    (await services.picker.state(studio).expectPick(studio.frame.call("pick-matching", element)));
  if (!found) services.files.openFile(studio, file, line);
}

function Panel() {
  const studio = useStudio();
  return (
    <Checks
      tab={tab(studio)}
      ask={(request) => services.chat.submit(studio, { text: request, about: "design" })}
      reveal={(finding) => reveal(studio, finding)}
      conform={() => conform(studio)}
    />
  );
}

register({
  panels: [
    {
      id: "checks",
      side: "left",
      order: 60,
      more: true,
      icon: ListChecks,
      title: () => text.title,
      view: Panel,
      needs: "review",
    },
  ],
  commands(studio) {
    const disabled = !studio.view.value?.design;
    return [
      { title: text.check, icon: ListChecks, needs: "review", disabled, run: () => open(studio, "findings") },
      { title: text.review, icon: Eye, needs: "review", disabled, run: () => open(studio, "review") },
      { title: text.conform, icon: ScanSearch, needs: "conformance", disabled, run: () => conform(studio) },
    ];
  },
});
