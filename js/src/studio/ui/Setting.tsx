import "./setting.css";
import { useSignal } from "@preact/signals";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

/** A "list" is an item a line. In "strings", \n stands for a line end. An empty number is null. */
export type Kind = "text" | "code" | "prose" | "number" | "switch" | "list" | "strings" | [unknown, string][];

interface Props {
  label: string;
  kind: Kind;
  value: unknown;
  hint?: string;
  disabled?: boolean;
  onChange(value: never): unknown;
}

function written(kind: Kind, value: unknown): string {
  if (kind === "list") return (value as string[]).join("\n");
  if (kind === "strings") return (value as string[]).map((item) => item.replaceAll("\n", "\\n")).join("\n");
  return String(value ?? "");
}

function parsed(kind: Kind, typed: string): unknown {
  const lines = typed.split("\n");
  if (kind === "list") return lines.map((line) => line.trim()).filter(Boolean);
  if (kind === "strings") return lines.filter(Boolean).map((line) => line.replaceAll("\\n", "\n"));
  // What is no number goes as it was typed, for the kernel to refuse by name.
  if (kind === "number") return typed.trim() ? (Number.isFinite(Number(typed)) ? Number(typed) : typed) : null;
  return typed;
}

/** One labelled control in a `.settings-grid`. Typed text is reported on Enter, or when the field is left or goes. */
export function Setting({ label, kind, value, hint, disabled, onChange }: Props) {
  const shown = written(kind, value);
  const [typed, id] = [useSignal(shown), useId()];
  useLayoutEffect(() => void (typed.value = shown), [shown]);
  const report = onChange as (value: unknown) => void;
  const unreported = useRef<(() => void) | null>(null);
  function flush() {
    const send = unreported.current;
    unreported.current = null;
    send?.();
  }
  // A field that is removed while it has the focus gets no change event.
  useLayoutEffect(() => {
    addEventListener("beforeunload", flush);
    return () => {
      removeEventListener("beforeunload", flush);
      flush();
    };
  }, []);
  const entered = (event: Event) => (event.currentTarget as HTMLInputElement).value;
  if (kind === "switch") {
    return (
      <label class="row grid-switch">
        <input type="checkbox" checked={Boolean(value)} disabled={disabled} onChange={() => report(!value)} />
        {label}
      </label>
    );
  }
  const field = {
    id,
    disabled,
    value: typed.value,
    placeholder: hint,
    spellcheck: kind === "prose",
    onInput(event: Event) {
      const value = entered(event);
      typed.value = value;
      unreported.current = () => report(parsed(kind, value));
    },
    onChange: flush,
    onBlur: flush,
  };
  return (
    <div class={`grid-field is-${Array.isArray(kind) ? "choice" : kind}`}>
      <label for={id}>{label}</label>
      {Array.isArray(kind) ? (
        <select
          id={id}
          disabled={disabled}
          value={JSON.stringify(value ?? null)}
          onChange={(event) => report(JSON.parse(entered(event)))}
        >
          {kind.map(([choice, name]) => (
            <option key={name} value={JSON.stringify(choice)}>
              {name}
            </option>
          ))}
        </select>
      ) : kind === "prose" || kind === "list" || kind === "strings" ? (
        <textarea {...field} rows={kind === "prose" ? 3 : 2} />
      ) : (
        <input {...field} inputMode={kind === "number" ? "decimal" : "text"} />
      )}
    </div>
  );
}
