import type { ComponentType } from "preact";
import { text } from "../shell/text";
import { useStudio } from "../studio";
import { Spinner } from "./Button";
import { useLoaded } from "./useLoaded";

/** A component from a chunk: `lazy(() => import("./Timeline.lazy"))`, whose default export it is. */
export function lazy<Props extends object>(
  reference: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  return (props: Props) => {
    const studio = useStudio();
    const { value, error } = useLoaded(() => studio.load(reference()), []);
    if (error) throw error;
    if (value) return <value.default {...props} />;
    return (
      <p class="empty" role="status" aria-label={text.loading}>
        <Spinner />
      </p>
    );
  };
}
