import { signal } from "@preact/signals";
import { Settings } from "lucide";
import { lazy, pageDrafts, perStudio, register, useStudio } from "../../shared";
import { text } from "./entry.text";

const Form = lazy(() => import("./Form.lazy"));
/** What was typed and not saved, by setting. It outlasts the Studio, and the panel's badge counts it. */
const drafts = perStudio(() => {
  const kept = pageDrafts<string>("settings");
  const typed = signal(Object.fromEntries(kept));
  typed.subscribe((values) => {
    kept.clear();
    for (const [name, value] of Object.entries(values)) kept.set(name, value);
  });
  return typed;
});

register({
  panels: [
    {
      id: "settings",
      side: "left",
      order: 99,
      more: true,
      icon: Settings,
      title: () => text.settings,
      view: () => <Form drafts={drafts(useStudio())} />,
      badge: (studio) => Object.keys(drafts(studio).value).length,
      needs: "settings",
      standalone: true,
      wide: true,
    },
  ],
});
