import { TriangleAlert } from "lucide";
import type { ComponentType } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { KernelError } from "../../protocol/kernel";
import { byOrder, features, type SlotName } from "../registry";
import { text } from "../shell/text";
import { Button } from "./Button";
import { Empty } from "./Empty";

/** Shows a feature's view, and keeps its failure from taking the Studio down. */
export function Guarded({ view: View }: { view: ComponentType }) {
  const [error, reset] = useErrorBoundary((thrown) => void (thrown instanceof KernelError || reportError(thrown)));
  if (!error) return <View />;
  return (
    <Empty icon={TriangleAlert} title={text.crashed} hint={error.message}>
      <Button onClick={reset}>{text.retry}</Button>
    </Empty>
  );
}

export function Slot({ name }: { name: SlotName }) {
  const entries = features.flatMap((feature) => feature.slots ?? []).filter(({ slot }) => slot === name);
  return entries.sort(byOrder).map(({ view, order }) => <Guarded key={order} view={view} />);
}
