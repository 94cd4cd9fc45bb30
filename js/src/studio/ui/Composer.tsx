import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  placeholder: string;
  value: Signal<string>;
  /** Return false to keep the text, such as when sending failed. */
  onSubmit(text: string): Promise<boolean>;
  onKeyDown?(event: KeyboardEvent): void;
  /** The field takes the focus whenever this changes to something true. */
  focusOn?: unknown;
  disabled?: boolean;
  children: ComponentChildren;
}

/** A text box that grows. Enter submits, and Shift+Enter breaks the line. */
export function Composer({ label, placeholder, value, onSubmit, onKeyDown, focusOn, disabled, children }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);

  useLayoutEffect(() => {
    if (focusOn) field.current?.focus({ preventScroll: true });
  }, [focusOn]);

  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = "";
    if (value.value) field.current.style.height = `${field.current.scrollHeight}px`;
  }, [value.value]);

  async function submit(event: Event) {
    event.preventDefault();
    const typed = value.value;
    if (!typed.trim()) return;
    value.value = "";
    if (!(await onSubmit(typed.trim()))) value.value = [typed, value.value].filter(Boolean).join("\n");
  }

  function keyDown(event: KeyboardEvent) {
    // Enter also confirms an input method's candidate. Safari marks that only by the key code.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Enter" && !event.shiftKey) void submit(event);
    else onKeyDown?.(event);
  }

  return (
    <form class="composer" onSubmit={submit}>
      <textarea
        ref={field}
        rows={2}
        aria-label={label}
        placeholder={placeholder}
        disabled={disabled}
        value={value.value}
        onInput={(event) => {
          value.value = event.currentTarget.value;
        }}
        onKeyDown={keyDown}
      />
      <div class="row">{children}</div>
    </form>
  );
}
