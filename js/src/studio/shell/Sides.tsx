import { Ellipsis, X } from "lucide";
import type { Panel } from "../registry";
import { useStudio } from "../studio";
import { Button, IconButton } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { Guarded, Slot } from "../ui/Slot";
import { text } from "./text";

function Count({ panel }: { panel: Panel }) {
  const count = panel.badge?.(useStudio());
  // Drawn by CSS, so that it is not taken for the button's label. The rail gives it as a description.
  return count ? <span class="badge" data-count={count > 99 ? "99+" : count} /> : null;
}

export function Rail() {
  const studio = useStudio();
  const panels = studio.panels("left");
  const more = panels.filter((panel) => panel.more);
  const button = (panel: Panel) => (
    <IconButton
      key={panel.id}
      icon={panel.icon}
      label={panel.title()}
      aria-description={String(panel.badge?.(studio) || "")}
      aria-pressed={studio.shows(panel)}
      onClick={() => (studio.shows(panel) ? studio.close("left", panel) : studio.show(panel.id))}
    >
      <Count panel={panel} />
    </IconButton>
  );
  if (!panels.length) return null;
  return (
    <fieldset class="rail" aria-label={text.panels}>
      {panels.filter((panel) => !panel.more).map(button)}
      {more.length > 0 && (
        <Menu label={text.workbench} icon={Ellipsis}>
          {more.map(({ id, icon, title }) => (
            <MenuItem key={id} icon={icon} onClick={() => studio.show(id)}>
              {title()}
            </MenuItem>
          ))}
        </Menu>
      )}
      {more.filter((panel) => studio.shows(panel) || panel.badge?.(studio)).map(button)}
    </fieldset>
  );
}

/** The open panel of one side. The right side switches between its panels by tabs, the left by the rail. */
export function Side({ side }: { side: Panel["side"] }) {
  const studio = useStudio();
  const open = studio.openPanel(side);
  if (!open || studio.dock.value) return null;
  return (
    <section
      class={`side ${side} ${open.wide ? "wide" : ""} ${studio.isStrip(open) ? "strip" : ""}`}
      aria-label={open.title()}
    >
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
        <IconButton icon={X} label={text.close} onClick={() => studio.close(side)} />
      </div>
      <Guarded key={open.id} view={open.view} />
    </section>
  );
}
