import { Workflow } from "lucide";
import { lazy, register } from "../../shared";
import { text } from "./entry.text";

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
