import "./ui/theme.css";
import "./ui/controls.css";
import "each:./panels/*/index.tsx";
import { render } from "preact";
import { Kernel, type Model } from "../protocol/kernel";
import { features } from "./registry";
import { Shell } from "./shell/Shell";
import { Studio, StudioContext } from "./studio";

function mount(kernel: Kernel, host: HTMLElement): () => void {
  // It works only outside the shadow root. Without it, Shift+Enter in a field runs the cell.
  host.dataset.lmSuppressShortcuts = "true";
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STUDIO_CSS);
  root.adoptedStyleSheets = [sheet];

  const studio = new Studio(kernel, root);
  const cleanups = features.flatMap((feature) => feature.start?.(studio) ?? []);
  render(
    <StudioContext.Provider value={studio}>
      <Shell />
    </StudioContext.Provider>,
    root,
  );
  void studio.act("hello", {});
  return () => {
    render(null, root);
    for (const cleanup of cleanups) cleanup();
  };
}

export default () => {
  let kernel: Kernel;
  return {
    initialize({ model }: { model: Model }) {
      kernel = new Kernel(model);
    },
    render: ({ el }: { el: HTMLElement }) => mount(kernel, el),
  };
};
