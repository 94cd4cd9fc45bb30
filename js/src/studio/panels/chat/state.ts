import { computed, signal } from "@preact/signals";
import type { TurnInfo } from "../../../protocol/generated";
import { perStudio, type Studio } from "../../kit";

/** A request: for a new design, about the selection, or about the open design. */
export interface Request {
  text: string;
  about: "new" | "selection" | "design";
}

export const chat = perStudio((studio) => {
  const loaded = studio.kernel.latest("chat");
  return {
    turns: signal<TurnInfo[]>(loaded.value?.turns ?? []),
    model: computed(() => loaded.value?.model),
    typed: signal(""),
    /** Requests made before a model was connected. */
    held: signal<Request[]>([]),
    choosingModel: signal(false),
  };
});

/** Send a request, or keep it until a model is connected. Returns false if the kernel refused it. */
export async function submit(studio: Studio, request: Request): Promise<boolean> {
  const { model, held } = chat(studio);
  const connected = model.value?.connected;
  // In a narrow cell the chat would cover the very change that the person is waiting to see.
  if (!(connected && studio.narrow.value && request.about === "selection")) studio.show("chat");
  if (!connected) {
    held.value = [...held.value, request];
    return true;
  }
  const started =
    request.about === "new" || !studio.view.value?.design
      ? studio.act("describe", { request: request.text })
      : studio.act("send", { request: request.text, about_selection: request.about === "selection" });
  return (await started) !== undefined;
}

/** Add turns or newer states of them. Ids sort by time. */
export function merge(studio: Studio, items: TurnInfo[]): void {
  const { turns } = chat(studio);
  const byId = new Map([...turns.value, ...items].map((item) => [item.turn.id, item]));
  turns.value = [...byId.values()].sort((a, b) => (a.turn.id < b.turn.id ? -1 : 1));
}
