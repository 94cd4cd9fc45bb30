import { DollarSign } from "lucide";
import { lazy, register } from "../../shared";
import { text } from "./entry.text";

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
