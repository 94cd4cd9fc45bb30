import type { Signal } from "@preact/signals";
import { Button } from "../kit";

/** A segmented choice between some of a catalogue's texts. */
export function Tabs<Key extends string>(props: {
  of: readonly Key[];
  names: Record<Key, string>;
  chosen: Signal<Key>;
}) {
  const { of, names, chosen } = props;
  return (
    <div class="segmented" style={{ flexWrap: "wrap" }}>
      {of.map((key) => (
        <Button
          key={key}
          look="plain"
          style={{ flex: 1 }}
          aria-pressed={chosen.value === key}
          onClick={() => (chosen.value = key)}
        >
          {names[key]}
        </Button>
      ))}
    </div>
  );
}
