import type { IconNode } from "lucide";
import type { ComponentChildren } from "preact";
import { Icon } from "./Button";

interface Props {
  icon: IconNode;
  title: string;
  hint?: string;
  children?: ComponentChildren;
}

/** A place with nothing in it, and what to do next. */
export function Empty({ icon, title, hint, children }: Props) {
  return (
    <div class="empty">
      <Icon icon={icon} />
      <strong>{title}</strong>
      {hint && <p>{hint}</p>}
      {children}
    </div>
  );
}
