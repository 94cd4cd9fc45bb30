import { Terminal } from "lucide";
import { lazy, register } from "../../kit";
import { text } from "../../text/workbench";

register({
  panels: [
    {
      id: "terminal",
      side: "left",
      order: 60,
      icon: Terminal,
      title: () => text.terminal,
      view: lazy(() => import("./Terminal.lazy")),
      needs: "terminal_open",
      more: true,
      below: true,
    },
  ],
});
