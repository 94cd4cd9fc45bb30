import "./reports.css";
import { NotebookText, X } from "lucide";
import type { AddedCells as Added } from "../../../protocol/generated";
import { fill, Icon, IconButton, useStudio } from "../../shared";
import { text } from "./notebooks.text";

/** Runs of numbers as ranges, such as "1–4, 7". */
function ranges(numbers: number[]): string {
  const parts = numbers.map((number, at) => {
    const [follows, goesOn] = [numbers[at - 1] === number - 1, numbers[at + 1] === number + 1];
    return follows ? (goesOn ? "" : `–${number}`) : `${at ? ", " : ""}${number}`;
  });
  return parts.join("");
}

export default function AddedCells({ added, edit }: { added: Added; edit(): void }) {
  const studio = useStudio();
  const { path, cells, outputs } = added;
  const listed = fill(cells.length > 1 ? text.several : text.one, { numbers: ranges(cells) });
  return (
    <div class="notice row added-cells">
      <Icon icon={NotebookText} />
      <button type="button" class="grow" onClick={edit}>
        {fill(outputs ? text.with : text.without, { path, cells: listed })}
      </button>
      <IconButton icon={X} label={text.remove} onClick={() => studio.act("remove_cells", {})} />
    </div>
  );
}
