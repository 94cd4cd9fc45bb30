import "./picker.css";
import { MessageSquare, ScanSearch, X } from "lucide";
import { register } from "../../kit";
import { text } from "../../text/picker";
import { Editor } from "./Editor";
import { Highlights } from "./Highlights";
import { Inspector } from "./Inspector";
import { clearSelection, mayAsk, picker, startPicking } from "./state";

register({
  panels: [{ id: "inspect", side: "right", order: 10, icon: ScanSearch, title: () => text.inspect, view: Inspector }],
  slots: [
    { slot: "over-frame", order: 10, view: Highlights },
    { slot: "over-canvas", order: 10, view: Editor },
  ],
  commands(studio) {
    const { picked, editing } = picker(studio);
    return [
      {
        title: text.change,
        icon: MessageSquare,
        disabled: !(picked.value && mayAsk(studio)),
        run: () => editing.value++,
      },
      { title: text.clear, icon: X, disabled: !picked.value, run: () => clearSelection(studio) },
    ];
  },
  start: startPicking,
});
