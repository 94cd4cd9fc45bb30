import { Dices, Save, SearchX } from "lucide";
import { useMemo } from "preact/hooks";
import type { StyleCard } from "../../../protocol/generated";
import { Empty, fill, IconButton, kernelName, Search, Segmented, useStudio } from "../../shared";
import { previewStack, useFontPreview } from "../../ui/useFontPreview";
import { another, matching, startFrom } from "./actions";
import { text as names } from "./entry.text";
import { type Mode, type State, saveStyle } from "./state";
import { text } from "./text";

/** A small page, painted with the style's tokens as the examples paint theirs. */
function Sample({ style, mode }: { style: StyleCard; mode: Mode }) {
  const { "--font-display": display, "--font-body": body } = style[mode];
  const fonts = { "--font-display": previewStack(display), "--font-body": previewStack(body) };
  return (
    <span ref={useFontPreview<HTMLElement>([display, body])} class="style-sample" aria-hidden="true">
      <span class="style-page" style={{ ...style[mode], ...fonts } as Record<string, string>}>
        <span class="style-title">{style.name}</span>
        <span class="style-panel">
          <span class="style-figure">
            <small>{text.figure}</small>
            <b>48.2</b>
          </span>
          <span class="style-bars">
            {[1, 2, 3, 4, 5, 6].map((series) => (
              <i key={series} style={{ background: `var(--chart-${series})`, height: `${100 - series * 11}%` }} />
            ))}
          </span>
          <span class="style-action">{text.action}</span>
        </span>
      </span>
    </span>
  );
}

function Card({ style, state, choose }: { style: StyleCard; state: State; choose(style: StyleCard): void }) {
  const mode = state.mode.value ?? style.mode;
  const sample = useMemo(() => <Sample style={style} mode={mode} />, [style, mode]);
  return (
    <button
      type="button"
      class="style-card"
      title={style.guidance}
      aria-pressed={state.trial.value?.style === style.id}
      onClick={() => choose(style)}
    >
      {sample}
      <strong class="clip">{kernelName(style.name)}</strong>
      <span class="muted clip">{kernelName(style.suits)}</span>
    </button>
  );
}

export function Gallery({ state }: { state: State }) {
  const studio = useStudio();
  const styles = matching(state);
  const groups = new Set(state.gallery.value?.styles.map(({ group }) => group));

  function choose(style: StyleCard | undefined) {
    if (!style) return;
    if (!studio.view.value?.page) return void startFrom(studio, state, style);
    studio.present(null);
    state.trial.value = { style: style.id };
  }

  return (
    <>
      <div class="stack styles-filters">
        <div class="row">
          <Search class="grow" label={text.search} value={state.query} />
          <IconButton
            icon={Dices}
            label={text.random}
            onClick={() => choose(another(styles, state.trial.value?.style))}
          />
          <IconButton
            icon={Save}
            label={names.saveStyle}
            disabled={!studio.view.value?.page}
            onClick={() => saveStyle(studio, state)}
          />
        </div>
        <div class="row">
          <select
            aria-label={text.group}
            value={state.group.value}
            onChange={(event) => (state.group.value = event.currentTarget.value)}
          >
            <option value="">{text.everyGroup}</option>
            {[...groups].map((group) => (
              <option key={group} value={group}>
                {kernelName(group)}
              </option>
            ))}
          </select>
          <span class="muted grow clip">
            {styles.length === 1 ? text.one : fill(text.count, { count: styles.length })}
          </span>
          <Segmented
            label={text.mode}
            of={["drawn", "light", "dark"]}
            names={text}
            chosen={{ value: state.mode.value ?? "drawn" }}
            onChoose={(mode) => (state.mode.value = mode === "drawn" ? undefined : mode)}
          />
        </div>
        {state.copy.value?.out_of_reach && <p class="notice">{text.outOfReach}</p>}
      </div>
      {!styles.length && <Empty icon={SearchX} title={text.none} hint={text.noneHint} />}
      <div class="scroll style-cards">
        {styles.map((style) => (
          <Card key={style.id} style={style} state={state} choose={choose} />
        ))}
      </div>
    </>
  );
}
