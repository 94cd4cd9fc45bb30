import { useSignal } from "@preact/signals";
import { Server } from "lucide";
import type { Shipped } from "../../../protocol/generated";
import { Button, Failure, fill, Icon, useLoaded, useStudio } from "../../shared";
import { text } from "./share.text";

/** It names the data that it will copy, so the click is the person's confirmation. */
export function VoilaChoice({ design }: { design?: string }) {
  const { kernel } = useStudio();
  const [busy, failure, made] = [useSignal(false), useSignal<Error | null>(null), useSignal<Shipped | null>(null)];
  const bound = kernel.latest("bindings").value;
  const { value: plan, error } = useLoaded(() => kernel.call("ship_plan", {}), [made.value, bound]);
  const bindings = plan?.copies.map(({ name }) => name) ?? [];

  async function ship(folder: string) {
    [busy.value, failure.value] = [true, null];
    try {
      made.value = await kernel.call("ship", { folder, bindings });
    } catch (reason) {
      failure.value = reason as Error;
    }
    busy.value = false;
  }

  return (
    <li>
      <Icon icon={Server} />
      <div>
        <strong>{text.voila}</strong>
        {plan && (
          <>
            <p class="muted">
              {bindings.length ? fill(text.voilaHolds, { names: bindings.join(", ") }) : text.voilaEmpty}
            </p>
            {design && <code>{`${design}.ship(${JSON.stringify(plan.folder)}, data=True)`}</code>}
          </>
        )}
        <div role="status">
          {plan && plan.missing.length > 0 && <p>{fill(text.voilaMissing, { names: plan.missing.join(", ") })}</p>}
          {busy.value && <p>{text.preparing}</p>}
          {made.value && <p>{fill(text.shipped, { folder: made.value.folder, command: made.value.command })}</p>}
          {made.value?.notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </div>
        <Failure of={failure.value ?? error} />
      </div>
      <Button busy={busy.value} disabled={!plan || plan.missing.length > 0} onClick={() => plan && ship(plan.folder)}>
        {text.ship}
      </Button>
    </li>
  );
}
