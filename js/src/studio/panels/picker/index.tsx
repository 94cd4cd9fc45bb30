import "./picker.css";
import { MessageSquare, ScanSearch, X } from "lucide";
import { register } from "../../shared";
import { Editor } from "./Editor";
import { Highlights } from "./Highlights";
import { Inspector } from "./Inspector";
import { askAbout, clearSelection, mayAsk, moveSelection, picker, reveal, startPicking } from "./state";
import { text } from "./text";

const service = { askAbout, moveSelection, reveal, state: picker };

declare module "../../registry" {
  interface Services {
    picker: typeof service;
  }
}

register({
  services: { picker: service },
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
