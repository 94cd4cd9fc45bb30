import { Button } from "./Button";

interface Props<Key> {
  label?: string;
  class?: string;
  of: readonly Key[];
  names: Record<Key & string, string>;
  chosen: { value: NoInfer<Key> };
  /** Without it, a click sets `chosen`. */
  onChoose?(key: Key): unknown;
  disabled?: Key | false;
}

/** A choice between some of a catalogue's texts. With the class `even`, they share the whole width. */
export function Segmented<Key extends string>({
  label,
  class: extra = "",
  of,
  names,
  chosen,
  onChoose,
  disabled,
}: Props<Key>) {
  return (
    <fieldset class={`segmented ${extra}`} aria-label={label}>
      {of.map((key) => (
        <Button
          key={key}
          look="plain"
          aria-pressed={chosen.value === key}
          disabled={key === disabled}
          onClick={() => (onChoose ? onChoose(key) : (chosen.value = key))}
        >
          {names[key]}
        </Button>
      ))}
    </fieldset>
  );
}
