import { useSignal } from "@preact/signals";
import { SearchX } from "lucide";
import { fontFace } from "../../../protocol/fontFace";
import type { Font } from "../../../protocol/generated";
import { Dialog, Empty, Failure, matches, Search, Segmented, useLoaded, useStudio } from "../../shared";
import { previewFamily, previewStack, useFontPreview } from "../../ui/useFontPreview";
import { text } from "./pickers.text";

const KINDS = ["all", "sans", "serif", "display", "mono"] as const;

function FontChoice({ font, current, choose }: { font: Font; current: boolean; choose(): void }) {
  const { kernel } = useStudio();
  const ref = useFontPreview<HTMLButtonElement>(font.kind === "uploaded" ? [] : [font.stack]);
  useLoaded(async () => {
    const faces = font.kind === "uploaded" ? await kernel.call("uploaded_font_preview", { family: font.family }) : [];
    for (const face of faces) document.fonts.add(fontFace(face, previewFamily(face.family)));
  }, []);
  const scripts = font.scripts.map((script) => text[script as keyof typeof text]);
  return (
    <button ref={ref} type="button" aria-pressed={current} onClick={choose}>
      <span class="font-name clip" style={{ fontFamily: previewStack(font.stack) }}>
        {font.family}
      </span>
      <span class="muted clip">{[text[font.kind], scripts.join(", ")].filter(Boolean).join(" · ")}</span>
    </button>
  );
}

/** Each font in its own letters. `choose` gets a value for font-family. */
export function FontPicker({ value, choose }: { value: string; choose(stack: string): void }) {
  const studio = useStudio();
  const [query, kind] = [useSignal(""), useSignal<(typeof KINDS)[number]>("all")];
  const { value: fonts, error } = useLoaded(() => studio.kernel.call("fonts", {}), []);
  const found = fonts?.filter((font) => matches(query.value, font.family) && ["all", font.kind].includes(kind.value));
  const first = value.split(",")[0]?.replace(/["']/g, "").trim();
  return (
    <Dialog title={text.chooseFont}>
      <div class="stack picker-dialog">
        <div class="row">
          <Search class="grow" label={text.searchFonts} value={query} />
          <Segmented label={text.kind} of={KINDS} names={text} chosen={kind} />
        </div>
        <Failure of={error} />
        <div class="choices font-choices">
          {found?.map((font) => (
            <FontChoice
              key={font.kind + font.family}
              font={font}
              current={font.family === first}
              choose={() => {
                studio.dialog.value = null;
                choose(font.stack);
              }}
            />
          ))}
          {found?.length === 0 && <Empty icon={SearchX} title={text.noFont} hint={text.noFontHint} />}
        </div>
        <p class="muted">{text.fontsHint}</p>
      </div>
    </Dialog>
  );
}
