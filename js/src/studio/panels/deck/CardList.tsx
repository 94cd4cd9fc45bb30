import { useSignal } from "@preact/signals";
import { ArrowUp, BookOpen, ChevronDown, ChevronRight, MessageSquareText, Plus, Regex, Trash2 } from "lucide";
import type { ComponentChildren } from "preact";
import type { KnowledgeEntry, PromptEntry, RegexScript } from "../../../protocol/generated";
import { Button, Empty, fill, Icon, matches, Search, useStudio } from "../../shared";
import { Fields, LAYOUTS } from "./Fields";
import { text } from "./text";

export type Card = PromptEntry | RegexScript | KnowledgeEntry;

const ICONS = { entries: MessageSquareText, knowledge: BookOpen, scripts: Regex };
const FILTER_FROM = 8;

const nameOf = (card: Card) => card.name || ("find" in card ? card.find : card.text.slice(0, 80)) || text.untitled;

function summary(card: Card): string {
  if ("find" in card) return text[card.target];
  if ("keys" in card) return card.constant ? text.always : card.keys.join(", ") || text.never;
  return card.interval > 1 ? fill(text.every, { count: card.interval }) : text[card.position];
}

interface Props {
  kind: keyof typeof ICONS;
  cards: Card[];
  blank: Card;
  locked: boolean;
  change(edit: (cards: Card[]) => Card[]): void;
  children?: ComponentChildren;
}

export function CardList({ kind, cards, blank, locked, change, children }: Props) {
  const studio = useStudio();
  const [open, filter] = [useSignal(-1), useSignal("")];
  const edit = (index: number) => (changes: Partial<Card>) =>
    change((all) => all.with(index, { ...all[index], ...changes } as Card));

  function add() {
    filter.value = "";
    open.value = cards.length;
    change((all) => [...all, blank]);
  }

  function remove(card: Card, index: number) {
    open.value = -1;
    change((all) => all.toSpliced(index, 1));
    const run = () => change((all) => all.toSpliced(index, 0, card));
    studio.toast({ text: fill(text.removed, { name: nameOf(card) }), action: { label: text.undo, run } });
  }

  function moveUp(index: number) {
    open.value = index - 1;
    change((all) => all.toSpliced(index, 1).toSpliced(index - 1, 0, all[index] as Card));
  }

  const actions = (
    <div class="row">
      <Button icon={Plus} disabled={locked} onClick={add}>
        {text.add}
      </Button>
      {children}
      {cards.length >= FILTER_FROM && <Search class="grow" label={text.filter} value={filter} />}
    </div>
  );
  if (!cards.length) {
    return (
      <Empty icon={ICONS[kind]} title={text[`${kind}Empty`]} hint={text[`${kind}Hint`]}>
        {actions}
      </Empty>
    );
  }

  return (
    <>
      {actions}
      <ul class="deck-cards">
        {cards.map(
          (card, index) =>
            matches(filter.value, ...Object.values(card)) && (
              <li key={index} class={card.enabled ? "" : "off"}>
                <div class="row">
                  <button
                    type="button"
                    class="row grow"
                    aria-expanded={open.value === index}
                    onClick={() => (open.value = open.value === index ? -1 : index)}
                  >
                    <Icon icon={open.value === index ? ChevronDown : ChevronRight} class="small" />
                    <span class="grow clip">{nameOf(card)}</span>
                    <span class="muted clip">{summary(card)}</span>
                  </button>
                  <input
                    type="checkbox"
                    aria-label={fill(text.enabledNamed, { name: nameOf(card) })}
                    checked={card.enabled}
                    disabled={locked}
                    onChange={() => edit(index)({ enabled: !card.enabled })}
                  />
                </div>
                {open.value === index && (
                  <div class="stack deck-editor">
                    <Fields card={card} rows={LAYOUTS[kind]} disabled={locked} change={edit(index)} />
                    {kind === "knowledge" && (
                      <details>
                        <summary class="muted">{text.more}</summary>
                        <div class="stack">
                          <Fields card={card} rows={LAYOUTS.more} disabled={locked} change={edit(index)} />
                        </div>
                      </details>
                    )}
                    <div class="row">
                      {kind === "scripts" && index > 0 && (
                        <Button icon={ArrowUp} look="plain" disabled={locked} onClick={() => moveUp(index)}>
                          {text.earlier}
                        </Button>
                      )}
                      <span class="grow" />
                      <Button icon={Trash2} look="plain" disabled={locked} onClick={() => remove(card, index)}>
                        {text.remove}
                      </Button>
                    </div>
                  </div>
                )}
              </li>
            ),
        )}
      </ul>
    </>
  );
}
