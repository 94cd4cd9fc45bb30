import { effect, signal, untracked } from "@preact/signals";
import type { Described } from "../../../frame/describe";
import type { Direction } from "../../../frame/features/picker";
import type { FrameNotes, Rect } from "../../../protocol/frame";
import type { RuleTest } from "../../../protocol/generated";
import { perStudio, type Studio } from "../../shared";

export const ARROWS: Record<string, Direction | undefined> = {
  ArrowUp: "parent",
  ArrowDown: "child",
  ArrowLeft: "previous",
  ArrowRight: "next",
};

export const picker = perStudio(() => ({
  hovered: signal<FrameNotes["hovered"]>(null),
  /** The frame's account of the selection, which is there before the kernel's. */
  picked: signal<Described | null>(null),
  box: signal<Rect | null>(null),
  /** The boxes of marked elements: the rest of the selection, and pins. */
  marks: signal<Record<string, (Rect | null)[] | undefined>>({}),
  /** Counts picks while the editor is open, and is 0 while it is closed. */
  editing: signal(0),
  typed: signal(""),
  resizes: signal(0),
  /** Settles once the kernel has the latest pick, to whether it took it. */
  delivered: Promise.resolve(true),
  inFlight: 0,
  /** The latest pick that began a selection. An earlier one need not reach the kernel. */
  first: null as Described | null,
  /** The pick was asked for from the Studio, so it counts although Select is off. */
  expected: false,
  async expectPick<Result>(picking: Promise<Result>): Promise<Result> {
    this.expected = true;
    return picking.finally(() => (this.expected = false));
  },
  tests: { key: "", list: Promise.resolve<RuleTest[]>([]) },
}));

async function withRules(studio: Studio, { trail: _, ...described }: Described) {
  const state = picker(studio);
  const { design, revision } = studio.view.value ?? {};
  const key = [design?.id, revision, described.file, studio.frame.version.value].join();
  if (state.tests.key !== key) state.tests = { key, list: studio.kernel.call("rule_tests", { file: described.file }) };
  return { ...described, rules: (await studio.frame.call("rules", await state.tests.list)) ?? [] };
}

async function deliver(studio: Studio, described: Described, add: boolean): Promise<boolean> {
  const state = picker(studio);
  state.inFlight++;
  if (!add) state.first = described;
  try {
    const pick = await withRules(studio, described);
    if (add || state.first === described) await studio.kernel.call("select", { pick, add });
    return true;
  } catch (error) {
    studio.fail(error);
    return false;
  } finally {
    state.inFlight--;
    // The pick may have left the selection, and then the frame must be told what remains.
    if (add) state.resizes.value++;
  }
}

/** Select an element from the Studio's side: by its path, or by a step from the selection. */
export async function moveSelection(studio: Studio, to: number[] | Direction): Promise<void> {
  await picker(studio).expectPick<unknown>(
    Array.isArray(to) ? studio.frame.call("pick", to) : studio.frame.call("move", to),
  );
}

/** Select an element by its place in a file, once the preview shows that file. */
export async function reveal(studio: Studio, place: { file: string; hash: string; source: number; below: number[] }) {
  const { frame } = studio;
  studio.stage.value = null;
  if ((await studio.act("show_page", { page: place.file })) === undefined) return false;
  if (frame.page.value?.file !== place.file || !frame.ready.value) {
    await new Promise((resolve) => {
      const stop = frame.on("ready", () => resolve(stop()));
    });
  }
  return Boolean(await picker(studio).expectPick(frame.call("pick-source", place)));
}

export const mayAsk = (studio: Studio) => studio.may("send") && !studio.view.value?.design?.frozen;

/** Open the editor beside the pick. Where nothing can be changed, a pick is for looking at. */
export function askAbout(studio: Studio): void {
  if (mayAsk(studio)) picker(studio).editing.value++;
  else studio.show("inspect");
}

export function clearSelection(studio: Studio): void {
  picker(studio).editing.value = 0;
  void studio.act("select", { pick: null });
}

/** Show the kernel's selection in the frame again after each edit, reload or resize, and send back what changed. */
function followSelection(studio: Studio): () => void {
  const state = picker(studio);
  let shown = "";
  return effect(() => {
    const selection = studio.kernel.latest("selection").value?.selection;
    const place = selection &&
      !selection.lost && {
        hash: selection.hash,
        source: selection.source,
        below: selection.origin === "script" ? selection.pick.below : [],
      };
    const key = JSON.stringify([place, studio.frame.version.value, state.resizes.value]);
    if (key === shown || state.inFlight > 1 || (state.inFlight && !place) || !studio.frame.ready.value) return;
    const justPicked = state.inFlight > 0;
    shown = key;
    if (justPicked) return;
    untracked(async () => {
      const described = await studio.frame.call("show", place || null);
      if (key !== shown || state.inFlight) return;
      if (described || !place) state.picked.value = described ?? null;
      if (!selection) state.editing.value = 0;
      if (described) await studio.act("measure", { pick: await withRules(studio, described) });
    });
  });
}

export function startPicking(studio: Studio): (() => void)[] {
  const { frame, selecting } = studio;
  const state = picker(studio);
  return [
    effect(() => {
      void (frame.page.value && frame.call("selecting", selecting.value));
      if (!selecting.value) state.editing.value = 0;
    }),
    frame.on("hello", () => {
      state.box.value = null;
      state.marks.value = {};
      state.hovered.value = null;
    }),
    frame.on("resized", () => state.resizes.value++),
    frame.on("hovered", (hovered) => (state.hovered.value = hovered)),
    frame.on("selected-box", (box) => (state.box.value = box)),
    frame.on("key", (key) => ARROWS[key] && selecting.value && moveSelection(studio, ARROWS[key])),
    frame.on("picked", ({ add, ...described }) => {
      if (!selecting.value && !state.expected) return;
      state.picked.value = described;
      state.hovered.value = null;
      // With Comments open a pick is for a note, and Enter must not start the agent.
      if (!state.expected && studio.openPanel("left")?.id === "comments") state.editing.value = 0;
      else if (!state.expected) askAbout(studio);
      state.delivered = deliver(studio, described, add === true);
    }),
    frame.on("marked", (marked) => (state.marks.value = { ...state.marks.value, [marked.group]: marked.boxes })),
    effect(() => {
      const { others = [], hash = "" } = studio.kernel.latest("selection").value?.selection ?? {};
      const places = others.map((place) => ({ ...place, hash }));
      if (frame.version.value) void frame.call("mark", { group: "others", places });
    }),
    followSelection(studio),
  ];
}
