import { useLayoutEffect, useRef } from "preact/hooks";
import { fill, useStudio } from "../../shared";
import { moveSelection, picker } from "./state";
import { text } from "./text";

/** The selection's ancestors, each of which can be selected. */
export function Trail() {
  const studio = useStudio();
  const list = useRef<HTMLFieldSetElement>(null);
  const trail = picker(studio).picked.value?.trail.slice(-30) ?? [];
  useLayoutEffect(() => list.current?.scrollTo(list.current.scrollWidth, 0));
  return (
    <fieldset ref={list} class="trail grow" aria-label={text.ancestors}>
      {trail.map(({ label, path }) => (
        <button
          key={path.length}
          type="button"
          onClick={() => moveSelection(studio, path)}
          onPointerEnter={() => studio.frame.call("hover", path)}
          onPointerLeave={() => studio.frame.call("hover", null)}
        >
          {String(label)}
        </button>
      ))}
    </fieldset>
  );
}

/** Says so when the selection is not simply an element of the file. */
export function Provenance() {
  const selection = useStudio().kernel.latest("selection").value?.selection;
  if (selection?.lost) return <p class="notice warning">{text.lost}</p>;
  if (selection?.pick.bound) return <p class="notice">{fill(text.bound, { origin: selection.pick.bound })}</p>;
  if (selection?.origin === "script")
    return <p class="notice">{fill(text.byScript, { name: selection.element.name })}</p>;
  return selection?.origin === "implied" ? <p class="notice">{text.implied}</p> : null;
}
