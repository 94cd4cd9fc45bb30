import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { FormDialog } from "./FormDialog";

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
  const typed = useSignal(value);
  return (
    <FormDialog
      title={title.replace(/…$/, "")}
      action={action}
      disabled={Boolean(label) && !typed.value.trim()}
      run={() => run(typed.value.trim())}
    >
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
    </FormDialog>
  );
}
