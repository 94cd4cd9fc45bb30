// The inspector's sections for what is written in the HTML.
import { Plus, X } from "lucide";
import type { EditTargets } from "../../../protocol/generated";
import { fill, IconButton } from "../../shared";
import { Section } from "../../ui/Section";
import { Control } from "./Control";
import type { EditState } from "./state";
import { text } from "./text";

interface Props {
  editState: EditState;
  targets: EditTargets;
}

const PROMINENT: Record<string, ("href" | "src" | "alt")[] | undefined> = { a: ["href"], img: ["src", "alt"] };

export function Content({ editState, targets, tag }: Props & { tag: string }) {
  const names = PROMINENT[tag] ?? [];
  if (!targets.texts.length && !names.length) return null;
  return (
    <Section title={text.content} open>
      {targets.texts.map((was, part) => (
        <Control
          key={part}
          label={targets.texts.length > 1 ? `${text.text} ${part + 1}` : text.text}
          value={was.replace(/[ \t\r\n\f]+/g, " ")}
          onCommit={(value) => editState.edit("set_text", { of: targets.of, text: value, part, was })}
        />
      ))}
      {names.map((name) => (
        <Control
          key={name}
          label={text[name]}
          value={targets.attributes[name] ?? ""}
          suggestions={name === "src" ? targets.images : undefined}
          onCommit={(value) => editState.edit("set_attribute", { of: targets.of, name, value })}
        />
      ))}
    </Section>
  );
}

export function Attributes({ editState, targets }: Props) {
  async function add(event: Event) {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const [name = "", value = ""] = [...form.querySelectorAll("input")].map((input) => input.value);
    if (await editState.edit("set_attribute", { of: targets.of, name: name.trim(), value })) form.reset();
  }
  return (
    <Section title={text.attributes}>
      {Object.entries(targets.attributes).map(([name, value]) => (
        <div key={name} class="row">
          <Control
            label={name}
            value={value}
            onCommit={(next) => editState.edit("set_attribute", { of: targets.of, name, value: next })}
          />
          <IconButton
            icon={X}
            label={fill(text.removeAttribute, { name })}
            onClick={() => editState.edit("set_attribute", { of: targets.of, name, value: null })}
          />
        </div>
      ))}
      <form class="row" onSubmit={add}>
        <input class="grow" required aria-label={text.attributeName} placeholder={text.attributeName} />
        <input class="grow" aria-label={text.attributeValue} placeholder={text.attributeValue} />
        <IconButton type="submit" icon={Plus} label={text.add} />
      </form>
    </Section>
  );
}
