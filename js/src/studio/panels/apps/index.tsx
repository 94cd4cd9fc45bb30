import { signal } from "@preact/signals";
import { TabletSmartphone } from "lucide";
import { type Command, lazy, perStudio, register, useStudio } from "../../shared";
import { entry } from "./entry.text";

const Panel = lazy(() => import("./Panel.lazy"));
/** The open panel lists its actions here, for the palette. */
const offered = perStudio(() => signal<(() => Command[]) | null>(null));

function App() {
  const studio = useStudio();
  return <Panel key={studio.view.value?.design?.id} offered={offered(studio)} />;
}

register({
  panels: [
    {
      id: "app",
      side: "left",
      order: 80,
      more: true,
      icon: TabletSmartphone,
      title: () => entry.title,
      view: App,
      needs: "app_poll",
    },
  ],
  commands: (studio) => offered(studio).value?.() ?? [],
});
