import { signal } from "@preact/signals";
import { Settings } from "lucide";
import { lazy, perStudio, register, useStudio } from "../../shared";
import { text } from "./entry.text";

const Form = lazy(() => import("./Form.lazy"));
/** What was typed and not saved, by setting. It outlasts the panel, whose badge counts it. */
const drafts = perStudio(() => signal<Record<string, string>>({}));

register({
  panels: [
    {
      id: "settings",
      side: "left",
      order: 99,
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
