// Actions that both commands and panels offer.
import { fill, type Studio } from "../../shared";
import { ask, undoable } from "../../ui/ask";
import { text } from "./entry.text";

const LISTED_SKIPPED = 8;

/** Open a design that was just copied from somewhere, and say what the copy lacks. */
export async function openCopy(studio: Studio, slug: string): Promise<void> {
  await studio.kernel.call("open", { slug });
  const skipped = await studio.kernel.call("skipped", {});
  const files = skipped.slice(0, LISTED_SKIPPED).join(", ") + (skipped.length > LISTED_SKIPPED ? ", …" : "");
  if (skipped.length) studio.toast({ text: fill(text.skipped, { files }) });
}

export const newPage = (studio: Studio) =>
  ask(studio, {
    title: text.newPage,
    label: text.name,
    action: text.create,
    run: async (name) => studio.act("show_page", { page: (await studio.kernel.call("add_page", { name })).id }),
  });

export function fork(studio: Studio) {
  const revision = studio.kernel.chosenRevision;
  return ask(studio, {
    title: revision ? text.forkRevision : text.fork,
    label: text.title,
    action: text.create,
    run: async (title) => openCopy(studio, (await studio.kernel.call("fork", { title, revision })).slug),
  });
}

export const rename = (studio: Studio) =>
  ask(studio, {
    title: text.rename,
    label: text.title,
    value: studio.view.value?.design?.title,
    action: text.save,
    run: (title) => studio.kernel.call("set_title", { title }),
  });

export async function extractTokens(studio: Studio): Promise<void> {
  const tokens = await studio.act("extract_tokens", {});
  const count = Object.keys(tokens ?? {}).length;
  if (count) undoable(studio, fill(text.extracted, { count }));
  else if (tokens) studio.toast({ text: text.nothingToExtract });
}
