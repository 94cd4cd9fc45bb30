import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Button, Dialog, Failure, useStudio } from "../shared";
import { text } from "./text";

interface Props {
  title: string;
  action: string;
  disabled?: boolean;
  /** Said beside the buttons while it runs. */
  progress?: string | false;
  children: ComponentChildren;
  /** If it throws, the dialog says why and keeps what was entered. */
  run(values: FormData): Promise<unknown>;
}

export function FormDialog({ title, action, disabled, progress, children, run }: Props) {
  const studio = useStudio();
  const { dialog } = studio;
  const [busy, failure] = [useSignal(false), useSignal("")];
  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (busy.value) return;
    const own = dialog.value;
    busy.value = true;
    try {
      await run(new FormData(event.currentTarget as HTMLFormElement));
      // It may have been closed meanwhile, and another opened.
      if (dialog.value === own) dialog.value = null;
    } catch (error) {
      failure.value = (error as Error).message;
      if (dialog.value !== own) studio.fail(error);
    }
    busy.value = false;
  }
  return (
    <Dialog title={title}>
      <form class="stack" onSubmit={submit}>
        {children}
        <Failure of={failure.value} />
        <div class="row">
          <span class="grow muted">{busy.value && progress}</span>
          <Button onClick={() => (dialog.value = null)}>{busy.value ? text.close : text.cancel}</Button>
          <Button type="submit" look="primary" busy={busy.value} disabled={disabled}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
