import { signal } from "@preact/signals";
import { ArrowDown, ArrowUp, Code, CopyPlus, TextCursorInput, Trash2 } from "lucide";
import type { Operations } from "../../../protocol/kernel";
import { type Command, fill, perStudio, services } from "../../shared";
import { text } from "./entry.text";

type Edit = "set_text" | "set_attribute" | "set_style" | `${"remove" | "duplicate" | "move"}_selection`;

/** What the lazy parts share with the first bundle. */
export const editState = perStudio((studio) => {
  /** The Python that makes the last edit. */
  const code = signal("");
  /** Where editing in place was asked for: a point, or with null the selection's first text. */
  const typingAt = signal<{ point: { x: number; y: number } | null } | null>(null);

  async function edit<K extends Edit>(op: K, args: Operations[K]["args"]): Promise<boolean> {
    const made = (await services.picker.state(studio).delivered) ? await studio.act(op, args) : undefined;
    if (made) code.value = made;
    return Boolean(made);
  }

  async function copy() {
    try {
      await navigator.clipboard.writeText(code.value);
      studio.toast({ text: fill(text.copied, { code: code.value }) });
    } catch {
      studio.fail(code.value); // There is no clipboard on plain HTTP, and an error stays until it is dismissed.
    }
  }

  function commands(): Command[] {
    const selection = studio.kernel.latest("selection").value?.selection;
    const disabled = !(studio.editable.value && selection && !selection.lost);
    const all: Command[] = [
      { title: text.editText, icon: TextCursorInput, keys: "f2", run: () => (typingAt.value = { point: null }) },
      { title: text.duplicate, icon: CopyPlus, keys: "mod+d", run: () => edit("duplicate_selection", {}) },
      { title: text.earlier, icon: ArrowUp, keys: "[", run: () => edit("move_selection", { by: -1 }) },
      { title: text.later, icon: ArrowDown, keys: "]", run: () => edit("move_selection", { by: 1 }) },
      { title: text.remove, icon: Trash2, keys: "delete", run: () => edit("remove_selection", {}) },
      { title: text.copy, icon: Code, disabled: !code.value, run: copy },
    ];
    return all.map((command) => ({ needs: "set_text", disabled, ...command }));
  }

  return {
    code,
    typingAt,
    edit,
    commands,
    picker: services.picker.state(studio),
    scope: signal<"element" | "rule" | "token">("element"),
  };
});

export type EditState = ReturnType<typeof editState>;
