import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Button, Dialog, useStudio } from "../../kit";
import { text } from "../../text/explore";

export interface Question {
  title: string;
  /** Without a label there is no field, and it only asks for confirmation. */
  label?: string;
  value?: string;
  action: string;
  children?: ComponentChildren;
  /** If it throws, the dialog stays and says why. */
  run(value: string): Promise<unknown>;
}

export default function Ask({ title, label, value = "", action, children, run }: Question) {
  const studio = useStudio();
  const [typed, busy, failure] = [useSignal(value), useSignal(false), useSignal("")];
  async function submit(event: Event) {
    event.preventDefault();
    busy.value = true;
    try {
      await run(typed.value.trim());
      studio.dialog.value = null;
    } catch (error) {
      failure.value = (error as Error).message;
    }
    busy.value = false;
  }
  return (
    <Dialog title={title.replace(/…$/, "")}>
      <form class="stack" onSubmit={submit}>
        {label && (
          <input
            aria-label={label}
            placeholder={label}
            value={typed.value}
            onFocus={(event) => event.currentTarget.select()}
            onInput={(event) => (typed.value = event.currentTarget.value)}
          />
        )}
        {children}
        {failure.value && (
          <p class="notice error" role="alert">
            {failure.value}
          </p>
        )}
        <div class="row">
          <span class="grow" />
          <Button onClick={() => (studio.dialog.value = null)}>{text.cancel}</Button>
          <Button type="submit" look="primary" busy={busy.value} disabled={Boolean(label) && !typed.value.trim()}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
