import { fill, type Studio } from "../../shared";
import { text } from "./text";

/** Put a design on the canvas. Returns false if the kernel refused. */
export async function openOnCanvas(studio: Studio, slug: string): Promise<boolean> {
  studio.stage.value = null;
  return (await studio.act("open", { slug })) !== undefined;
}

export async function pickWinner(studio: Studio, slug: string, title: string, revision: string | null = null) {
  if ((await openOnCanvas(studio, slug)) && (await studio.act("pick_winner", { revision })) !== undefined)
    studio.toast({ text: fill(text.picked, { title }) });
}
