import { useSignal } from "@preact/signals";
import { SlidersHorizontal } from "lucide";
import type { Knob } from "../../../protocol/generated";
import { Empty, Failure, matches, Search, useLoaded, useStudio } from "../../shared";
import { Section } from "../../ui/Section";
import { Control } from "./Control";
import type { EditState } from "./state";
import { text } from "./text";

const TITLES = { color: "colours", number: "numbers", font: "fonts", choice: "other", text: "other" } as const;

export default function Knobs({ editState }: { editState: EditState }) {
  const studio = useStudio();
  const filter = useSignal("");
  const { design, page, size } = studio.view.value ?? {};
  const where = { page: page?.id, viewport: size };
  const { value: knobs, error } = useLoaded(
    () => studio.kernel.call("knobs", where),
    [design?.id, page?.id, size?.join(), studio.kernel.latest("history").value?.commit],
  );
  if (error) return <Failure of={error} />;
  if (!knobs) return null;
  if (!knobs.length) return <Empty icon={SlidersHorizontal} title={text.noTokens} hint={text.noTokensHint} />;

  const values = new Map(knobs.map(({ name, value }) => [`var(${name})`, value]));

  function control({ name, value, kind, selector, slider, choices }: Knob) {
    const withUnit = (typed: string) => typed.trim() + (/^-?[\d.]+$/.test(typed.trim()) ? (slider?.unit ?? "") : "");
    // A font's name that lacks its quotes, which the kernel adds, would show as the browser's default font.
    const shows = (typed: string) =>
      kind !== "font" || !CSS.supports("font-family", value) || CSS.supports("font-family", typed);
    async function commit(typed: string) {
      if ((await studio.act("set_knob", { name, value: withUnit(typed), ...where })) === undefined) return false;
      const [token, next, id] = [name, withUnit(typed), page?.id].map((item) => JSON.stringify(item));
      editState.code.value = `design.knobs.set(${token}, ${next}, page=${id}, viewport=(${size?.join(", ")}))`;
      return true;
    }
    return (
      <Control
        key={name}
        label={name.slice(2)}
        value={value}
        colour={kind === "color"}
        font={kind === "font"}
        resolved={value.replace(/var\([\w-]+\)/g, (token) => values.get(token) ?? token)}
        slider={slider}
        step={slider?.step}
        signed={Boolean(slider && slider.min < 0)}
        choices={choices}
        disabled={!studio.editable.value}
        onTry={(typed) =>
          studio.frame.call("try-style", typed && shows(typed) ? { selector, name, value: withUnit(typed) } : null)
        }
        onCommit={commit}
      />
    );
  }

  const matching = knobs.filter(({ name }) => matches(filter.value, name));
  return (
    <div class="scroll token-knobs">
      <Search label={text.filter} value={filter} />
      {[...new Set(Object.values(TITLES))].map((title) => {
        const members = matching.filter(({ kind }) => TITLES[kind] === title);
        return members.length ? (
          <Section key={title} title={text[title]} open>
            {members.map(control)}
          </Section>
        ) : null;
      })}
    </div>
  );
}
