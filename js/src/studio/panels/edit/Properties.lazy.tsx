import { useSignal } from "@preact/signals";
import type { EditTargets, RuleTarget, SelectionInfo } from "../../../protocol/generated";
import { Failure, fill, IconButton, Segmented, useLoaded, useStudio } from "../../shared";
import { Section } from "../../ui/Section";
import { Control, readable } from "./Control";
import { GROUPS, type Kind, PROPERTIES } from "./groups";
import { Attributes, Content } from "./Markup";
import type { EditState } from "./state";
import { text } from "./text";

type Scope = EditState["scope"]["value"];
interface Context {
  editState: EditState;
  selection: SelectionInfo;
  targets: EditTargets;
  scope: Scope;
  rule: RuleTarget | undefined;
}

const SCOPES = ["element", "rule", "token"] as const;
const nameOf = ({ rule }: RuleTarget) => [rule.selector, ...rule.conditions, `${rule.file}:${rule.line}`].join(" · ");

function Property({ name, kind, editState, selection, targets, scope, rule }: Context & { name: string; kind: Kind }) {
  const studio = useStudio();
  const token = scope === "token" ? targets.tokens[name] : undefined;
  const written = targets.written[name];
  const shown = written && !written.includes("(") ? written : readable(selection.pick.styles[name] ?? "");
  const selector = scope === "rule" ? rule?.rule.selector : token?.selector;
  const withUnit = (value: string) => (kind.step === 1 && /^-?[\d.]+$/.test(value) ? `${value}px` : value);

  function attempt(typed: string | null) {
    const value = typed && withUnit(typed.trim());
    editState.picker.editing.value = 0; // It would cover the neighbours.
    const valid = value && CSS.supports(name, value);
    void studio.frame.call("try-style", valid ? { selector, name: token?.name ?? name, value } : null);
  }

  async function commit(typed: string) {
    const value = withUnit(typed.trim());
    // The kernel judges fonts, and quotes a name that needs it.
    if (value && name !== "font-family" && !CSS.supports(name, value)) {
      studio.fail(fill(text.invalid, { value, name }));
      return false;
    }
    // The frame can answer only for the element that it has selected now.
    const [picked, { source, below = [] }] = [editState.picker.picked.value, selection.pick];
    const current = picked?.source === source && picked.below.join() === below.join();
    const important = current && !token && value && (await studio.frame.call("outranked", { selector, name, value }));
    const target = scope === "rule" ? rule?.rule : null;
    return editState.edit("set_style", {
      of: targets.of,
      name,
      value: value || null,
      scope,
      rule: target,
      important: important === true,
    });
  }

  const unavailable = scope === "token" ? !token : scope === "rule" && !rule;
  return (
    <Control
      {...kind}
      label={text[name as keyof typeof text]}
      detail={token?.name}
      value={scope === "token" ? (token?.value ?? "") : shown}
      choices={scope === "token" ? null : kind.choices}
      placeholder={scope === "token" ? text.noToken : undefined}
      disabled={unavailable}
      onTry={attempt}
      onCommit={commit}
    />
  );
}

function reach({ scope, rule, selection }: Context): string {
  if (scope === "token") return text.tokenHint;
  if (scope === "rule")
    return !rule ? text.noRule : rule.count > 1 ? fill(text.ruleCount, { count: rule.count }) : text.ruleOne;
  return selection.others.length ? fill(text.someElements, { count: selection.others.length + 1 }) : text.oneElement;
}

export default function Properties({ editState }: { editState: EditState }) {
  const { kernel } = useStudio();
  const selection = kernel.latest("selection").value?.selection;
  const chosenRule = useSignal("");
  const { value: loaded, error } = useLoaded(async () => {
    if (!selection || selection.lost) return null;
    return { selection, targets: await kernel.call("edit_targets", { properties: PROPERTIES }) };
  }, [selection]);
  if (error) return <Failure of={error} />;
  if (!loaded || !selection) return null;

  const { targets } = loaded;
  const scripted = loaded.selection.origin !== "source";
  const scope = scripted && editState.scope.value === "element" ? "rule" : editState.scope.value;
  const rule = targets.rules.find((item) => nameOf(item) === chosenRule.value) ?? targets.rules[0];
  const context = { editState, selection: loaded.selection, targets, scope, rule };
  // What was typed for one element or scope must not carry over to the next.
  const key = [targets.of, scope].join();
  return (
    <>
      <div class="row edit-actions">
        {editState.commands().map(({ title, icon = [], disabled, run }) => (
          <IconButton key={title} icon={icon} label={title} disabled={disabled} onClick={run} />
        ))}
      </div>
      <Content key={key} editState={editState} targets={targets} tag={loaded.selection.pick.tag} />
      <div class="edit-scope">
        <Segmented
          class="even"
          label={text.scope}
          of={SCOPES}
          names={text}
          chosen={{ value: scope }}
          onChoose={(item) => (editState.scope.value = item)}
          disabled={scripted && "element"}
        />
        {scope === "rule" && rule && (
          <select
            aria-label={text.rule}
            value={nameOf(rule)}
            onChange={(event) => (chosenRule.value = event.currentTarget.value)}
          >
            {targets.rules.map((item) => (
              <option key={item.rule.start + item.rule.file}>{nameOf(item)}</option>
            ))}
          </select>
        )}
        <p class="muted">{reach(context)}</p>
      </div>
      {GROUPS.map(({ title, open, properties }) => (
        <Section key={title} title={text[title]} open={open}>
          {Object.entries(properties).map(([name, kind]) => (
            <Property key={key + name} name={name} kind={kind} {...context} />
          ))}
        </Section>
      ))}
      {!scripted && <Attributes key={targets.of} editState={editState} targets={targets} />}
    </>
  );
}
