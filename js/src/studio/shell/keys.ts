import type { Studio } from "../studio";

const MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);

export function keysLabel(keys: string | undefined): string | undefined {
  const names: Record<string, string> = MAC ? { mod: "⌘", shift: "⇧" } : { mod: "Ctrl", shift: "Shift" };
  return keys
    ?.split("+")
    .map((key) => names[key] ?? key.toUpperCase())
    .join(MAC ? "" : "+");
}

/** Escape closes one thing at a time, innermost first. */
export function stepBack(studio: Studio): void {
  if (studio.stage.value) studio.stage.value = null;
  else if (studio.selecting.value) studio.selecting.value = false;
  else studio.maximised.value = false;
}

/** A key press as a command names it, such as "mod+shift+z". */
export function keysOf(event: KeyboardEvent): string {
  const pressed = [(event.ctrlKey || event.metaKey) && "mod", event.shiftKey && "shift", event.key?.toLowerCase()];
  return pressed.filter(Boolean).join("+");
}

export function runShortcut(studio: Studio, event: KeyboardEvent): void {
  // The notebook acts on keys that bubble up to it, such as arrows moving between cells.
  event.stopPropagation();
  if (event.defaultPrevented || event.isComposing || event.altKey || studio.dialog.value) return;
  if (event.key === "Escape") {
    stepBack(studio);
    return;
  }
  const keys = keysOf(event);
  const typing = (event.target as Element).closest("input, textarea, select, [contenteditable]");
  const command = typing && keys !== "mod+k" ? undefined : studio.commands().find((item) => item.keys === keys);
  if (command && !command.disabled) {
    event.preventDefault();
    command.run();
  }
}
