import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Cards, DeckInfo } from "../../../protocol/generated";
import { pageDrafts, useStored, useStudio } from "../../shared";
import { useSaving } from "../../ui/useSaving";

export type Edit = (cards: Cards) => Partial<Cards>;

/** What is shown and could not be saved, and why. `version` is that of the file it was edited from. */
interface Draft {
  cards: Cards;
  saved: Cards;
  version: string;
  refusal: string;
}

const LISTS = ["entries", "scripts", "knowledge"] as const;

/** The deck as it is shown. Each edit is saved at once, even while another field holds a value that was refused. */
export function useDeck() {
  const { kernel } = useStudio();
  const [info, cards, saved] = [useSignal<DeckInfo>(), useSignal<Cards>(), useSignal<Cards>()];
  const [version, refusal] = [useSignal(""), useSignal("")];
  const { failure, inTurn } = useSaving();
  const drafts = pageDrafts<Draft>("deck");

  async function load(discard = false) {
    const read = await kernel.call("deck", {});
    if (discard) drafts.delete(read.path);
    const draft = drafts.get(read.path);
    if (draft && !info.value) {
      [cards.value, saved.value] = [draft.cards, draft.saved];
      [version.value, refusal.value] = [draft.version, draft.refusal];
    } else if (discard || cards.value === saved.value) {
      cards.value = saved.value = read.state.offered ?? read.state.cards;
      [version.value, refusal.value] = [read.state.version, ""];
    }
    info.value = read;
  }
  useEffect(() => void inTurn(load), [useStored("deck")]);

  /** Returns why the cards were refused, if they were. */
  async function save(next: Cards): Promise<string> {
    try {
      version.value = await kernel.call("save_deck", { cards: next, expect: version.value });
      saved.value = next;
      return "";
    } catch (error) {
      return (error as Error).message;
    }
  }

  function change(edit: Edit) {
    const edited = (from: Cards) => ({ ...from, ...edit(from) });
    const [before, path] = [cards.value as Cards, info.value?.path ?? ""];
    const next = edited(before);
    cards.value = next;
    void inTurn(async () => {
      const good = saved.value as Cards;
      refusal.value = await save(next);
      if (!refusal.value) return drafts.delete(path);
      // An edit names cards by position, so it fits the saved deck only while both have the same cards.
      if (good !== before && LISTS.every((list) => good[list].length === before[list].length)) await save(edited(good));
      return drafts.set(path, {
        cards: next,
        saved: saved.value as Cards,
        version: version.value,
        refusal: refusal.value,
      });
    });
  }

  const andReload = (work?: () => Promise<unknown>) =>
    inTurn(async () => Promise.resolve(work?.()).then(() => load(true)));
  return { info, cards, version, failure: refusal.value || failure.value, change, andReload };
}
