import { NotebookText } from "lucide";
import { IconButton, lazy, register, type Studio, useStudio } from "../../shared";
import { undoable } from "../../ui/ask";
import { text } from "./text";

const FromNotebook = lazy(() => import("./FromNotebook.lazy"));
const ChooseCells = lazy(() => import("./ChooseCells.lazy"));
const AddedCells = lazy(() => import("./AddedCells.lazy"));
const NotebookNotice = lazy(() => import("./NotebookNotice.lazy"));

const statusOf = (studio: Studio) => studio.kernel.latest("notebook").value?.status;
const chooseCells = (studio: Studio) => (studio.dialog.value = <ChooseCells />);

async function rebuild(studio: Studio): Promise<void> {
  if (!(await studio.act("rebuild_from_notebook", {}))) return;
  undoable(studio, text.rebuilt);
  const notes = await studio.kernel.call("skipped", {});
  if (notes.length) studio.toast({ text: notes.join(" ") });
}

function StartOption() {
  return useStudio().may("adopt_notebook") && <FromNotebook />;
}

function CellsButton() {
  const studio = useStudio();
  if (!studio.may("add_cells")) return null;
  return <IconButton icon={NotebookText} label={text.addCells} onClick={() => chooseCells(studio)} />;
}

function Added() {
  const studio = useStudio();
  const added = studio.kernel.latest("cells").value?.added;
  return added ? <AddedCells added={added} edit={() => chooseCells(studio)} /> : null;
}

function Notice() {
  const studio = useStudio();
  const status = statusOf(studio);
  if (!(status?.problem || status?.outdated || status?.notes?.length)) return null;
  return <NotebookNotice key={JSON.stringify(status)} status={status} rebuild={() => rebuild(studio)} />;
}

register({
  slots: [
    { slot: "start-options", order: 0, view: StartOption },
    { slot: "composer-tools", order: 10, view: CellsButton },
    { slot: "above-composer", order: 10, view: Added },
    { slot: "above-canvas", order: 45, view: Notice },
  ],
  commands: (studio) => [
    { title: text.addCells, icon: NotebookText, needs: "add_cells", run: () => chooseCells(studio) },
    ...(statusOf(studio)
      ? [
          {
            title: text.rebuild,
            icon: NotebookText,
            menu: 12,
            disabled: !studio.editable.value,
            run: () => rebuild(studio),
          },
        ]
      : []),
  ],
});
