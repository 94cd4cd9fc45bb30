import { type IconNode, LoaderCircle } from "lucide";
import { type ComponentProps, h } from "preact";

export function Icon({ icon, class: extra = "" }: { icon: IconNode; class?: string }) {
  return (
    <svg class={`icon ${extra}`} viewBox="0 0 24 24" aria-hidden="true">
      {icon.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}

export const Spinner = () => <Icon icon={LoaderCircle} class="spinner" />;

type ButtonProps = Omit<ComponentProps<"button">, "icon" | "class"> & {
  icon?: IconNode;
  class?: string;
  look?: "plain" | "outline" | "primary";
  busy?: boolean;
};

export function Button({ icon, look = "outline", busy, children, class: extra = "", ...rest }: ButtonProps) {
  return (
    <button type="button" class={`button ${look} ${extra}`} {...rest} disabled={rest.disabled || busy}>
      {busy ? <Spinner /> : icon && <Icon icon={icon} />}
      {children}
    </button>
  );
}

export function IconButton({ label, class: extra = "", ...rest }: ButtonProps & { icon: IconNode; label: string }) {
  return <Button look="plain" class={`square ${extra}`} aria-label={label} title={label} {...rest} />;
}
