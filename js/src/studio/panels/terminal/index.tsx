import { Terminal } from "lucide";
import { lazy, register } from "../../shared";
import { text } from "./entry.text";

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
