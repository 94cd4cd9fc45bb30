import type { Studio } from "../kit";
import { text } from "../text/explore";
import type { Question } from "./Ask.lazy";

export async function ask(studio: Studio, question: Question): Promise<void> {
  const { default: Ask } = await studio.load(import("./Ask.lazy"));
  studio.dialog.value = <Ask {...question} />;
}

/** Say that something was done, with a way to take it back. */
export function undoable(studio: Studio, done: string): void {
  const { design } = studio.view.value ?? {};
  const run = () => studio.view.value?.design?.id === design?.id && studio.act("undo", {});
  studio.toast({ text: done, action: { label: text.undo, run } });
}
