import "./reports.css";
import { useSignal } from "@preact/signals";
import { NotebookText, X } from "lucide";
import type { NotebookStatus } from "../../../protocol/generated";
import { Button, fill, Icon, IconButton, useStudio } from "../../shared";
import { text } from "./notebooks.text";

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
