import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Button, Dialog, fill, useLoaded, useStudio } from "../../kit";
import { text } from "../../text/freeze";

export type Step = "freeze" | "implement" | "thaw" | "bundle";

interface ConfirmProps {
  title: string;
  hint: string;
  action: string;
  run(): Promise<unknown>;
  children?: ComponentChildren;
}

function Confirm({ title, hint, action, run, children }: ConfirmProps) {
  const studio = useStudio();
  const busy = useSignal(false);
  const failure = useSignal("");
  async function confirm(event: Event) {
    event.preventDefault();
    busy.value = true;
    try {
      await run();
      studio.dialog.value = null;
    } catch (error) {
      failure.value = (error as Error).message;
    }
    busy.value = false;
  }
  return (
    <Dialog title={title}>
      <form class="stack freeze-form" onSubmit={confirm}>
        <p>{hint}</p>
        {children}
        {failure.value && (
          <p class="notice error" role="alert">
            {failure.value}
          </p>
        )}
        <div class="row">
          <span class="grow muted">{busy.value && studio.view.value?.design?.frozen && text.bundling}</span>
          <Button onClick={() => (studio.dialog.value = null)}>{busy.value ? text.close : text.cancel}</Button>
          <Button type="submit" look="primary" busy={busy.value}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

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
  async function run() {
    await studio.kernel.call("freeze", { target: target.value, note: note.value || null });
    if (!implement) return;
    await studio.kernel.call("implement", { target: target.value });
    studio.show("chat");
  }
  const action = frozen ? text.implement : implement ? text.freezeAndImplement : text.freeze;
  const hint = [!frozen && text.freezeHint, implement && text.implementHint].filter(Boolean).join(" ");
  return (
    <Confirm title={implement ? action : text.freezeTitle} hint={hint} action={action} run={run}>
      {studio.may("target_choices") && <Target target={target} />}
      {!frozen && (
        <label class="field">
          <span>{text.note}</span>
          <input placeholder={text.noteHint} onInput={(event) => (note.value = event.currentTarget.value)} />
        </label>
      )}
    </Confirm>
  );
}

function Bundle() {
  const studio = useStudio();
  const frozen = studio.kernel.latest("freeze").value?.frozen;
  const { error } = useLoaded(() => studio.kernel.call("handoff_bundle", {}), []);
  return (
    <Dialog title={text.bundleTitle}>
      <p>{frozen?.bundle ? text.bundleHint : text.bundling}</p>
      {frozen?.bundle && <code class="notice freeze-path">{frozen.bundle}</code>}
      {frozen?.lacks.map((what) => (
        <p key={what} class="notice warning">
          {fill(text.lacks, { what })}
        </p>
      ))}
      {error && <p class="notice error">{error.message}</p>}
    </Dialog>
  );
}

export default function Dialogs({ step }: { step: Step }) {
  const { kernel } = useStudio();
  if (step === "bundle") return <Bundle />;
  if (step !== "thaw") return <Freeze implement={step === "implement"} />;
  return <Confirm title={text.thawTitle} hint={text.thawHint} action={text.thaw} run={() => kernel.call("thaw", {})} />;
}
