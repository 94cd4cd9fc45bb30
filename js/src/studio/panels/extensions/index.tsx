import { computed } from "@preact/signals";
import { Plug } from "lucide";
import { lazy, perStudio, register } from "../../kit";
import type { Panel } from "../../registry";

const Added = lazy(() => import("./Added.lazy"));

const added = perStudio((studio) => {
  const views = new Map<string, Panel["view"]>();
  return computed(() =>
    Object.entries(studio.kernel.latest("panels").value?.panels ?? {}).map(([title, hash]): Panel => {
      const view = views.get(title + hash) ?? (() => <Added title={title} />);
      views.set(title + hash, view);
      return { id: `+${title}`, side: "left", order: 90, icon: Plug, title: () => title, view, more: true };
    }),
  );
});

register({ panels: (studio) => added(studio).value });
