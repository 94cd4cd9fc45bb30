import { useSignal } from "@preact/signals";
import { Download, Ellipsis, Plus, Stamp, SwatchBook, Trash2, Upload } from "lucide";
import type { Preset } from "../../../protocol/generated";
import { Button, Empty, fill, Menu, MenuItem, type Studio, useLoaded, useStored, useStudio } from "../../shared";
import { ask, undoable } from "../../ui/ask";
import { chooseFiles, saveAs } from "../../ui/files";
import { sendFile } from "../../ui/upload";
import { ScopeChoice } from "./actions";
import { text as names } from "./entry.text";
import { Mapping } from "./Mapping";
import { type State, scopedPage } from "./state";
import { text } from "./text";

const FORMATS = [
  { format: "design.md", file: "DESIGN.md", label: "designMd" },
  { format: "dtcg", file: "tokens.json", label: "dtcg" },
] as const;
const SWATCHES = ["--bg", "--panel", "--text", "--muted", "--accent", "--chart-2", "--chart-3"];

function Exports({ make }: { make(format: "design.md" | "dtcg"): Promise<string | undefined> }) {
  async function save(name: string, content: string | undefined) {
    if (content !== undefined) saveAs(name, content);
  }
  return FORMATS.map(({ format, file, label }) => (
    <MenuItem key={format} icon={Download} onClick={async () => save(file, await make(format))}>
      {text[label]}
    </MenuItem>
  ));
}

async function apply(studio: Studio, state: State, { id, name }: Preset) {
  const little = state.copy.value?.out_of_reach;
  await studio.kernel.call("apply_preset", { preset: id, page: scopedPage(studio, state) });
  undoable(studio, fill(little ? text.appliedLittle : text.applied, { name }));
}

function review(studio: Studio, state: State, preset: Preset, changed: () => void) {
  const applies = studio.editable.value && studio.view.value?.page;
  return ask(studio, {
    title: fill(text.mappingOf, { name: preset.name }),
    action: applies ? text.apply : text.done,
    children: <Mapping key={preset.id} preset={preset} changed={changed} />,
    run: async () => applies && apply(studio, state, preset),
  });
}

/** DTCG files that were chosen together are one set, since they refer to each other. Any other file stands alone. */
async function sets(files: File[]): Promise<File[][]> {
  const isDtcg = async (file: File) => /\.(json|tokens)$/i.test(file.name) && /"\$(value|ref)"/.test(await file.text());
  const kinds = await Promise.all(files.map(isDtcg));
  return [files.filter((_, index) => kinds[index]), ...files.filter((_, index) => !kinds[index]).map((file) => [file])];
}

function Row({ preset, state, changed }: { preset: Preset; state: State; changed(): void }) {
  const studio = useStudio();
  const { id, name, tokens, logos } = preset;
  const remove = () =>
    ask(studio, {
      title: fill(text.removeAsk, { name }),
      action: text.delete,
      run: () => studio.kernel.call("delete_preset", { preset: id }).then(changed),
    });
  const font = tokens["--font-display"] ?? tokens["--font-body"];
  return (
    <li class="row preset">
      <span class="preset-swatches">
        {SWATCHES.filter((token) => tokens[token]).map((token) => (
          <i key={token} style={{ backgroundColor: tokens[token] }} />
        ))}
      </span>
      <span class="grow style-about">
        <strong class="clip">{name}</strong>
        <span class="muted clip">
          {[font?.split(",")[0]?.replace(/["']/g, ""), ...logos.map((role) => text[role])].filter(Boolean).join(" · ")}
        </span>
      </span>
      <Button
        aria-label={fill(text.applyNamed, { name })}
        disabled={!studio.editable.value}
        onClick={() => apply(studio, state, preset).catch((error) => studio.fail(error))}
      >
        {text.apply}
      </Button>
      <Menu label={fill(text.actions, { name })} icon={Ellipsis}>
        <MenuItem icon={SwatchBook} onClick={() => review(studio, state, preset, changed)}>
          {text.review}
        </MenuItem>
        <Exports make={(format) => studio.act("export_preset", { preset: id, format })} />
        <MenuItem icon={Trash2} onClick={remove}>
          {text.delete}
        </MenuItem>
      </Menu>
    </li>
  );
}

export function Presets({ state }: { state: State }) {
  const studio = useStudio();
  const { kernel } = studio;
  const version = useSignal(0);
  const changed = () => void version.value++;
  const { value: presets } = useLoaded(() => kernel.call("presets", {}), [version.value, useStored("presets")]);
  const page = studio.view.value?.page?.id;

  async function take(files: File[]) {
    let brand: Preset | undefined;
    for (const [file, ...rest] of await sets(files)) {
      if (!file) continue;
      try {
        const others = Object.fromEntries(await Promise.all(rest.map(async (each) => [each.name, await each.text()])));
        const key = await sendFile(studio, file);
        const preset = await kernel.call("preset_from_upload", {
          key,
          name: file.name,
          mode: state.mode.value,
          others,
        });
        const { name, missing } = preset;
        const lacks = missing?.length ? fill(text.missing, { files: missing.join(", ") }) : "";
        studio.toast({ text: `${fill(text.imported, { name })} ${lacks}` });
        if (!file.type.startsWith("image/") && preset.mapping?.length) brand = preset;
      } catch (error) {
        studio.fail(error);
      }
    }
    changed();
    if (brand) await review(studio, state, brand, changed);
  }

  async function keep() {
    const images = ((await studio.act("assets", {})) ?? []).filter(({ mime }) => mime?.startsWith("image/"));
    const logos: Record<string, string> = {};
    const choices = (["mark", "wordmark", "favicon"] as const).map((role) => (
      <label key={role} class="field">
        <span>{text[role]}</span>
        <select onChange={({ currentTarget: { value } }) => (value ? (logos[role] = value) : delete logos[role])}>
          <option value="">{text.noLogo}</option>
          {images.map(({ path }) => (
            <option key={path}>{path}</option>
          ))}
        </select>
      </label>
    ));
    await ask(studio, {
      title: text.keep,
      label: names.name,
      action: names.save,
      children: images.length ? choices : null,
      run: (name) => kernel.call("save_preset", { name, logos, page }).then(changed),
    });
  }

  return (
    <section
      class="scroll stack padded own-drop"
      aria-label={text.presets}
      onDrop={(event) => take([...(event.dataTransfer?.files ?? [])])}
    >
      <div class="row">
        <Button icon={Plus} disabled={!page} onClick={keep}>
          {text.keep}
        </Button>
        <Button icon={Upload} onClick={() => chooseFiles(take, ".md,.css,.json,.tokens,image/*")}>
          {text.import}
        </Button>
        <span class="grow" />
        {page && (
          <Menu label={text.exportDesign} icon={Download}>
            <Exports make={(format) => studio.act("export_tokens", { format, page })} />
          </Menu>
        )}
      </div>
      <p class="muted">{text.importHint}</p>
      {presets?.length === 0 && <Empty icon={Stamp} title={text.noPresets} hint={text.noPresetsHint} />}
      {Boolean(presets?.length) && (
        <div class="row">
          <span class="muted grow">{text.scope}</span>
          <ScopeChoice state={state} />
        </div>
      )}
      <ul>
        {presets?.map((preset) => (
          <Row key={preset.id} preset={preset} state={state} changed={changed} />
        ))}
      </ul>
    </section>
  );
}
