import type { StyleCard } from "../../../protocol/generated";
import { kernelName, matches, type Studio } from "../../shared";
import { ask } from "../../ui/ask";
import { text as names } from "./entry.text";
import type { State } from "./state";
import { text } from "./text";

/** The styles that pass the gallery's filters, which are also the tour's route. */
export function matching({ gallery, query, group }: State): StyleCard[] {
  return (gallery.value?.styles ?? []).filter(
    (style) =>
      (!group.value || style.group === group.value) &&
      matches(
        query.value,
        ...[style.name, style.group, style.suits].flatMap((it) => [it, kernelName(it)]),
        ...style.keywords,
      ),
  );
}

export function another(styles: StyleCard[], than?: string): StyleCard | undefined {
  const others = styles.filter(({ id }) => id !== than);
  return others[Math.floor(Math.random() * others.length)];
}

export const startFrom = (studio: Studio, state: State, { id, mode }: StyleCard) =>
  ask(studio, {
    title: text.start,
    label: names.title,
    action: names.create,
    async run(title) {
      const { slug } = await studio.kernel.call("create_titled", { title, style: id, mode: state.mode.value ?? mode });
      state.trial.value = null;
      await studio.act("open", { slug });
    },
  });

export function ScopeChoice({ state }: { state: State }) {
  return (
    <select
      aria-label={text.scope}
      value={state.scope.value ?? state.gallery.value?.scope}
      onChange={(event) => (state.scope.value = event.currentTarget.value as "all" | "page")}
    >
      <option value="all">{text.all}</option>
      <option value="page">{text.page}</option>
    </select>
  );
}
