import { Workflow } from "lucide";
import { lazy, register } from "../../kit";
import { text } from "../../text/steering";

register({
  panels: [
    {
      id: "workflows",
      side: "left",
      order: 112,
      icon: Workflow,
      title: () => text.workflows,
      view: lazy(() => import("./Workflows.lazy")),
      needs: "workflows",
      wide: true,
      more: true,
    },
  ],
});
