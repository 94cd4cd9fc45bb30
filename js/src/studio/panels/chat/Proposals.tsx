import { useSignal } from "@preact/signals";
import { Check, Copy, ListPlus } from "lucide";
import type { Proposal, Turn } from "../../../protocol/generated";
import { Button, fill, Icon, services, useStudio } from "../../shared";
import { copyAndTell } from "../../ui/clipboard";
import { text } from "./notebook.text";
import { insertCell } from "./notebookCells";

export function CellProposal({ code }: { code: string }) {
  const studio = useStudio();
  const insertedIn = useSignal<string | undefined>();
  function insert() {
    insertedIn.value = insertCell(studio, code);
    if (!insertedIn.value) studio.fail(text.notInserted);
  }
  return (
    <fieldset class="stack proposal" aria-label={text.cell}>
      <strong>{text.cell}</strong>
      <pre>{code}</pre>
      <p class="muted" role="status">
        {insertedIn.value ? fill(text.inserted, { notebook: insertedIn.value }) : text.notRun}
      </p>
      <div class="row">
        {insertCell(studio) && (
          <Button look={insertedIn.value ? "outline" : "primary"} icon={ListPlus} onClick={insert}>
            {insertedIn.value ? text.insertAgain : text.insert}
          </Button>
        )}
        <Button icon={Copy} onClick={() => copyAndTell(studio, code)}>
          {text.copy}
        </Button>
      </div>
    </fieldset>
  );
}

/** It shows what holds now, since the person may also have shared or bound the data in another way. */
export function DataProposal({ turn, proposal: { what, text: name } }: { turn: Turn; proposal: Proposal }) {
  const studio = useStudio();
  const items = studio.kernel.latest("bindings").value?.items ?? [];
  const bound = (wanted: string) => items.find((item) => item.name === wanted && item.live);
  const isGranted = (part: Proposal) => (part.what === "sight" ? bound(part.text)?.queries : bound(part.text));
  const open = turn.items.filter((part) => part.kind === "proposal" && part.what !== "cell" && !isGranted(part));
  const isSight = what === "sight";
  const operation = isSight ? "share_data" : "bind_variable";

  if (isSight ? bound(name)?.queries : bound(name)) {
    return (
      <div class="row tool">
        <Icon icon={Check} />
        <span class="grow">{fill(isSight ? text.allowed : text.bound, { name })}</span>
        {isSight && studio.may(operation) && (
          <Button look="plain" onClick={() => studio.act("share_data", { name, shared: false })}>
            {text.stop}
          </Button>
        )}
      </div>
    );
  }

  // The agent goes on once the last thing that it asked for is granted.
  const continues = open.length === 1 && services.chat.state(studio).turns.value.at(-1)?.turn.id === turn.id;
  async function grant() {
    const done = await (isSight
      ? studio.act("share_data", { name, queries: true })
      : studio.act("bind_variable", { name }));
    const request = fill(isSight ? text.allowedRequest : text.boundRequest, { name });
    if (done !== undefined && continues) await studio.act("send", { request });
  }
  const title = fill(text[isSight ? "sight" : "binding"], { name });
  const obstacle = isSight && !bound(name) ? fill(text.notBound, { name }) : !studio.may(operation) && text.hostOnly;
  const label = isSight ? "allow" : "bind";
  return (
    <fieldset class="stack proposal" aria-label={title}>
      <strong>{title}</strong>
      <p class="muted">{obstacle || (isSight ? text.sightHint : text.bindingHint)}</p>
      {!obstacle && (
        <div class="row">
          <Button look="primary" onClick={grant}>
            {text[continues ? (`${label}AndContinue` as const) : label]}
          </Button>
        </div>
      )}
    </fieldset>
  );
}
