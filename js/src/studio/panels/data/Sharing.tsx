import type { BindingInfo } from "../../../protocol/generated";
import { fill, Segmented, useStudio } from "../../shared";
import { text } from "./sharing.text";

/** How much of a binding the design agent sees. */
export function Sharing({ item: { name, shape, shared, queries } }: { item: BindingInfo }) {
  const studio = useStudio();
  const isFigure = shape.kind === "figure";
  const levels = isFigure ? (["name", "queries"] as const) : (["columns", "rows", "queries"] as const);
  const level = queries ? "queries" : shared && !isFigure ? "rows" : levels[0];
  const hint = queries ? (isFigure ? text.figureHint : text.queriesHint) : level === "rows" && text.rowsHint;
  return (
    <div class="stack">
      <span class="muted">{text.title}</span>
      <Segmented
        class="even"
        label={fill(text.label, { name })}
        of={levels}
        names={text}
        chosen={{ value: level }}
        onChoose={(key) => studio.act("share_data", { name, shared: key !== levels[0], queries: key === "queries" })}
      />
      {hint && <p class="muted">{hint}</p>}
    </div>
  );
}
