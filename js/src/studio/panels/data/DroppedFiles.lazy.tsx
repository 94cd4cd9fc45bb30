import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { fill, useStudio } from "../../shared";
import { FormDialog } from "../../ui/FormDialog";
import { sendFile } from "../../ui/upload";
import { addDashboard } from "./dashboards";
import { text } from "./variables.text";

/** "Q4 orders.csv" is bound as q4_orders. */
function nameFor({ name }: File): string {
  const words = name.replace(/\.\w+(\.gz|\.zst)?$/i, "").match(/[\p{L}\p{N}]+/gu) ?? ["data"];
  return words
    .join("_")
    .toLowerCase()
    .replace(/^\p{N}/u, "data_$&")
    .slice(0, 40);
}

/** Asks what dropped files should be called. With `fresh`, they start a new design. */
export default function DroppedFiles({ files, fresh }: { files: File[]; fresh: boolean }) {
  const studio = useStudio();
  const { kernel } = studio;
  const [names, progress] = [useSignal(files.map(nameFor)), useSignal("")];
  const slug = useSignal(fresh ? undefined : studio.view.value?.design?.slug);
  const bound = (slug.value && kernel.latest("bindings").value?.items) || [];
  const replaces = (name: string) => bound.some((item) => item.name === name);
  const stopping = useMemo(() => new AbortController(), []);
  useEffect(() => () => stopping.abort(), []);

  async function bind(values: FormData) {
    const chosen = names.value.map((name) => name.trim());
    if (new Set(chosen).size < chosen.length) throw new Error(text.sameNames);
    for (const [at, file] of files.entries()) {
      const show = (share: number) => {
        progress.value = fill(text.sending, { file: file.name, percent: Math.round(share * 100) });
      };
      const key = await sendFile(studio, file, show, stopping.signal).catch((error) => {
        if (!stopping.signal.aborted) throw error;
      });
      if (!key) return;
      const given = { key, file_name: file.name, name: chosen[at] ?? "", slug: slug.value ?? null };
      slug.value = await kernel.call("add_dropped_file", given);
    }
    if (slug.value !== studio.view.value?.design?.slug) await kernel.call("open", { slug: slug.value ?? null });
    if (values.has("dashboard")) await addDashboard(studio, chosen[0] ?? "");
    else studio.show("data");
  }

  return (
    <FormDialog title={text.dropTitle} action={text.bind} progress={progress.value} run={bind}>
      <p class="muted">{text.dropHint}</p>
      {files.map((file, at) => (
        <label key={at} class="stack">
          <span class="clip">{fill(text.nameOf, { file: file.name })}</span>
          <input
            required
            value={names.value[at]}
            onInput={({ currentTarget }) => (names.value = names.value.with(at, currentTarget.value))}
          />
          {!progress.value && replaces(names.value[at] ?? "") && (
            <span class="notice warning">{fill(text.replaces, { name: names.value[at] ?? "" })}</span>
          )}
        </label>
      ))}
      {files.length === 1 && (
        <label class="row">
          <input type="checkbox" name="dashboard" defaultChecked={fresh} />
          {text.alsoDashboard}
        </label>
      )}
    </FormDialog>
  );
}
