import { DollarSign } from "lucide";
import { lazy, register } from "../../kit";
import { text } from "../../text/steering";

register({
  panels: [
    {
      id: "usage",
      side: "left",
      order: 111,
      icon: DollarSign,
      title: () => text.usage,
      view: lazy(() => import("./Usage.lazy")),
      needs: "usage_report",
      standalone: true,
      wide: true,
      more: true,
    },
  ],
});
