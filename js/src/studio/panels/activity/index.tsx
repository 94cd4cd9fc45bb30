import { ChartNoAxesGantt } from "lucide";
import { lazy, register, services } from "../../shared";
import { text } from "./entry.text";

const Log = lazy(() => import("./Activity.lazy"));

register({
  panels: [
    {
      id: "activity",
      side: "left",
      order: 61,
      icon: ChartNoAxesGantt,
      title: () => text.activity,
      view: () => <Log open={services.files.openFile} />,
      needs: "follow_activity",
      wide: true,
      more: true,
      below: true,
    },
  ],
});
