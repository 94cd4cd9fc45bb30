import { useSignal } from "@preact/signals";
import { type IconNode, LoaderCircle } from "lucide";
import { type ComponentProps, h, toChildArray } from "preact";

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

/** While the promise that `onClick` returns is pending, such as behind a running cell, further clicks do nothing. */
export function Button({ icon, look = "outline", busy, children, class: extra = "", onClick, ...rest }: ButtonProps) {
  // The label is kept, because a button that has become another meanwhile, such as Run into Stop, must work.
  const pending = useSignal<string | null>(null);
  const label = [rest["aria-label"], ...toChildArray(children)].join();
  async function click(event: Parameters<NonNullable<typeof onClick>>[0]) {
    if (pending.value === label) return;
    const acting: unknown = onClick?.(event);
    if (!(acting instanceof Promise)) return;
    pending.value = label;
    await acting.finally(() => pending.value === label && (pending.value = null));
  }
  return (
    <button
      type="button"
      class={`button ${look} ${extra}`}
      aria-disabled={pending.value === label || undefined}
      {...rest}
      disabled={rest.disabled || busy}
      onClick={click}
    >
      {busy ? <Spinner /> : icon && <Icon icon={icon} />}
      {children}
    </button>
  );
}

export function IconButton({ label, class: extra = "", ...rest }: ButtonProps & { icon: IconNode; label: string }) {
  return <Button look="plain" class={`square ${extra}`} aria-label={label} title={label} {...rest} />;
}
