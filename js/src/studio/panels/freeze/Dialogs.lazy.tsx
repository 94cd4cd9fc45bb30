import { type Signal, useSignal } from "@preact/signals";
import { Check, Copy } from "lucide";
import { Button, Dialog, Failure, fill, services, useLoaded, useStudio } from "../../shared";
import { copyText } from "../../ui/clipboard";
import { FormDialog } from "../../ui/FormDialog";
import { text } from "./dialogs.text";

export type Step = "freeze" | "implement" | "thaw" | "bundle";

/** This project, a recent one, or a typed path. Null leaves the choice to the kernel, which is the one shown first. */
function Target({ target }: { target: Signal<string | null> }) {
  const { kernel } = useStudio();
  const { value: choices } = useLoaded(() => kernel.call("target_choices", {}), []);
  const typing = useSignal(false);
  if (!choices) return null;
  const paths = [...new Set([choices.confirmed ?? choices.project, choices.project, ...choices.recent])];
  return (
    <>
      <label class="field">
        <span>{text.target}</span>
        <select
          onChange={({ currentTarget: { value } }) => {
            typing.value = !value;
            target.value = value;
          }}
        >
          {paths.map((path) => (
            <option key={path} value={path}>
              {path === choices.project ? `${text.thisProject} (${path})` : path}
            </option>
          ))}
          <option value="">{text.otherTarget}</option>
        </select>
      </label>
      {typing.value && (
        <label class="field">
          <span>{text.path}</span>
          <input required onInput={(event) => (target.value = event.currentTarget.value)} />
        </label>
      )}
    </>
  );
}

function Freeze({ implement }: { implement: boolean }) {
  const studio = useStudio();
  const frozen = useSignal(Boolean(studio.view.value?.design?.frozen)).value;
  const target = useSignal<string | null>(null);
  const note = useSignal("");
  const unsaved = frozen ? [] : services.files.unsavedInDesign(studio);
  async function run() {
    const left = frozen ? [] : await services.files.saveDesign(studio);
    if (left.length) throw new Error(fill(text.notSaved, { files: left.join(", ") }));
    await studio.kernel.call("freeze", { target: target.value, note: note.value || null });
    if (!implement) return;
    await studio.kernel.call("implement", { target: target.value });
    studio.show("chat");
  }
  const action = frozen ? text.implement : implement ? text.freezeAndImplement : text.freeze;
  const hint = [!frozen && text.freezeHint, implement && text.implementHint].filter(Boolean).join(" ");
  return (
    <FormDialog
      title={implement ? action : text.freezeTitle}
      action={action}
      progress={studio.view.value?.design?.frozen && text.bundling}
      run={run}
    >
      <p>{hint}</p>
      {unsaved.length > 0 && <p class="notice warning">{fill(text.savesFirst, { files: unsaved.join(", ") })}</p>}
      {studio.may("target_choices") && <Target target={target} />}
      {!frozen && (
        <label class="field">
          <span>{text.note}</span>
          <input placeholder={text.noteHint} onInput={(event) => (note.value = event.currentTarget.value)} />
        </label>
      )}
    </FormDialog>
  );
}

function Bundle() {
  const studio = useStudio();
  const frozen = studio.kernel.latest("freeze").value?.frozen;
  const copied = useSignal(false);
  const { error } = useLoaded(() => studio.kernel.call("handoff_bundle", {}), []);
  return (
    <Dialog title={text.bundleTitle}>
      <p>{frozen?.bundle ? text.bundleHint : text.bundling}</p>
      {frozen?.bundle && <code class="notice freeze-path">{frozen.bundle}</code>}
      {frozen?.bundle && navigator.clipboard && (
        <div>
          <Button
            icon={copied.value ? Check : Copy}
            onClick={() => copyText(String(frozen.bundle)).then(() => (copied.value = true))}
          >
            {text.copyPath}
          </Button>
        </div>
      )}
      {frozen?.lacks.map((what) => (
        <p key={what} class="notice warning">
          {fill(text.lacks, { what })}
        </p>
      ))}
      {Boolean(frozen?.lacks.length) && (
        <div>
          <Button onClick={() => studio.act("handoff_bundle", { retry: true })}>{text.retry}</Button>
        </div>
      )}
      <Failure of={error} />
    </Dialog>
  );
}

export default function Dialogs({ step }: { step: Step }) {
  const { kernel } = useStudio();
  if (step === "bundle") return <Bundle />;
  if (step !== "thaw") return <Freeze implement={step === "implement"} />;
  return (
    <FormDialog title={text.thawTitle} action={text.thaw} run={() => kernel.call("thaw", {})}>
      <p>{text.thawHint}</p>
    </FormDialog>
  );
}
