import { Flag, History } from "lucide";
import { fill, lazy, register } from "../../shared";
import { text } from "./text";

const Timeline = lazy(() => import("./Timeline.lazy"));

register({
  panels: [{ id: "history", side: "left", order: 50, icon: History, title: () => text.title, view: Timeline }],
  commands: (studio) => [
    {
      title: text.checkpoint,
      icon: Flag,
      needs: "checkpoint",
      disabled: !studio.view.value?.design,
      menu: 6,
      async run() {
        const saved = await studio.act("checkpoint", { revision: studio.kernel.chosenRevision });
        if (saved) studio.toast({ text: fill(text.saved, { id: saved.id }) });
      },
    },
  ],
});
