import "./reports.css";
import { useSignal } from "@preact/signals";
import type { CellSummary } from "../../../protocol/generated";
import { Failure, fill, services, useLoaded, useStudio } from "../../shared";
import { FormDialog } from "../../ui/FormDialog";
import { NotebookSelect } from "./NotebookSelect";
import { text } from "./notebooks.text";

interface ListProps {
  cells: CellSummary[];
  chosen: number[];
  onChoose(numbers: number[]): void;
}

function CellList({ cells, chosen, onChoose }: ListProps) {
  const all = cells.map(({ number }) => number);
  const hasAll = all.every((number) => chosen.includes(number));
  const toggle = (number: number) => onChoose(all.filter((at) => chosen.includes(at) !== (at === number)));
  return (
    <fieldset class="cell-list" aria-label={text.cells}>
      <label class="row">
        <input type="checkbox" checked={hasAll} onChange={() => onChoose(hasAll ? [] : all)} />
        <strong>{text.all}</strong>
      </label>
      {cells.map(({ number, is_code, start, has_outputs }) => (
        <label key={number} class="row" title={start}>
          <input
            type="checkbox"
            aria-label={fill(text.cell, { number })}
            checked={chosen.includes(number)}
            onChange={() => toggle(number)}
          />
          <span class="muted number">{number}</span>
          <span class="grow clip">{is_code ? <code>{start}</code> : start}</span>
          {has_outputs && <span class="muted">{text.hasOutput}</span>}
        </label>
      ))}
    </fieldset>
  );
}

export default function ChooseCells() {
  const studio = useStudio();
  const { kernel } = studio;
  const added = kernel.latest("cells").peek()?.added;
  const picked = useSignal(added?.path ?? kernel.latest("notebook").peek()?.status?.path);
  const [chosen, outputs] = [useSignal(added?.cells ?? []), useSignal(added?.outputs ?? false)];
  const paths = useLoaded(() => kernel.call("notebooks", {}), []);
  const notebook = picked.value ?? paths.value?.[0];
  const cells = useLoaded(async () => (notebook ? kernel.call("notebook_cells", { notebook }) : null), [notebook]);
  const choice = JSON.stringify([notebook, chosen.value, outputs.value]);
  const loaded = useLoaded(async () => {
    if (!notebook || !chosen.value.length) return null;
    return {
      choice,
      ...(await kernel.call("preview_cells", { notebook, cells: chosen.value, outputs: outputs.value })),
    };
  }, [choice]);
  const preview = loaded.value;

  function open(path: string) {
    picked.value = path;
    chosen.value = [];
  }

  async function add() {
    await kernel.call("add_cells", { text: preview?.text ?? "" });
    services.chat.compose(studio);
  }

  return (
    <FormDialog title={text.title} action={text.add} disabled={preview?.choice !== choice} run={add}>
      {notebook && <NotebookSelect paths={paths.value ?? []} chosen={notebook} onChoose={open} />}
      <p class="muted">{notebook || !paths.value ? text.saved : text.none}</p>
      {cells.value && (
        <>
          <CellList cells={cells.value} chosen={chosen.value} onChoose={(numbers) => (chosen.value = numbers)} />
          <label class="row">
            <input type="checkbox" checked={outputs.value} onChange={() => (outputs.value = !outputs.value)} />
            {text.outputs}
          </label>
        </>
      )}
      {outputs.value && <p class="notice warning">{text.outputsWarning}</p>}
      {preview && (
        <details class="cells-preview">
          <summary>{text.preview}</summary>
          <pre>{preview.text}</pre>
          {preview.pictures.map((address, index) => (
            <img key={index} src={address} alt={fill(text.picture, { number: index + 1 })} />
          ))}
        </details>
      )}
      <Failure of={paths.error ?? cells.error ?? loaded.error} />
    </FormDialog>
  );
}
