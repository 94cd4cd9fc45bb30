import { Ellipsis, type IconNode, PanelRight } from "lucide";
import type { View } from "../../protocol/generated";
import type { Command } from "../registry";
import { useStudio } from "../studio";
import { Button, IconButton } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { Segmented } from "../ui/Segmented";
import { Slot } from "../ui/Slot";
import { barCommands, VIEWPORTS, ZOOMS } from "./commands";
import { keysLabel } from "./keys";
import { text } from "./text";

function CommandButton({ command }: { command: Command & { icon: IconNode } }) {
  const { title, icon, keys, needs, disabled, run } = command;
  if (!useStudio().may(needs)) return null;
  return (
    <IconButton icon={icon} label={title} title={`${title} (${keysLabel(keys)})`} disabled={disabled} onClick={run} />
  );
}

function Sizes({ view }: { view: View }) {
  const studio = useStudio();
  const [width, height] = view.size;
  async function setWidth({ currentTarget: field }: { currentTarget: HTMLInputElement }) {
    const done = await studio.act("set_viewport", { viewport: [Math.round(Number(field.value)), height] });
    if (done === undefined) field.value = String(width);
  }
  return (
    <>
      <fieldset class="segmented" aria-label={text.viewport}>
        {VIEWPORTS.map(({ name, icon }) => (
          <IconButton
            key={name}
            icon={icon}
            label={text[name]}
            aria-pressed={view.viewport === name}
            onClick={() => studio.set("viewport", name)}
          />
        ))}
        <input
          key={width}
          class="width"
          type="number"
          aria-label={text.width}
          title={text.width}
          defaultValue={width}
          onChange={setWidth}
        />
      </fieldset>
      <div title={`${Math.round(studio.scale.value * 100)}%`}>
        <Segmented
          label={text.zoom}
          of={ZOOMS}
          names={text}
          chosen={{ value: studio.actualSize.value ? "actual" : "fit" }}
          onChoose={(zoom) => (studio.zoom.value = zoom)}
        />
      </div>
    </>
  );
}

function MenuCommands() {
  const listed = useStudio()
    .commands()
    .filter(({ menu }) => menu !== undefined)
    .sort((a, b) => Number(a.menu) - Number(b.menu));
  const group = (index: number) => Math.floor(Number(listed.at(index)?.menu) / 10);
  return listed.flatMap(({ title, icon, keys, disabled, run }, index) => [
    index > 0 && group(index) !== group(index - 1) && <hr key={index} />,
    <MenuItem key={title} icon={icon} detail={keysLabel(keys)} disabled={disabled} onClick={run}>
      {title}
    </MenuItem>,
  ]);
}

export function TopBar({ view }: { view: View }) {
  const studio = useStudio();
  const { select, undo, redo, maximise } = barCommands(studio);
  const [first, open] = [studio.panels("right")[0], studio.openPanel("right")];
  return (
    <div class="bar">
      <div class="row bar-start">
        <Slot name="bar-start" />
        {view.page && (
          <Menu label={text.page} current={view.page.name || view.page.id}>
            {view.pages.map(({ id, name }) => (
              <MenuItem key={id} checked={id === view.page?.id} onClick={() => studio.showPage(id)}>
                {name || id}
              </MenuItem>
            ))}
          </Menu>
        )}
      </div>
      {view.page && <Sizes view={view} />}
      <div class="row bar-end">
        <Button
          look="plain"
          class="select"
          icon={select.icon}
          aria-label={select.title}
          title={`${select.title} (${keysLabel(select.keys)})`}
          aria-pressed={studio.selecting.value}
          disabled={select.disabled}
          onClick={select.run}
        >
          <span class="roomy">{select.title}</span>
        </Button>
        <Slot name="bar-tools" />
        <CommandButton command={undo} />
        <CommandButton command={redo} />
        <span class="divider" />
        {first && (
          <IconButton
            icon={PanelRight}
            label={text.sidebar}
            aria-expanded={Boolean(open)}
            onClick={() => (open ? studio.close("right") : studio.show(first.id))}
          />
        )}
        <CommandButton command={maximise} />
        <Menu label={text.more} icon={Ellipsis}>
          <MenuCommands />
        </Menu>
        <Slot name="bar-end" />
      </div>
    </div>
  );
}
