import type { ComponentChildren } from "preact";

interface Props {
  id: string;
  active: boolean;
  onClick(): void;
  children: ComponentChildren;
}

/** A choice in a listbox whose text field keeps the focus. */
export function ListOption({ active, ...rest }: Props) {
  return <button type="button" class="item" role="option" tabIndex={-1} aria-selected={active} {...rest} />;
}
