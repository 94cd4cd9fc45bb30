import "./pixel-diff.css";
import { Equal, TriangleAlert } from "lucide";
import type { ComponentChildren } from "preact";
import type { Side } from "../../../protocol/generated";
import { Empty, fill, Spinner, useLoaded, useStudio } from "../../shared";
import { percent } from "../../ui/formats";
import { text } from "./difference.text";

export function PixelDiff({ first, second }: { first: Side; second: Side }) {
  const { kernel, view } = useStudio();
  const viewport = view.value?.size as [number, number];
  const key = JSON.stringify([first, second, viewport, kernel.latest("history").value?.commit]);
  const { value, error } = useLoaded(
    async () => ({ key, ...(await kernel.call("pixel_diff", { first, second, viewport })) }),
    [key],
  );
  const centred = (note: ComponentChildren) => <div class="pixel-diff-note">{note}</div>;
  if (error) return centred(<Empty icon={TriangleAlert} title={error.message} />);
  if (value?.key !== key) {
    return centred(
      <p class="empty" role="status">
        <Spinner />
        {text.capturing}
      </p>,
    );
  }
  if (!value.regions.length) return centred(<Empty icon={Equal} title={text.same} />);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <figure class="pixel-diff" tabIndex={0}>
      <figcaption class="muted">{fill(text.share, { share: percent(value.share) })}</figcaption>
      <img alt={text.picture} src={`data:image/png;base64,${value.png}`} />
    </figure>
  );
}
