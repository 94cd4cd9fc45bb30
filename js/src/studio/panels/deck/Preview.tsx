import type { Signal } from "@preact/signals";
import { Eye } from "lucide";
import type { PromptMessage } from "../../../protocol/generated";
import { Empty, Failure, fill, useLoaded, useStudio } from "../../shared";
import { useSettled } from "../../ui/useSettled";
import { text } from "./text";

function Message({ message, open }: { message: PromptMessage; open?: boolean }) {
  return (
    <details open={open}>
      <summary>
        {text[`role_${message.role}` as "role_user"]}{" "}
        <span class="muted">{fill(text.characters, { count: message.text.length.toLocaleString() })}</span>
      </summary>
      <pre>{message.text}</pre>
    </details>
  );
}

function Prompt({ request, version }: { request: string; version: string }) {
  const { kernel, view } = useStudio();
  const inputs = [request, version, view.value, kernel.latest("turn").value?.item.turn.status];
  const { value, error } = useLoaded(() => kernel.call("preview_prompt", { request }), inputs);
  if (error) return <Failure of={error} />;
  const [system, ...earlier] = value?.messages ?? [];
  const user = earlier.pop();
  if (!(value && system && user)) return null;
  return (
    <div class="stack deck-preview">
      {value.warnings.map((warning) => (
        <p key={warning} class="notice warning">
          {warning}
        </p>
      ))}
      <p class="muted" role="status">
        {value.knowledge.length ? fill(text.cameIn, { names: value.knowledge.join(" · ") }) : text.noKnowledge}
      </p>
      <Message message={system} />
      {earlier.length > 0 && (
        <details>
          <summary>{fill(text.history, { count: earlier.length })}</summary>
          {earlier.map((message, index) => (
            <Message key={index} message={message} />
          ))}
        </details>
      )}
      <Message message={user} open />
      <details>
        <summary>
          {text.tools} <span class="muted">{value.tools.length}</span>
        </summary>
        <pre>{value.tools.join(", ")}</pre>
      </details>
      <details open>
        <summary>{text.sampling}</summary>
        <pre>{Object.keys(value.options).length ? JSON.stringify(value.options, null, 2) : text.noOptions}</pre>
      </details>
    </div>
  );
}

export function Preview({ typed, version }: { typed: Signal<string>; version: string }) {
  const [design, request] = [useStudio().view.value?.design, useSettled(typed.value)];
  if (!design) return <Empty icon={Eye} title={text.needsDesign} />;
  return (
    <>
      <input
        aria-label={text.request}
        placeholder={text.requestHint}
        value={typed.value}
        onInput={(event) => (typed.value = event.currentTarget.value)}
      />
      <Prompt request={request} version={version} />
    </>
  );
}
