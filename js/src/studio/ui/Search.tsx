import type { Signal } from "@preact/signals";

export function Search({ label, value, class: name }: { label: string; value: Signal<string>; class?: string }) {
  return (
    <input
      type="search"
      class={name}
      aria-label={label}
      placeholder={label}
      value={value.value}
      onInput={(event) => (value.value = event.currentTarget.value)}
    />
  );
}

/** Whether every word of a query is somewhere in the texts, in any case. */
export function matches(query: string, ...texts: unknown[]): boolean {
  const said = texts.join(" ").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => said.includes(word));
}
