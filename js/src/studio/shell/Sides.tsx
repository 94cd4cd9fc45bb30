import { X } from "lucide";
import type { Panel } from "../registry";
import { useStudio } from "../studio";
import { text } from "../text/shell";
import { Button, IconButton } from "../ui/Button";
import { Guarded, Slot } from "../ui/Slot";

function Count({ panel }: { panel: Panel }) {
  const count = panel.badge?.(useStudio());
  // Drawn by CSS, so that it is not taken for the button's label. The rail gives it as a description.
  return count ? <span class="badge" data-count={count > 99 ? "99+" : count} /> : null;
}

export function Rail() {
  const studio = useStudio();
  const [panels, open] = [studio.panels("left"), studio.openPanel("left")];
  if (!panels.length) return null;
  return (
    <fieldset class="rail" aria-label={text.panels}>
      {panels.map((panel) => (
        <IconButton
          key={panel.id}
          icon={panel.icon}
          label={panel.title()}
          aria-description={String(panel.badge?.(studio) || "")}
          aria-pressed={panel === open}
          onClick={() => (panel === open ? (studio.open.left.value = null) : studio.show(panel.id))}
        >
          <Count panel={panel} />
        </IconButton>
      ))}
    </fieldset>
  );
}

/** The open panel of one side. The right side switches between its panels by tabs, the left by the rail. */
export function Side({ side }: { side: Panel["side"] }) {
  const studio = useStudio();
  const open = studio.openPanel(side);
  if (!open) return null;
  return (
    <section class={`side ${side} ${open.wide ? "wide" : ""}`} aria-label={open.title()}>
      <div class="row side-heading">
        {side === "left" ? (
          <h2>{open.title()}</h2>
        ) : (
          <div class="segmented">
            {studio.panels(side).map((panel) => (
              <Button key={panel.id} look="plain" aria-pressed={panel === open} onClick={() => studio.show(panel.id)}>
                {panel.title()}
                <Count panel={panel} />
              </Button>
            ))}
          </div>
        )}
        <span class="grow" />
        {side === "left" && <Slot name="left-heading" />}
        <IconButton icon={X} label={text.close} onClick={() => (studio.open[side].value = null)} />
      </div>
      <Guarded key={open.id} view={open.view} />
    </section>
  );
}
