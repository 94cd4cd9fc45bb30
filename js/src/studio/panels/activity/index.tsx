import { ChartNoAxesGantt } from "lucide";
import { lazy, register } from "../../kit";
import { text } from "../../text/workbench";
import { openFile } from "../files/state";

const Log = lazy(() => import("./Activity.lazy"));

register({
  panels: [
    {
      id: "activity",
      side: "left",
      order: 61,
      icon: ChartNoAxesGantt,
      title: () => text.activity,
      view: () => <Log open={openFile} />,
      needs: "follow_activity",
      wide: true,
      more: true,
      below: true,
    },
  ],
});
