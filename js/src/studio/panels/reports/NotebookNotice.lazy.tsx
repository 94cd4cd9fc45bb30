import "./reports.css";
import { useSignal } from "@preact/signals";
import { NotebookText, X } from "lucide";
import type { NotebookStatus } from "../../../protocol/generated";
import { Button, fill, Icon, IconButton, useLoaded, useStudio } from "../../shared";
import { NotebookSelect } from "./NotebookSelect";
import { text } from "./notebooks.text";

function OtherNotebook({ path }: { path: string }) {
  const studio = useStudio();
  const { value: paths = [] } = useLoaded(() => studio.kernel.call("notebooks", {}), []);
  const others = paths.filter((other) => other !== path);
  const choice = useSignal("");
  const chosen = choice.value || others[0];
  if (!chosen) return null;
  return (
    <div class="row">
      <NotebookSelect paths={others} chosen={chosen} onChoose={(other) => (choice.value = other)} />
      <Button onClick={() => studio.act("follow_notebook", { path: chosen })}>{text.follow}</Button>
    </div>
  );
}

export default function NotebookNotice({ status, rebuild }: { status: NotebookStatus; rebuild(): unknown }) {
  const { editable } = useStudio();
  const { path, problem, outdated, notes = [] } = status;
  const dismissed = useSignal(false);
  if (dismissed.value) return null;
  return (
    <div class={`notice row notebook-notice ${problem ? "warning" : ""}`} role="status">
      <Icon icon={NotebookText} />
      <div class="grow">
        {problem}
        {problem && <OtherNotebook path={path} />}
        {outdated && fill(text.outdated, { path })}
        {notes.length > 0 && (
          <details>
            <summary>{fill(text.notes, { path })}</summary>
            {notes.map((note) => (
              <p key={note}>{note}</p>
            ))}
          </details>
        )}
      </div>
      {outdated && (
        <Button title={text.rebuildHint} disabled={!editable.value} onClick={rebuild}>
          {text.rebuild}
        </Button>
      )}
      <IconButton icon={X} label={text.dismiss} onClick={() => (dismissed.value = true)} />
    </div>
  );
}
