import "./form.css";
import { type Signal, useSignal } from "@preact/signals";
import { RotateCcw } from "lucide";
import type { SettingField } from "../../../protocol/generated";
import { Button, Failure, fill, IconButton, Slot, translations, useLoaded, useStored, useStudio } from "../../shared";
import { text as languages } from "../../ui/languages.text";
import { text as names } from "./entry.text";
import { text } from "./text";

type Drafts = Signal<Record<string, string>>;

/** The kernel supplies these in English. */
const titleOf = ({ name, title }: SettingField) => translations.value[`settings.field.${name}`] ?? title;
const aboutOf = ({ name, description }: SettingField) => translations.value[`settings.about.${name}`] ?? description;

const isText = ({ control }: SettingField) => ["text", "lines", "number"].includes(control);
const written = (setting: SettingField, value: unknown) =>
  isText(setting) ? String(value ?? "") : JSON.stringify(value, null, 2);

/** An emptied field means the default. The kernel checks everything else. */
function parsed(setting: SettingField, draft: string): unknown {
  if (!draft.trim()) return setting.default;
  try {
    return isText(setting) ? draft.trim() : JSON.parse(draft);
  } catch {
    throw new Error(fill(text.badJson, { name: titleOf(setting) }));
  }
}

function choiceLabel(name: string, choice: unknown): string {
  if (name === "language") return languages[choice as keyof typeof languages];
  if (typeof choice === "boolean") return choice ? text.yes : text.no;
  if (choice === null) return text.unset;
  return (
    translations.value[`settings.choice.${choice}`] ?? String(choice).replace(/^./, (first) => first.toUpperCase())
  );
}

function Field({ setting, drafts }: { setting: SettingField; drafts: Drafts }) {
  const { name, control, choices, variable } = setting;
  const [title, description] = [titleOf(setting), aboutOf(setting)];
  const [saved, standard] = [written(setting, setting.value), written(setting, setting.default)];
  const value = drafts.value[name] ?? saved;
  function set(draft: string) {
    const { [name]: _, ...others } = drafts.value;
    drafts.value = draft === saved ? others : { ...others, [name]: draft };
  }
  const id = `setting-${name}`;
  const described = { id, "aria-describedby": `${id}-about` };
  const shared = { ...described, value, onInput: (event: Event) => set((event.target as HTMLInputElement).value) };
  return (
    <div class={`setting ${control} ${name in drafts.value ? "unsaved" : ""}`}>
      <div class="row">
        <label for={id}>{title}</label>
        {name in drafts.value && <span class="setting-flag">{text.changed}</span>}
        {value !== standard && (
          <IconButton icon={RotateCcw} label={fill(text.reset, { name: title })} onClick={() => set(standard)} />
        )}
      </div>
      {control === "choice" ? (
        <select {...shared}>
          {choices.map((choice) => (
            <option key={String(choice)} value={JSON.stringify(choice)}>
              {choiceLabel(name, choice)}
            </option>
          ))}
        </select>
      ) : control === "switch" ? (
        <input
          {...described}
          type="checkbox"
          checked={value === "true"}
          onChange={(event) => set(String(event.currentTarget.checked))}
        />
      ) : control === "lines" || control === "json" ? (
        <textarea {...shared} rows={control === "json" ? 2 : 4} />
      ) : setting.secret ? (
        <input {...shared} type="password" autocomplete="new-password" />
      ) : (
        <input {...shared} inputMode={control === "number" ? "decimal" : "text"} spellcheck={false} />
      )}
      <p id={`${id}-about`} class="muted">
        {description} {variable && fill(text.variable, { variable })}
      </p>
    </div>
  );
}

export default function Form({ drafts }: { drafts: Drafts }) {
  const studio = useStudio();
  const [saves, failure] = [useSignal(0), useSignal("")];
  const { value: settings = [], error } = useLoaded(
    () => studio.kernel.call("settings", {}),
    [saves.value, useStored("settings")],
  );
  const count = Object.keys(drafts.value).length;

  function clear() {
    drafts.value = {};
    failure.value = "";
  }

  async function save(event: Event) {
    event.preventDefault();
    try {
      const changed = settings.filter(({ name }) => name in drafts.value);
      const changes = Object.fromEntries(
        changed.map((each) => [each.name, parsed(each, drafts.value[each.name] ?? "")]),
      );
      await studio.kernel.call("save_settings", { changes });
      clear();
      saves.value++;
      await studio.act("hello", {}); // The chat learns of another model.
    } catch (refusal) {
      const { message } = refusal as Error;
      // The kernel calls a setting by its name in Python, and its field may be out of sight.
      const refused = settings.find(({ name }) => name in drafts.value && message.split(/\W/).includes(name));
      failure.value = refused ? message.replace(refused.name, `“${titleOf(refused)}”`) : message;
      studio.root.getElementById(`setting-${refused?.name}`)?.focus();
    }
  }

  return (
    <form class="settings-form" onSubmit={save}>
      <div class="scroll">
        {settings.map((setting) => (
          <Field key={setting.name} setting={setting} drafts={drafts} />
        ))}
        <Slot name="settings-end" />
      </div>
      <div class="stack padded settings-end">
        <Failure of={failure.value || error} />
        <div class="row">
          <span class={count ? "grow setting-flag" : "grow muted"} role="status">
            {count ? fill(text.unsaved, { count }) : text.clean}
          </span>
          <Button disabled={!count} onClick={clear}>
            {text.discard}
          </Button>
          <Button type="submit" look="primary" disabled={!count}>
            {names.save}
          </Button>
        </div>
      </div>
    </form>
  );
}
