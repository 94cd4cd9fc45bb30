import { computed, signal } from "@preact/signals";
import type { Turn, TurnInfo } from "../../../protocol/generated";
import { pageDrafts, perStudio, type Studio } from "../../shared";

/** A request: for a new design, about the selection, or about the open design. */
export interface Request {
  text: string;
  about: "new" | "selection" | "design";
  /** Without it: the design agent where it can act, else the coding agent. */
  to?: "designer" | "coder";
  /** The coding agent's turn that it answers. */
  replyTo?: Turn;
}

/** What is typed in the chat. It outlasts the Studio, and the next one that opens the same design takes it up. */
function unsentText(studio: Studio) {
  const [kept, typed] = [pageDrafts<string>("chat"), signal("")];
  let design = "";
  const keep = (text: string) => void (text ? kept.set(design, text) : kept.delete(design));
  typed.subscribe(keep);
  computed(() => studio.view.value?.design?.id ?? "").subscribe((opened) => {
    if (typed.value) kept.delete(design);
    design = opened;
    typed.value ||= kept.get(design) ?? "";
    keep(typed.value);
  });
  return typed;
}

export const chat = perStudio((studio) => {
  const loaded = studio.kernel.latest("chat");
  return {
    turns: signal<TurnInfo[]>(loaded.value?.turns ?? []),
    model: computed(() => loaded.value?.model),
    /** The name of the connected coding agent. */
    coder: computed(() => studio.kernel.latest("coder").value?.status.connected),
    /** The turn whose offer to freeze was turned down. */
    declined: signal<string | undefined>(),
    typed: unsentText(studio),
    /** Paths of the design's images that go with the next request. */
    attached: signal<string[]>([]),
    /** The coding agent's turn that the person chose not to answer. */
    left: signal<string | undefined>(),
    choosingModel: signal(false),
  };
});

/** Show the chat with the cursor in its field, and a request there for the person to finish or send. */
export function compose(studio: Studio, request = chat(studio).typed.value): void {
  chat(studio).typed.value = request;
  studio.show("chat");
  requestAnimationFrame(() =>
    studio.root.querySelector<HTMLElement>(".chat-foot textarea")?.focus({ preventScroll: true }),
  );
}

export function runningTurn(studio: Studio) {
  if (studio.kernel.connection.value === "gone") return undefined;
  return chat(studio).turns.value.find(({ turn }) => turn.status === "running")?.turn;
}

/** Whether requests about a frozen design go to an implementing agent: a connected one, or ours once it has begun. */
export function isImplementing(studio: Studio): boolean {
  const { coder, turns } = chat(studio);
  const begun = studio.may("implement") && turns.value.some(({ turn }) => turn.by_coder);
  return Boolean(studio.view.value?.design?.frozen && (coder.value || begun));
}

/** The turn that a message in the chat answers: the last one, if a coding agent took it and can take the next. */
export function awaitingReply(studio: Studio): Turn | undefined {
  const { turns, coder, left } = chat(studio);
  const turn = turns.value.at(-1)?.turn;
  if (!turn?.by_coder || turn.id === left.value || !studio.may("send_to_coder")) return undefined;
  // Freezing or thawing since then changed what a request is about.
  const sameStage = turn.while_frozen === Boolean(studio.view.value?.design?.frozen);
  return sameStage && (coder.value || turn.project) ? turn : undefined;
}

/** Send a request. Without a model, the kernel holds it. Returns false if the kernel refused it. */
export async function submit(studio: Studio, request: Request): Promise<boolean> {
  const { model, coder, attached } = chat(studio);
  const designerCan = model.value?.connected && !studio.view.value?.design?.frozen;
  const coderCan = coder.value || (request.about !== "new" && isImplementing(studio));
  const toCoder = Boolean(request.replyTo || (coderCan && (request.to ? request.to === "coder" : !designerCan)));
  const connected = toCoder || model.value?.connected;
  // In a narrow cell the chat would cover the very change that the person is waiting to see.
  if (!(connected && studio.narrow.value && request.about === "selection")) studio.show("chat");
  if (request.about === "new" || !studio.view.value?.design)
    return (await studio.act("describe", { request: request.text, by_coder: toCoder })) !== undefined;
  const images = attached.value;
  const message = { request: request.text, about_selection: request.about === "selection", images };
  const started = toCoder
    ? studio.act("send_to_coder", { ...message, reply_to: request.replyTo?.id ?? null })
    : studio.act("send", message);
  const sent = (await started) !== undefined;
  if (sent) attached.value = attached.value.filter((path) => !images.includes(path));
  return sent;
}

/** Add turns or newer states of them. Ids sort by time. */
export function merge(studio: Studio, items: TurnInfo[]): void {
  const { turns } = chat(studio);
  const byId = new Map([...turns.value, ...items].map((item) => [item.turn.id, item]));
  turns.value = [...byId.values()].sort((a, b) => (a.turn.id < b.turn.id ? -1 : 1));
}
