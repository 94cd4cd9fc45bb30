import { X } from "lucide";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { text } from "../shell/text";
import { useStudio } from "../studio";
import { IconButton } from "./Button";

interface Props {
  title: string;
  /** No heading, for content that explains itself. */
  bare?: boolean;
  children: ComponentChildren;
}

/** Open one with `studio.dialog.value = <Dialog …/>`, and close it by setting that to null. */
export function Dialog({ title, bare, children }: Props) {
  const studio = useStudio();
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const [dialog, opener] = [element.current, studio.root.activeElement as HTMLElement | null];
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("input, textarea, select")?.focus();
    return () => {
      dialog?.close();
      opener?.focus({ preventScroll: true });
    };
  }, [studio]);
  const close = (event: Event) => {
    event.preventDefault();
    studio.dialog.value = null;
  };
  return (
    <dialog
      ref={element}
      class={`dialog ${bare ? "bare" : ""}`}
      aria-label={title}
      onCancel={close}
      // The second press of the double click that opened it lands on the backdrop.
      onMouseDown={(event) => event.target === element.current && event.detail < 2 && close(event)}
    >
      <div>
        {!bare && (
          <header class="row">
            <h2 class="grow">{title}</h2>
            <IconButton icon={X} label={text.close} onClick={close} />
          </header>
        )}
        {children}
      </div>
    </dialog>
  );
}
