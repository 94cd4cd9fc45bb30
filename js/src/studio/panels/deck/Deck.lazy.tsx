import "./deck.css";
import { useSignal } from "@preact/signals";
import { Upload } from "lucide";
import type { Cards, DeckInfo } from "../../../protocol/generated";
import { Button, fill, Segmented, useStudio } from "../../shared";
import { chooseFiles } from "../../ui/files";
import { sendFile } from "../../ui/upload";
import { type Card, CardList } from "./CardList";
import { Fields } from "./Fields";
import { Preview } from "./Preview";
import { text } from "./text";
import { type Edit, useDeck } from "./useDeck";

const TABS = ["entries", "knowledge", "scripts", "options", "preview"] as const;

interface OptionsProps {
  cards: Cards;
  tools: DeckInfo["tools"];
  locked: boolean;
  change(edit: Edit): void;
}

function Options({ cards: { sampling, scan, tools_off: off }, tools, locked, change }: OptionsProps) {
  const sample = (changes: object) => change((all) => ({ sampling: { ...all.sampling, ...changes } }));
  const toggle = (name: string) =>
    change(() => ({ tools_off: off.includes(name) ? off.filter((other) => other !== name) : [...off, name] }));
  return (
    <>
      <h3>{text.sampling}</h3>
      <Fields card={sampling} rows={[["enabled"]]} disabled={locked} change={sample} />
      <Fields
        card={sampling}
        rows={[["temperature", "max_tokens"], ["stops"]]}
        disabled={locked || !sampling.enabled}
        change={sample}
      />
      <h3>{text.scan}</h3>
      <Fields
        card={scan}
        rows={[
          ["depth", "budget", "max_steps"],
          ["recursive", "case_sensitive", "whole_words"],
        ]}
        disabled={locked}
        change={(changes) => change((all) => ({ scan: { ...all.scan, ...changes } }))}
      />
      <h3>{text.tools}</h3>
      <div class="deck-tools">
        {Object.entries(tools).map(([name, about]) => (
          <label key={name} class="row grid-switch" title={about}>
            <input type="checkbox" checked={!off.includes(name)} disabled={locked} onChange={() => toggle(name)} />
            <code>{name}</code>
          </label>
        ))}
      </div>
    </>
  );
}

export default function Deck() {
  const studio = useStudio();
  const { kernel } = studio;
  const [tab, request] = [useSignal<(typeof TABS)[number]>("entries"), useSignal("")];
  const { info, cards, version, failure, change, andReload } = useDeck();

  async function importLorebooks(files: File[]) {
    for (const file of files) {
      const key = await sendFile(studio, file);
      studio.toast({
        text: fill(text.imported, { count: await kernel.call("lorebook_from_upload", { key, name: file.name }) }),
      });
    }
  }
  const setAside = async () =>
    studio.toast({ text: fill(text.wasSetAside, { name: await kernel.call("set_deck_aside", {}) }) });

  const { state, blank, tools = {}, path = "" } = info.value ?? {};
  const [shown, locked] = [tab.value, Boolean(state?.problem)];
  return (
    <div class="deck">
      <div class="stack deck-top">
        <Segmented class="even" of={TABS} names={text} chosen={tab} />
        {state?.problem && (
          <div class="notice warning stack" role="alert">
            {state.problem}
            <div class="row">
              {state.offered && (
                <Button onClick={() => andReload(() => kernel.call("accept_deck", { expect: version.value }))}>
                  {text.accept}
                </Button>
              )}
              <Button onClick={() => andReload(setAside)}>{text.setAside}</Button>
            </div>
          </div>
        )}
      </div>
      <div class="scroll stack deck-body">
        {cards.value &&
          (shown === "preview" ? (
            <Preview typed={request} version={`${version.value} ${locked}`} />
          ) : shown === "options" ? (
            <Options cards={cards.value} {...{ tools, locked, change }} />
          ) : (
            <CardList
              key={shown}
              kind={shown}
              cards={cards.value[shown]}
              blank={blank?.[shown][0] as Card}
              locked={locked}
              change={(edit) => change((all) => ({ [shown]: edit(all[shown]) }))}
            >
              {shown === "knowledge" && (
                <Button
                  icon={Upload}
                  disabled={locked}
                  onClick={() => chooseFiles((files) => andReload(() => importLorebooks(files)), ".json")}
                >
                  {text.importLorebook}
                </Button>
              )}
            </CardList>
          ))}
      </div>
      <div class="deck-end">
        {failure ? (
          <div class="notice error stack" role="alert">
            {fill(text.unsaved, { error: failure })}
            <div>
              <Button onClick={() => andReload()}>{text.discard}</Button>
            </div>
          </div>
        ) : (
          <p class="muted clip" title={path}>
            {fill(text.savedIn, { path: path.split(/[\\/]/).slice(-2).join("/") })}
          </p>
        )}
      </div>
    </div>
  );
}
