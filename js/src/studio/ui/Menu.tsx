import { useSignal } from "@preact/signals";
import { Check, ChevronDown, type IconNode } from "lucide";
import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";
import { Button, Icon } from "./Button";

interface MenuProps {
  label: string;
  /** The button shows this, or else only the icon. */
  current?: string;
  icon?: IconNode;
  children: ComponentChildren;
}

const WIDTH = 248;

/** A button with a menu. Its items exist only while it is open. */
export function Menu({ label, current, icon, children }: MenuProps) {
  const id = useId();
  const open = useSignal(false);
  const list = useRef<HTMLDivElement>(null);
  const items = () => [...(list.current?.querySelectorAll<HTMLElement>("button:enabled") ?? [])];

  // The items are rendered while the menu is still hidden, and cannot take the focus until it shows.
  function focusItem({ newState }: ToggleEvent) {
    if (newState === "open") (items().find((item) => item.ariaChecked === "true") ?? items()[0])?.focus();
  }

  function toggled(event: ToggleEvent) {
    const menu = event.currentTarget as HTMLElement;
    const { left, right, top, bottom } = (menu.previousElementSibling as HTMLElement).getBoundingClientRect();
    const start = Math.max(8, current || right < 2 * WIDTH ? Math.min(left, innerWidth - WIDTH - 8) : right - WIDTH);
    const below = innerHeight - bottom;
    const [place, room] =
      below < Math.min(top, 280) ? [`bottom:${innerHeight - top + 4}`, top] : [`top:${bottom + 4}`, below];
    menu.style.cssText = `left:${start}px;${place}px;width:${WIDTH}px;max-height:${room - 16}px`;
    open.value = event.newState === "open";
  }

  function keyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step || event.key === "Escape") event.stopPropagation();
    if (!step) return;
    event.preventDefault();
    const all = items();
    all.at((all.indexOf(event.target as HTMLElement) + step) % all.length)?.focus();
  }

  return (
    <>
      <Button
        look="plain"
        class={current ? "switcher" : "square"}
        icon={icon}
        aria-label={current ? `${label}: ${current}` : label}
        title={label}
        aria-haspopup="menu"
        popoverTarget={id}
      >
        {current && <span class="clip">{current}</span>}
        {current && <Icon icon={ChevronDown} class="small" />}
      </Button>
      <div
        ref={list}
        id={id}
        class="menu"
        role="menu"
        aria-label={label}
        popover="auto"
        onBeforeToggle={toggled}
        onToggle={focusItem}
        onKeyDown={keyDown}
        onClick={() => list.current?.hidePopover()}
      >
        {open.value && children}
      </div>
    </>
  );
}

interface ItemProps {
  icon?: IconNode;
  checked?: boolean;
  disabled?: boolean;
  detail?: string;
  onClick(): unknown;
  children: ComponentChildren;
}

export function MenuItem({ icon, checked, detail, children, ...rest }: ItemProps) {
  const role =
    checked === undefined ? { role: "menuitem" as const } : { role: "menuitemradio" as const, "aria-checked": checked };
  return (
    <button type="button" class="item" {...role} {...rest}>
      <Icon icon={checked ? Check : (icon ?? [])} />
      <span class="clip grow">{children}</span>
      {detail && <span class="muted">{detail}</span>}
    </button>
  );
}
