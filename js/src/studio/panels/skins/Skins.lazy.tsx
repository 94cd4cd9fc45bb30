import "./skins.css";
import { Check, Sparkles, SwatchBook, Trash2, Upload } from "lucide";
import type { Skin } from "../../../protocol/generated";
import { Button, fill, Icon, IconButton, Palette, useLoaded, useStored, useStudio } from "../../shared";
import { ask } from "../../ui/ask";
import { chooseFiles } from "../../ui/files";
import { sendFile } from "../../ui/upload";
import { text } from "./text";

const BUILT_IN = ["jupyter", "light", "dark", "monochrome"] as const;

function Swatch({ tokens }: { tokens: Skin["tokens"] }) {
  const [surface, ink, brand] = [
    tokens["--surface"] ?? "var(--jp-layout-color1, #fff)",
    tokens["--ink"] ?? "var(--jp-ui-font-color0, #000)",
    tokens["--brand"] ?? "var(--jp-brand-color1, #1976d2)",
  ];
  return (
    <span class="skin-swatch" style={{ backgroundColor: surface }}>
      <i style={{ backgroundColor: ink }} />
      <i style={{ backgroundColor: brand }} />
    </span>
  );
}

export default function Skins() {
  const studio = useStudio();
  const { kernel } = studio;
  const current = kernel.latest("skin").value?.id ?? "jupyter";
  const { value: skins = [], error } = useLoaded(() => kernel.call("skins", {}), [current, useStored("skins")]);
  if (error) throw error;

  async function fromStyle() {
    const commands = ((await studio.act("styles", {})) ?? []).flatMap(({ id, name }) =>
      (["light", "dark"] as const).map((mode) => ({
        title: fill(text.styleIn, { name, mode: text[mode] }),
        run: () => studio.act("skin_from_style", { style: id, mode }),
      })),
    );
    studio.dialog.value = <Palette title={text.fromStyle} hint={text.findStyle} commands={commands} />;
  }

  async function fromFiles(files: File[]) {
    for (const file of files)
      await kernel.call("skin_from_upload", { key: await sendFile(studio, file), name: file.name });
  }

  const byAsking = () =>
    ask(studio, {
      title: text.ask,
      label: text.describe,
      action: text.makeAction,
      run: (description) => kernel.call("ask_for_skin", { description }),
    });
  const remove = ({ id, name }: Skin) =>
    ask(studio, {
      title: fill(text.removeAsk, { name }),
      action: text.delete,
      run: () => kernel.call("delete_skin", { skin: id }),
    });
  return (
    <div class="scroll stack skins">
      <p class="muted">{text.hint}</p>
      <ul>
        {skins.map((skin) => {
          const builtIn = BUILT_IN.find((id) => id === skin.id);
          return (
            <li key={skin.id} class="row">
              <button
                type="button"
                class="item grow"
                aria-pressed={skin.id === current}
                onClick={() => studio.act("use_skin", { skin: skin.id })}
              >
                <Swatch tokens={skin.tokens} />
                <span class="grow clip">{builtIn ? text[builtIn] : skin.name}</span>
                {skin.id === current && <Icon icon={Check} />}
              </button>
              {skin.own && (
                <IconButton icon={Trash2} label={fill(text.remove, { name: skin.name })} onClick={() => remove(skin)} />
              )}
            </li>
          );
        })}
      </ul>
      <h3>{text.make}</h3>
      <Button icon={SwatchBook} onClick={fromStyle}>
        {text.fromStyle}
      </Button>
      <Button
        icon={Upload}
        onClick={() => chooseFiles((files) => fromFiles(files).catch((refusal) => studio.fail(refusal)), ".css")}
      >
        {text.fromFile}
      </Button>
      <Button icon={Sparkles} onClick={byAsking}>
        {text.ask}
      </Button>
    </div>
  );
}
