import { useSignal } from "@preact/signals";
import { ChevronRight, CircleAlert, Eye } from "lucide";
import type { SentData } from "../../../protocol/generated";
import { Failure, Icon, useLoaded, useStudio } from "../../shared";
import { text } from "./notebook.text";

function SentPicture({ turn, number }: { turn: string; number: number }) {
  const studio = useStudio();
  const { value, error } = useLoaded(() => studio.kernel.call("sent_picture", { turn, number }), [turn, number]);
  if (error) return <Failure of={error} />;
  return value ? <img alt={text.picture} src={value} /> : null;
}

/** Real data that went to the model. A query shows its SQL at once, and opens to what was sent. */
export function Sent({
  turn,
  sent: { what, subject, text: sent, failed, pictures },
}: {
  turn: string;
  sent: SentData;
}) {
  const open = useSignal(false);
  return (
    <details class="sent-data" onToggle={({ currentTarget }) => (open.value = currentTarget.open)}>
      <summary>
        <span class={`row tool ${failed ? "failed" : ""}`}>
          <Icon icon={failed ? CircleAlert : Eye} />
          <span class="grow">
            {failed && what === "query" ? text.queryFailed : text[what]} {what !== "query" && <code>{subject}</code>}
          </span>
          <Icon icon={ChevronRight} class="chevron" />
        </span>
        {what === "query" && <code class="sql">{subject}</code>}
      </summary>
      <div class="stack">
        <span class="muted">{text.sent}</span>
        {open.value && pictures.map((number) => <SentPicture key={number} turn={turn} number={number} />)}
        <pre>{sent}</pre>
      </div>
    </details>
  );
}
