import type { ComponentChildren } from "preact";

/** A section of controls that folds. */
export function Group({ title, open, children }: { title: string; open?: boolean; children: ComponentChildren }) {
  return (
    <details class="section" open={open}>
      <summary>{title}</summary>
      <div class="knobs">{children}</div>
    </details>
  );
}
