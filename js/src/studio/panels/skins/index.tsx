import { Contrast } from "lucide";
import { lazy, register } from "../../shared";
import { text } from "./entry.text";

register({
  panels: [
    {
      id: "skins",
      side: "left",
      order: 113,
      icon: Contrast,
      title: () => text.skins,
      view: lazy(() => import("./Skins.lazy")),
      needs: "skins",
      standalone: true,
      more: true,
    },
  ],
  start({ kernel, root }) {
    const sheet = new CSSStyleSheet();
    root.adoptedStyleSheets.push(sheet);
    return [kernel.latest("skin").subscribe((skin) => sheet.replaceSync(skin?.css ?? ""))];
  },
});
