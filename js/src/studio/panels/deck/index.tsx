import { Book } from "lucide";
import { lazy, register } from "../../shared";
import { text } from "./entry.text";

register({
  panels: [
    {
      id: "deck",
      side: "left",
      order: 110,
      icon: Book,
      title: () => text.deck,
      view: lazy(() => import("./Deck.lazy")),
      needs: "deck",
      standalone: true,
      wide: true,
      more: true,
    },
  ],
});
