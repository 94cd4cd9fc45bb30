import { Redo2 } from "lucide";
import type { TurnChanges } from "../../../protocol/generated";
import { Button, fill, useLoaded, useStudio } from "../../shared";
import { FormDialog } from "../../ui/FormDialog";
import { text } from "./text";

/** Asks about the files whose changes may be the person's own. */
export function ConfirmUndo({ turn }: { turn: TurnChanges }) {
  const { kernel } = useStudio();
  function run(values: FormData) {
    const ticked = new Set(values.getAll("file"));
    return kernel.call("revert_turn", { turn: turn.id, keep: turn.unsure.filter((path) => !ticked.has(path)) });
  }
  return (
    <FormDialog title={text.undoTurn} action={text.undoTurn} run={run}>
      <p>{text.unsureHint}</p>
      <ul class="stack unsure-files" aria-label={text.unsureFiles}>
        {turn.unsure.map((path) => (
          <li key={path}>
            <label class="row">
              <input type="checkbox" name="file" value={path} defaultChecked />
              <code class="clip" title={path}>
                {path}
              </code>
            </label>
          </li>
        ))}
      </ul>
      <p class="muted">{text.canRedo}</p>
    </FormDialog>
  );
}

/** The way back from the latest revert in a project, which the Studio's own Undo does not reach. */
export function Redo() {
  const studio = useStudio();
  const { value } = useLoaded(
    () => studio.kernel.call("reverted_changes", {}),
    [studio.kernel.latest("pending").value],
  );
  const latest = value?.[0];
  if (!latest) return null;
  const files = latest.files.join(", ");
  return (
    <div class="row changes-summary" role="status">
      <span class="muted grow clip" title={files}>
        {fill(text.undone, { files })}
      </span>
      <Button icon={Redo2} onClick={() => studio.act("redo_changes", { number: latest.number })}>
        {text.redo}
      </Button>
    </div>
  );
}
