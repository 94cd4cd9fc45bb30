import "./chat.css";
import { MessageSquare, Plug } from "lucide";
import { register } from "../../shared";
import { Chat, WorkingIndicator } from "./Chat";
import { chat, compose, merge, submit } from "./state";
import { text } from "./text";

const service = { compose, state: chat, submit };

declare module "../../registry" {
  interface Services {
    chat: typeof service;
  }
}

register({
  services: { chat: service },
  panels: [
    {
      id: "chat",
      side: "right",
      order: 0,
      strip: true,
      icon: MessageSquare,
      title: () => text.title,
      view: Chat,
      needs: "turns",
      standalone: true,
    },
  ],
  slots: [{ slot: "over-canvas", order: 30, view: WorkingIndicator }],
  commands: (studio) => [
    {
      title: text.changeModel,
      icon: Plug,
      needs: "connect_model",
      run() {
        chat(studio).choosingModel.value = true;
        studio.show("chat");
      },
    },
  ],
  start(studio) {
    const { turns } = chat(studio);
    return [
      studio.kernel.on("chat", (event) => (turns.value = event.turns)),
      studio.kernel.on("turn", ({ item }) => {
        const before = turns.value.find(({ turn }) => turn.id === item.turn.id)?.turn.status;
        merge(studio, [item]);
        const asks = item.turn.items.some((part) => part.kind === "permission" && part.chosen === null);
        if (asks || (item.turn.status === "failed" && before === "running")) studio.show("chat");
      }),
    ];
  },
});
