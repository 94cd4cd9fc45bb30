import "./ui/theme.css";
import "./ui/controls.css";
import "each:./panels/*/index.tsx";
import { render } from "preact";
import type { Kernel } from "../protocol/kernel";
import { entry } from "./entry";
import { features } from "./registry";
import { Shell } from "./shell/Shell";
import { Studio, StudioContext } from "./studio";
import { ignoreRepeats } from "./ui/ignoreRepeats";

const TAB_MARGIN = 10;

/** Fill a JupyterLab tab that holds nothing else. */
function fillTab(host: HTMLElement): () => void {
  // The view is put into the page after it is rendered.
  const observer = new ResizeObserver(() => {
    const tab = host.closest<HTMLElement>(".jp-LinkedOutputView");
    if (!tab) return;
    observer.observe(tab);
    const top = host.getBoundingClientRect().top - tab.getBoundingClientRect().top;
    if (tab.offsetHeight) host.style.height = `${tab.offsetHeight - top - TAB_MARGIN}px`;
  });
  observer.observe(host);
  return () => observer.disconnect();
}

function mount(kernel: Kernel, host: HTMLElement): () => void {
  // It works only outside the shadow root. Without it, Shift+Enter in a field runs the cell.
  host.dataset.lmSuppressShortcuts = "true";
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STUDIO_CSS);
  root.adoptedStyleSheets = [sheet];

  const studio = new Studio(kernel, root);
  const cleanups = features.flatMap((feature) => feature.start?.(studio) ?? []);
  cleanups.push(ignoreRepeats(root), fillTab(host));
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

export default entry(mount);
