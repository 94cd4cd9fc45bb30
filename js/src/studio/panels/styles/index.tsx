import { effect } from "@preact/signals";
import { Braces, Palette, Save, Shuffle, Stamp, SwatchBook } from "lucide";
import { lazy, perStudio, register, services, useStudio } from "../../shared";
import { text } from "./entry.text";
import { makeState, saveStyle, scopedPage } from "./state";

const styles = perStudio(makeState);
const Styles = lazy(() => import("./Styles.lazy"));

const Panel = () => <Styles part="panel" state={styles(useStudio())} />;

function Strip() {
  const state = styles(useStudio());
  return state.trial.value && <Styles part="tour" state={state} />;
}

register({
  panels: [
    {
      id: "styles",
      side: "left",
      order: 20,
      icon: Palette,
      title: () => text.styles,
      view: Panel,
      needs: "gallery",
      wide: true,
      standalone: true,
    },
  ],
  slots: [{ slot: "above-canvas", order: 41, view: Strip }],
  // Fetched ahead, because by the time that they are wanted a cell may be keeping the kernel busy.
  start(studio) {
    let fetched = false;
    async function prefetch() {
      fetched = true;
      const [gallery] = await Promise.all([studio.kernel.call("gallery", {}), studio.load(import("./Styles.lazy"))]);
      styles(studio).gallery.value ??= gallery;
    }
    const ready = () => studio.frame.ready.value && studio.may("gallery");
    // After a failure, the panel asks again and shows the reason.
    return [effect(() => void (!fetched && ready() && prefetch().catch(console.warn)))];
  },
  commands(studio) {
    const state = styles(studio);
    const [noPage, locked] = [!studio.view.value?.page, !studio.editable.value];
    const shuffle = (part: "palette" | "fonts") => ({
      title: part === "palette" ? text.shufflePalette : text.shuffleFonts,
      icon: Shuffle,
      needs: "shuffle_style" as const,
      disabled: locked,
      run: () => studio.act("shuffle_style", { part, page: scopedPage(studio, state) }),
    });
    function showPresets() {
      state.tab.value = "presets";
      studio.show("styles");
    }
    function tour() {
      studio.stage.value = null;
      state.trial.value = {};
    }
    return [
      { title: text.tour, icon: SwatchBook, needs: "gallery", menu: 5, disabled: noPage, run: tour },
      shuffle("palette"),
      shuffle("fonts"),
      {
        title: text.extract,
        icon: Braces,
        needs: "extract_tokens",
        disabled: locked,
        run: () => services.designs.extractTokens(studio),
      },
      { title: text.saveStyle, icon: Save, needs: "save_style", disabled: noPage, run: () => saveStyle(studio, state) },
      { title: text.presets, icon: Stamp, needs: "presets", run: showPresets },
    ];
  },
});
