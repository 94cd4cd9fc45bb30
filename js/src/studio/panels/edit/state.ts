import { signal } from "@preact/signals";
import { ArrowDown, ArrowUp, Code, CopyPlus, Shapes, TextCursorInput, Trash2 } from "lucide";
import { h } from "preact";
import type { Operations } from "../../../protocol/kernel";
import { type Command, fill, perStudio, services } from "../../shared";
import { copyAndTell } from "../../ui/clipboard";
import { text } from "./entry.text";

type Edit = "set_text" | "set_attribute" | "set_style" | "place_icon" | `${"remove" | "duplicate" | "move"}_selection`;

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

  const copy = () => copyAndTell(studio, code.value, fill(text.copied, { code: code.value }));

  async function chooseIcon(title: string, of: number) {
    const { IconPicker } = await studio.load(import("./pickers.lazy"));
    studio.dialog.value = h(IconPicker, { title, choose: (name) => edit("place_icon", { of, name }) });
  }

  function commands(): Command[] {
    const selection = studio.kernel.latest("selection").value?.selection;
    const disabled = !(studio.editable.value && selection && !selection.lost);
    const tag = selection?.pick.tag;
    const iconTitle = tag === "svg" || (tag === "i" && !selection?.pick.text) ? text.swapIcon : text.addIcon;
    const all: Command[] = [
      { title: text.editText, icon: TextCursorInput, keys: "f2", run: () => (typingAt.value = { point: null }) },
      { title: iconTitle, icon: Shapes, run: () => chooseIcon(iconTitle, selection?.serial ?? 0) },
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
