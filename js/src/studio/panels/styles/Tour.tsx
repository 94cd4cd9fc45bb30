import { effect } from "@preact/signals";
import { ChevronLeft, ChevronRight, Ellipsis, FilePlus, Moon, Paintbrush, Trash2, Type, X } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, fill, IconButton, kernelName, Menu, MenuItem, useStudio } from "../../shared";
import { ask, undoable } from "../../ui/ask";
import { another, matching, ScopeChoice, startFrom } from "./actions";
import { text as names } from "./entry.text";
import { type State, scopedPage } from "./state";
import { text } from "./text";
import { useTourFonts } from "./useTourFonts";

function tried({ gallery, trial, copy, mode: chosen }: State) {
  const { styles = [], colours = [], fonts: fontNames = [] } = gallery.value ?? {};
  const find = (id?: string) => styles.find((style) => style.id === id);
  const [style, palette, fonts] = [trial.value?.style, trial.value?.palette, trial.value?.fonts].map(find);
  const mode = chosen.value ?? (style ?? palette)?.mode ?? "light";
  const tokens = { ...copy.value?.tokens, ...style?.[mode] } as Record<string, string>;
  for (const [source, taken] of [[palette, colours] as const, [fonts, fontNames] as const]) {
    for (const name of source ? taken : []) tokens[name] = source?.[mode][name] ?? "";
  }
  return { style, palette, fonts, mode, tokens };
}

/** A strip whose arrows try each style in the preview. A step never waits for the kernel. */
export function Tour({ state }: { state: State }) {
  const studio = useStudio();
  const strip = useRef<HTMLFieldSetElement>(null);
  const route = matching(state);
  const { style, palette, fonts, mode, tokens } = tried(state);
  const index = route.findIndex(({ id }) => id === style?.id);
  const name = kernelName(style?.name ?? "");
  useTourFonts(tokens, route[index + 1]?.light);
  const end = () => (state.trial.value = null);

  function step(by: number) {
    const styles = matching(state);
    const at = styles.findIndex(({ id }) => id === state.trial.value?.style);
    state.trial.value = { style: styles.at((Math.max(at, Math.min(-by, 0)) + by) % styles.length)?.id };
  }

  useLayoutEffect(() => {
    const { frame, root } = studio;
    const design = studio.view.value?.design?.id;
    if (!state.trial.value?.style) step(1);
    if (!root.activeElement?.closest(".style-cards")) strip.current?.focus({ preventScroll: true });
    // An effect runs as the signal changes, so the frame hears of a step before this strip is drawn again.
    const stop = effect(() => {
      if (studio.view.value?.design?.id !== design) end();
      else if (frame.page.value && frame.ready.value) void frame.call("tryTokens", tried(state).tokens);
    });
    const stopCopy = effect(() => {
      if (frame.page.value && frame.ready.value) void frame.call("tryCopy", state.copy.value ?? null);
    });
    function keyDown(event: Event) {
      const { key, target, altKey, metaKey } = event as KeyboardEvent;
      const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const ours = (target as Element).closest(".style-tour, .style-cards") || (target as Element).matches(".studio");
      if (!ours || altKey || metaKey || (target as Element).closest("select, .menu") || !(by || key === "Escape"))
        return;
      event.preventDefault();
      if (by) step(by);
      else end();
    }
    root.addEventListener("keydown", keyDown, true);
    return () => {
      stop();
      stopCopy();
      void frame.call("tryCopy", null);
      root.removeEventListener("keydown", keyDown, true);
      void frame.call("tryTokens", null);
      if (!root.activeElement || strip.current?.contains(root.activeElement)) studio.focus();
    };
  }, []);

  function shuffle(part: "palette" | "fonts") {
    const trial = state.trial.value;
    state.trial.value = {
      ...trial,
      [part]: another(state.gallery.value?.styles ?? [], trial?.[part] ?? trial?.style)?.id,
    };
  }

  async function apply() {
    const little = state.copy.value?.out_of_reach;
    const seen = await studio.frame.call("ownTokens", Object.keys(tried(state).tokens));
    if (!(await studio.act("mix_style", { ...state.trial.value, mode, seen, page: scopedPage(studio, state) }))) return;
    end();
    undoable(studio, fill(little ? text.appliedLittle : text.applied, { name }));
  }

  const remove = () =>
    ask(studio, {
      title: fill(text.removeAsk, { name }),
      action: text.delete,
      async run() {
        await studio.kernel.call("delete_style", { style: style?.id ?? "" });
        end();
        state.gallery.value = await studio.kernel.call("gallery", {});
      },
    });

  const about = [
    index >= 0 && fill(text.position, { index: index + 1, count: route.length }),
    palette && fill(text.coloursOf, { name: kernelName(palette.name) }),
    fonts && fill(text.fontsOf, { name: kernelName(fonts.name) }),
    !(palette || fonts) && kernelName(style?.suits ?? ""),
  ];
  return (
    <fieldset ref={strip} class="banner style-tour" aria-label={text.tour} title={text.keys} tabIndex={-1}>
      <IconButton icon={ChevronLeft} label={text.previous} onClick={() => step(-1)} />
      <IconButton icon={ChevronRight} label={text.next} onClick={() => step(1)} />
      <div class="grow style-about" role="status">
        <strong class="clip">{name || text.own}</strong>
        <span class="clip">{about.filter(Boolean).join(" · ")}</span>
      </div>
      <IconButton
        icon={Moon}
        label={text.dark}
        aria-pressed={mode === "dark"}
        onClick={() => (state.mode.value = mode === "dark" ? "light" : "dark")}
      />
      <IconButton icon={Paintbrush} label={names.shufflePalette} onClick={() => shuffle("palette")} />
      <IconButton icon={Type} label={names.shuffleFonts} onClick={() => shuffle("fonts")} />
      <Menu label={text.more} icon={Ellipsis}>
        <MenuItem icon={FilePlus} disabled={!style} onClick={() => style && startFrom(studio, state, style)}>
          {text.start}
        </MenuItem>
        {style?.group === "Custom" && (
          <MenuItem icon={Trash2} onClick={remove}>
            {text.remove}
          </MenuItem>
        )}
      </Menu>
      <div class="row">
        <ScopeChoice state={state} />
        <Button look="primary" disabled={!(studio.editable.value && (style || palette || fonts))} onClick={apply}>
          {text.apply}
        </Button>
        <IconButton icon={X} label={text.end} onClick={end} />
      </div>
    </fieldset>
  );
}
