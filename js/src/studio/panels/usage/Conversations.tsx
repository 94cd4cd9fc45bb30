import { useSignal } from "@preact/signals";
import { MessagesSquare } from "lucide";
import type { PastTurn } from "../../../protocol/generated";
import { Button, Empty, Failure, Search, useLoaded, useStored, useStudio } from "../../shared";
import { dateAndTime, dollars } from "../../ui/formats";
import { useSettled } from "../../ui/useSettled";
import { compact, tokensOf } from "./figures";
import { text } from "./text";

const PAGE = 30;

function PastTurnRow({ past: { design, title, turn } }: { past: PastTurn }) {
  const studio = useStudio();

  const { usage } = turn;
  const spent = [
    `${text.tokens}: ${compact(tokensOf(usage))}`,
    `${text.cost}: ${usage.cost === null ? text.unknown : dollars(usage.cost)}`,
  ];
  return (
    <details class="past-turn">
      <summary>
        <span>{turn.request}</span>
        <span class="muted">{`${title} · ${dateAndTime(turn.started * 1000)}`}</span>
      </summary>
      <div class="stack">
        {turn.items.map(
          (item, index) => item.kind === "text" && item.text.trim() && <p key={index}>{item.text.trim()}</p>,
        )}
        <Failure of={turn.error} />
        {turn.files.length > 0 && <code>{turn.files.map(({ path }) => path).join(", ")}</code>}
        <div class="row">
          <span class="muted grow">{[turn.model, ...(usage.requests ? spent : [])].join(" · ")}</span>
          <Button onClick={() => studio.act("open", { slug: design }).then(() => studio.show("chat"))}>
            {text.openChat}
          </Button>
        </div>
      </div>
    </details>
  );
}

function Page({ query, slug, before }: { query: string; slug: string | null; before?: string }) {
  const { kernel } = useStudio();
  const more = useSignal(false);
  const { value, error } = useLoaded(() => kernel.call("conversations", { query, slug, before, limit: PAGE }), []);
  if (error) return <Failure of={error} />;
  if (!value) return null;
  if (!value.length && !before) return <Empty icon={MessagesSquare} title={text.noTurns} hint={text.noTurnsHint} />;
  return (
    <>
      {value.map((past) => (
        <PastTurnRow key={`${past.design} ${past.turn.id}`} past={past} />
      ))}
      {more.value ? (
        <Page query={query} slug={slug} before={value.at(-1)?.turn.id} />
      ) : (
        value.length === PAGE && <Button onClick={() => (more.value = true)}>{text.earlier}</Button>
      )}
    </>
  );
}

export function Conversations() {
  const { kernel } = useStudio();
  const [typed, slug] = [useSignal(""), useSignal("")];
  const query = useSettled(typed.value);
  const { value: designs = [] } = useLoaded(() => kernel.call("designs", {}), [useStored("designs")]);
  return (
    <>
      <div class="row">
        <Search class="grow" label={text.search} value={typed} />
        <select
          class="usage-design"
          aria-label={text.design}
          onChange={(event) => (slug.value = event.currentTarget.value)}
        >
          <option value="">{text.allDesigns}</option>
          {designs.map((design) => (
            <option key={design.slug} value={design.slug}>
              {design.title}
            </option>
          ))}
        </select>
      </div>
      <Page key={`${slug.value} ${query}`} query={query} slug={slug.value || null} />
    </>
  );
}
