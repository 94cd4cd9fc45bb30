import { useSignal } from "@preact/signals";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Command } from "../registry";
import { useStudio } from "../studio";
import { Icon } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ListOption } from "../ui/ListOption";
import { matches } from "../ui/Search";
import { keysLabel } from "./keys";
import { text } from "./text";

const SHOWN = 60;

/** A list of commands to search and run from the keyboard. */
export function Palette({ title, hint, commands }: { title: string; hint: string; commands: Command[] }) {
  const studio = useStudio();
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const query = useSignal("");
  const active = useSignal(0);
  const begins = ({ title }: Command) => Number(title.toLowerCase().startsWith(query.value.trim().toLowerCase()));
  const found = commands
    .filter(({ disabled, title }) => !disabled && matches(query.value, title))
    .sort((a, b) => begins(b) - begins(a))
    .slice(0, SHOWN);

  useLayoutEffect(() => list.current?.children[active.value]?.scrollIntoView({ block: "nearest" }), [active.value]);

  function run(command: Command | undefined) {
    studio.dialog.value = null;
    // After the dialog has closed and given the focus back, so that the command can take it.
    setTimeout(() => command?.run());
  }

  function keyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (step) active.value = (active.value + step + found.length) % (found.length || 1);
    else run(found[active.value]);
  }

  return (
    <Dialog title={title} bare>
      <input
        class="palette-query"
        role="combobox"
        aria-label={hint}
        aria-expanded="true"
        aria-controls={id}
        aria-activedescendant={found.length ? `${id}-${active.value}` : undefined}
        placeholder={hint}
        onInput={(event) => {
          query.value = event.currentTarget.value;
          active.value = 0;
        }}
        onKeyDown={keyDown}
      />
      <div ref={list} id={id} class="palette-list" role="listbox" aria-label={title}>
        {found.map((command, index) => (
          <ListOption key={index} id={`${id}-${index}`} active={index === active.value} onClick={() => run(command)}>
            <Icon icon={command.icon ?? []} />
            <span class="grow clip">{command.title}</span>
            <span class="muted">{keysLabel(command.keys)}</span>
          </ListOption>
        ))}
      </div>
      {!found.length && <p class="padded muted">{text.noCommand}</p>}
    </Dialog>
  );
}
