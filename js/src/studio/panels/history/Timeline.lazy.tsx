import "./timeline.css";
import { useSignal } from "@preact/signals";
import { FilePen, Flag, type IconNode, Pencil, Plus, Redo2, RotateCcw, Sparkles, Undo2 } from "lucide";
import type { SnapshotInfo } from "../../../protocol/generated";
import { Button, fill, fromKernel, Icon, useLoaded, useStored, useStudio } from "../../shared";
import { PageThumbnail } from "../../ui/PageThumbnail";
import { text } from "./text";

const PAGE_OF_STEPS = 40;
const LISTED_FILES = 3;

function iconOf({ kind, author }: SnapshotInfo): IconNode {
  const edit = { person: Pencil, agent: Sparkles, outside: FilePen }[author];
  return { start: Plus, edit, checkpoint: Flag, undo: Undo2, redo: Redo2, restore: RotateCcw }[kind];
}

function when(time: string): string {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { timeStyle: "short", dateStyle: today ? undefined : "medium" });
}

function Step({ step, current }: { step: SnapshotInfo; current: boolean }) {
  const studio = useStudio();
  const revision = studio.view.value?.revision;
  const more = step.file_count - LISTED_FILES;
  function show() {
    studio.stage.value = null;
    studio.set("revision", current ? null : step.id);
  }
  return (
    <li>
      <button
        type="button"
        class="step"
        data-kind={step.kind}
        aria-current={revision ? revision === step.id : current}
        onClick={show}
      >
        <span class="dot">
          <Icon icon={iconOf(step)} class="small" />
        </span>
        <PageThumbnail slug={studio.view.value?.design?.slug ?? ""} revision={step.id} />
        <span class="label">{fromKernel(step.label)}</span>
        <span class="muted clip">
          {[step.id, step.author === "person" ? step.user : text[step.author], when(step.time), current && text.current]
            .filter(Boolean)
            .join(" · ")}
        </span>
        {step.files.slice(0, LISTED_FILES).map(({ path, change }) => (
          <code key={path} class="clip" data-change={change}>
            {path}
          </code>
        ))}
        {more > 0 && <span class="muted">{fill(text.moreFiles, { count: more })}</span>}
      </button>
    </li>
  );
}

/** One page of steps, and after it the next on request. Only the first page changes as history grows. */
function Steps({ before }: { before?: number }) {
  const { kernel, view } = useStudio();
  const expanded = useSignal(false);
  const inputs = [view.value?.design?.id, before ?? kernel.latest("history").value?.commit, useStored("names")];
  const { value: steps = [], error } = useLoaded(
    () => kernel.call("history", { limit: PAGE_OF_STEPS, before }),
    inputs,
  );
  const oldest = steps.at(-1)?.number ?? 1;
  return (
    <>
      {error && <li class="notice error">{error.message}</li>}
      {steps.map((step, index) => (
        <Step key={step.id} step={step} current={!before && index === 0} />
      ))}
      {oldest > 1 && expanded.value && <Steps before={oldest} />}
      {oldest > 1 && !expanded.value && (
        <li class="padded">
          <Button onClick={() => (expanded.value = true)}>{text.older}</Button>
        </li>
      )}
    </>
  );
}

export default function Timeline() {
  const studio = useStudio();
  const note = useSignal("");
  async function save(event: Event) {
    event.preventDefault();
    if (await studio.act("checkpoint", { note: note.value, revision: studio.kernel.chosenRevision })) note.value = "";
  }
  return (
    <>
      {studio.may("checkpoint") && (
        <form class="row checkpoint-form" onSubmit={save}>
          <input
            class="grow"
            aria-label={text.note}
            placeholder={text.note}
            value={note.value}
            onInput={(event) => (note.value = event.currentTarget.value)}
          />
          <Button type="submit" icon={Flag}>
            {text.save}
          </Button>
        </form>
      )}
      <ol class="scroll timeline">
        <Steps />
      </ol>
    </>
  );
}
