import { MessageSquare, MousePointerClick, X } from "lucide";
import { Button, Empty, IconButton, Slot, services, useStudio } from "../../shared";
import { Section } from "../../ui/Section";
import { clearSelection, picker } from "./state";
import { Provenance, Trail } from "./Trail";
import { text } from "./text";

function Code({ at, notes, children }: { at: { file: string; line: number }; notes: string[]; children: string }) {
  const studio = useStudio();
  const place = [`${at.file}:${at.line}`, ...notes].join(" · ");
  const open = () => services.files.openFile(studio, at.file, at.line);
  return (
    <div class="code">
      <button type="button" class="muted clip" title={place} disabled={!studio.may("open_file")} onClick={open}>
        {place}
      </button>
      <pre>{children.length > 700 ? `${children.slice(0, 700)}…` : children}</pre>
    </div>
  );
}

export function Inspector() {
  const studio = useStudio();
  const selection = studio.kernel.latest("selection").value?.selection;
  if (!selection) {
    return (
      <Empty icon={MousePointerClick} title={text.emptyTitle} hint={text.emptyHint}>
        {!studio.selecting.value && (
          <Button onClick={() => (studio.selecting.value = true)}>{text.startSelecting}</Button>
        )}
      </Empty>
    );
  }
  const { element, pick, rules } = selection;
  return (
    <div class="scroll inspector">
      <div class="stack padded">
        <div class="row">
          <Trail />
          {studio.editable.value && (
            <IconButton icon={MessageSquare} label={text.change} onClick={() => picker(studio).editing.value++} />
          )}
          <IconButton icon={X} label={text.clear} onClick={() => clearSelection(studio)} />
        </div>
        <Provenance />
      </div>
      <Slot name="inspector" />
      <Section title={text.source} open>
        <Code at={element} notes={[`${Math.round(pick.box.width)} × ${Math.round(pick.box.height)}`]}>
          {element.html}
        </Code>
        <code class="muted selector">{selection.origin === "script" ? pick.selector : element.selector}</code>
      </Section>
      <Section title={text.rules} open>
        {rules.toReversed().map((rule) => (
          <Code key={`${rule.file}:${rule.start}`} at={rule} notes={rule.conditions}>
            {rule.text}
          </Code>
        ))}
        {!rules.length && <p class="muted">{text.noRules}</p>}
      </Section>
      <Section title={text.computed}>
        <dl class="computed">
          {Object.entries(pick.styles).map(([name, value]) => [
            <dt key={name}>{name}</dt>,
            <dd key={`${name}:`}>{value}</dd>,
          ])}
        </dl>
      </Section>
    </div>
  );
}
