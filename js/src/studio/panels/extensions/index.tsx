import { computed } from "@preact/signals";
import { Plug } from "lucide";
import type { Panel } from "../../registry";
import { lazy, perStudio, register } from "../../shared";

const ExtensionPanel = lazy(() => import("./ExtensionPanel.lazy"));

const extensionPanels = perStudio((studio) => {
  const views = new Map<string, Panel["view"]>();
  return computed(() =>
    Object.entries(studio.kernel.latest("panels").value?.panels ?? {}).map(([title, hash]): Panel => {
      const view = views.get(title + hash) ?? (() => <ExtensionPanel title={title} />);
      views.set(title + hash, view);
      return { id: `+${title}`, side: "left", order: 90, icon: Plug, title: () => title, view, more: true };
    }),
  );
});

register({
  panels: (studio) => extensionPanels(studio).value,
  slots: [{ slot: "settings-end", order: 0, view: lazy(() => import("./Installed.lazy")) }],
});
