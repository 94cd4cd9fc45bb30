import type { Studio } from "../shared";
import type { Question } from "./Ask.lazy";
import { text } from "./text";

export async function ask(studio: Studio, question: Question): Promise<void> {
  const { default: Ask } = await studio.load(import("./Ask.lazy"));
  studio.dialog.value = <Ask {...question} />;
}

/** Say that something was done, with a way to take it back. */
export function undoable(studio: Studio, done: string): void {
  const toast = { text: done, action: { label: text.undo, run: () => studio.act("undo", {}) } };
  const history = studio.kernel.latest("history");
  const commit = history.peek()?.commit;
  studio.toast(toast);
  // After another step, or in another design, Undo would take back something else.
  const stop = history.subscribe((now) => {
    if (now?.commit === commit) return;
    studio.dismiss(toast);
    stop();
  });
}
