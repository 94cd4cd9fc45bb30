import { Trash2 } from "lucide";
import type { StepKind, StepProgress, WorkflowStep } from "../../../protocol/generated";
import { Button, Failure, fill, IconButton, useStudio } from "../../shared";
import { type Kind, Setting } from "../../ui/Setting";
import { titled } from "./Graph";
import { text } from "./text";

interface Schema {
  type?: string;
  enum?: string[];
  anyOf?: Schema[];
  default?: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
}

const PROSE = ["request", "content", "note", "old", "new"];

function kindOf(name: string, schema: Schema, given: unknown, required: boolean): Kind {
  const main = schema.anyOf?.[0] ?? schema;
  if (main.enum) {
    // A file may hold a value that is not on offer, such as a style that was deleted.
    const choices = new Set([...main.enum, ...(typeof given === "string" ? [given] : [])]);
    return [
      [null, required ? text.choose : text.unset],
      ...[...choices].map((choice): [string, string] => [choice, titled(choice)]),
    ];
  }
  const kinds: Record<string, Kind> = { boolean: "switch", integer: "number", number: "number", array: "list" };
  return kinds[main.type ?? ""] ?? (PROSE.includes(name) ? "prose" : "text");
}

interface Props {
  step: WorkflowStep;
  steps: WorkflowStep[];
  kind?: StepKind;
  progress?: StepProgress;
  link(first: string, then: string, connected: boolean): void;
  change(given: WorkflowStep["arguments"]): void;
  remove(): void;
}

export function StepEditor({ step, steps, kind, progress, link, change, remove }: Props) {
  const studio = useStudio();
  const { properties = {}, required = [] } = (kind?.arguments ?? {}) as Schema;
  function set(name: string, value: never) {
    const { [name]: _, ...others } = step.arguments;
    change(String(value ?? "") ? { ...others, [name]: value } : others);
  }
  return (
    <section class="stack flow-editor" aria-label={titled(step.id)}>
      <div class="row">
        <h3 class="grow">{titled(step.id)}</h3>
        <IconButton icon={Trash2} label={text.removeStep} onClick={remove} />
      </div>
      <p class="muted">{kind?.description.replaceAll("`", "")}</p>
      {kind?.host && <p class="notice warning">{text.host}</p>}
      <Failure of={progress?.error} />
      {Object.values(progress?.results ?? {}).map((result, index) => {
        const slug = progress?.passes_on[index] ?? "";
        return (
          <div key={slug} class="row notice">
            <span class="grow">{String(result) || text.done}</span>
            <Button onClick={() => studio.act("open", { slug })}>{fill(text.open, { slug })}</Button>
          </div>
        );
      })}
      <div class="settings-grid">
        {Object.entries(properties).map(([name, schema]) => {
          const control = kindOf(name, schema, step.arguments[name], required.includes(name));
          const given = step.arguments[name] ?? (control === "switch" ? schema.default : null);
          return (
            <Setting
              key={name}
              label={titled(name)}
              kind={control}
              hint={required.includes(name) ? text.required : String(schema.default ?? "")}
              value={control === "list" ? [given ?? []].flat() : given}
              onChange={(value) => set(name, value)}
            />
          );
        })}
      </div>
      {required.length > 0 && <p class="muted">{text.placeholders}</p>}
      {steps.length > 1 && (
        <fieldset>
          <legend class="muted">{`${text.after}. ${text.first}`}</legend>
          <div class="settings-grid">
            {steps
              .filter(({ id }) => id !== step.id)
              .map(({ id }) => (
                <Setting
                  key={id}
                  label={titled(id)}
                  kind="switch"
                  value={step.after.includes(id)}
                  onChange={(on) => link(id, step.id, on)}
                />
              ))}
          </div>
        </fieldset>
      )}
    </section>
  );
}
