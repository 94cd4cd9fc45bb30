// Data from the notebook: where its variables, dropped files and first dashboards are offered.
import { LayoutDashboard, Link } from "lucide";
import { fill, lazy, register, type Studio, useStudio } from "../../shared";
import { dashboardTables, makeDashboard, showsExample } from "./dashboards";
import { Mentions } from "./Mentions";
import { text } from "./notebook.text";

const isDataFile = ({ name }: File) => /.\.(parquet|parq|pq|(csv|tsv)(\.gz|\.zst)?)$/i.test(name);
const Offer = lazy(() => import("./DashboardOffer.lazy"));
const BindButtons = lazy(() => import("./BindAgain.lazy"));
const Suggestions = lazy(() => import("./Suggestions.lazy"));

/** Offer the data files among dropped ones as data, with `fresh` for a new design. It returns the others. */
function takeDataFiles(studio: Studio, files: File[], fresh = false): File[] {
  const data = files.filter(isDataFile);
  if (data.length && !studio.may("add_dropped_file")) studio.fail(text.hostOnly);
  else if (data.length)
    Promise.all([studio.load(import("./DroppedFiles.lazy")), fresh || showsExample(studio)]).then(
      ([{ default: DroppedFiles }, isNew]) => (studio.dialog.value = <DroppedFiles files={data} fresh={isNew} />),
      (error) => studio.fail(error),
    );
  return files.filter((file) => !data.includes(file));
}

/** With `fresh`, the dashboard starts a new design. */
function DashboardOffer({ fresh = false }: { fresh?: boolean }) {
  return dashboardTables(useStudio(), fresh).length > 0 && <Offer fresh={fresh} />;
}

function BindAgain({ only }: { only?: string }) {
  const items = useStudio().kernel.latest("bindings").value?.items ?? [];
  return items.some(({ live }) => !live) && <BindButtons only={only} />;
}

const service = { isDataFile, takeDataFiles, BindAgain, DashboardOffer, Mentions, Suggestions };

declare module "../../registry" {
  interface Services {
    data: typeof service;
  }
}

register({
  services: { data: service },
  commands: (studio) => [
    ...dashboardTables(studio).map((name) => ({
      title: fill(text.makeDashboardOf, { name }),
      icon: LayoutDashboard,
      run: () => makeDashboard(studio, name).catch((error) => studio.fail(error)),
    })),
    ...(studio.kernel.latest("bindable").value?.variables ?? []).map(({ name }) => ({
      title: fill(text.bindVariable, { name }),
      icon: Link,
      disabled: !studio.view.value?.design,
      run: async () => (await studio.act("bind_variable", { name })) !== undefined && studio.show("data"),
    })),
  ],
});
