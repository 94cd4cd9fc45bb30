import { fill, useLoaded, useStudio } from "../../shared";
import { text } from "./vision.text";

/** Says, before a message is sent, that its images will not reach the agent as pixels. */
export default function VisionNotice({ request, attached }: { request: string; attached: boolean }) {
  const { kernel, dialog } = useStudio();
  const vision = useLoaded(() => kernel.call("vision", {}), [dialog.value, kernel.latest("chat").value]).value;
  const named = useLoaded(() => kernel.call("named_images", { request }), [request.match(/\S*\.\w{3,4}\b/g)?.join()]);
  if (!vision || vision.route === "primary" || !(attached || named.value?.length)) return null;
  return (
    <p class={vision.route ? "muted" : "notice warning"} role="status">
      {vision.route ? fill(text.described, { model: vision.model ?? "" }) : `${text.unseen} ${vision.problem}`}
    </p>
  );
}
