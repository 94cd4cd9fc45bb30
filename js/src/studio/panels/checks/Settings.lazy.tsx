import "./settings.css";
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { SightChoices } from "../../../protocol/generated";
import { Button, Dialog, useLoaded, useStudio } from "../../kit";
import { text as commands } from "../../text/checks";
import { text } from "../../text/sight";

function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field sight-field">
      <span>{label}</span>
      {children}
    </label>
  );
}

function Form({ saved }: { saved: SightChoices }) {
  const studio = useStudio();
  const [choices, key, failure] = [useSignal(saved), useSignal(""), useSignal("")];
  const set = (name: keyof SightChoices, value: unknown) => (choices.value = { ...choices.value, [name]: value });

  const choose = (name: keyof SightChoices, options: [label: string, value: unknown][]) => (
    <Field label={text[name]}>
      <select onChange={(event) => set(name, options[event.currentTarget.selectedIndex]?.[1])}>
        {options.map(([label, value]) => (
          <option key={label} selected={value === choices.value[name]}>
            {label}
          </option>
        ))}
      </select>
    </Field>
  );
  const named = (...names: (keyof typeof text)[]) => names.map((name): [string, string] => [text[name], name]);
  const yesOrNo: [string, unknown][] = [
    [text.yes, true],
    [text.no, false],
  ];
  const rounds = [0, 1, 2, 3, 4, 5].map((count): [string, number] => [String(count), count]);
  const type = (name: "vision_model" | "browser", placeholder: string) => (
    <Field label={text[name]}>
      <input
        placeholder={placeholder}
        value={choices.value[name] ?? ""}
        onInput={(event) => set(name, event.currentTarget.value || null)}
      />
    </Field>
  );

  async function save(event: Event) {
    event.preventDefault();
    try {
      const kept = await studio.kernel.call("set_sight_settings", { choices: choices.value, key: key.value || null });
      if (!kept) studio.toast({ text: text.notKept });
      studio.dialog.value = null;
    } catch (error) {
      failure.value = (error as Error).message;
    }
  }

  return (
    <form class="stack" onSubmit={save}>
      {choose("review_strictness", named("lenient", "normal", "strict"))}
      {choose("capture_viewport", named("desktop", "tablet", "phone"))}
      {choose("auto_verify", yesOrNo)}
      {choose("repair_rounds", rounds)}
      {choose("vision_route", named("auto", "primary", "fallback"))}
      {choose("vision", [[text.detect, null], ...yesOrNo])}
      {type("vision_model", text.none)}
      {choices.value.vision_model && (
        <Field label={text.key}>
          <input
            type="password"
            autocomplete="off"
            placeholder={text.keyHint}
            onInput={(event) => (key.value = event.currentTarget.value)}
          />
        </Field>
      )}
      {type("browser", text.browserHint)}
      {failure.value && (
        <p class="notice error" role="alert">
          {failure.value}
        </p>
      )}
      <div class="row">
        <span class="grow" />
        <Button type="submit" look="primary">
          {text.save}
        </Button>
      </div>
    </form>
  );
}

export default function Settings() {
  const { kernel } = useStudio();
  const { value, error } = useLoaded(() => kernel.call("sight_settings", {}), []);
  return (
    <Dialog title={commands.settings}>
      {error && <p class="notice error">{error.message}</p>}
      {value && <Form saved={value} />}
    </Dialog>
  );
}
