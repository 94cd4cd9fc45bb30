import "./assets.css";
import { useSignal } from "@preact/signals";
import { ImagePlus, Upload } from "lucide";
import { Button, Empty, Failure, matches, Search, useLoaded, useStudio } from "../../shared";
import { ask } from "../../ui/ask";
import { facts, fileName, Lightbox, Picture } from "./Lightbox";
import { text } from "./text";

const SHOWN = 24;

export default function Assets({ choose, attach }: { choose(): void; attach(path: string): void }) {
  const studio = useStudio();
  const [query, shown] = [useSignal(""), useSignal(SHOWN)];
  const inputs = [studio.view.value?.design?.id, studio.kernel.latest("history").value?.commit];
  const { value: assets, error } = useLoaded(() => studio.kernel.call("assets", {}), inputs);
  const found = assets?.filter(({ path, alt }) => matches(query.value, path, alt)) ?? [];
  const locked = !studio.editable.value;
  const byPath = () =>
    ask(studio, {
      title: text.path,
      label: text.path,
      action: text.add,
      run: (source) => studio.kernel.call("add_asset", { source }),
    });
  return (
    <div class="scroll stack asset-list">
      <div class="row">
        <Button class="grow" icon={Upload} disabled={locked} onClick={choose}>
          {text.choose}
        </Button>
        {studio.may("add_asset") && (
          <Button disabled={locked} onClick={byPath}>
            {text.byPath}
          </Button>
        )}
      </div>
      <Failure of={error} />
      {assets?.length === 0 && <Empty icon={ImagePlus} title={text.none} hint={text.noneHint} />}
      {(assets?.length ?? 0) > 8 && <Search label={text.search} value={query} />}
      <div class="asset-grid">
        {found.slice(0, shown.value).map((asset) => (
          <button
            key={asset.path}
            type="button"
            title={asset.path}
            onClick={() => (studio.dialog.value = <Lightbox asset={asset} attach={attach} />)}
          >
            <Picture asset={asset} side={240} />
            <span class="clip">{fileName(asset)}</span>
            <span class="muted">{facts(asset)}</span>
          </button>
        ))}
      </div>
      {found.length > shown.value && <Button onClick={() => (shown.value += SHOWN)}>{text.more}</Button>}
    </div>
  );
}
