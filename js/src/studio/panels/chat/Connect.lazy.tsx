import { useSignal } from "@preact/signals";
import type { ModelChoices } from "../../../protocol/generated";
import { Button, Failure, fill, useLoaded, useStudio } from "../../shared";
import { text } from "./connect.text";
import { ModelOptions } from "./ModelOptions";
import type { chat } from "./state";

interface Props {
  state: ReturnType<typeof chat>;
}

function Form({ state: { model, choosingModel }, choices }: Props & { choices: ModelChoices }) {
  const studio = useStudio();

  const find = (id: string | null) => choices.providers.find(({ provider }) => provider.id === id);
  const start = (id: string) => ({
    provider: id,
    key: "",
    address: (id === choices.provider ? choices.address : find(id)?.provider.suggested_address) ?? "",
    model: (id === choices.provider ? choices.model : find(id)?.provider.suggested_model) ?? "",
  });
  const first = find(choices.provider) ?? choices.providers.find((item) => item.key_variable) ?? choices.providers[0];
  const form = useSignal(start(first?.provider.id ?? ""));
  const busy = useSignal<"test" | "connect" | null>(null);
  const problem = model.value?.problem;
  const result = useSignal(problem ? { ok: false, message: problem } : null);
  const chosen = find(form.value.provider);

  async function attempt(action: "test" | "connect", event: Event) {
    event.preventDefault();
    busy.value = action;
    result.value = null;
    try {
      if (action === "test") {
        await studio.kernel.call("test_model", form.value);
        result.value = { ok: true, message: text.testPassed };
      } else {
        if (!(await studio.kernel.call("connect_model", form.value))) studio.toast({ text: text.keyNotKept });
        choosingModel.value = false;
        await studio.kernel.call("hello", {});
      }
    } catch (error) {
      result.value = { ok: false, message: (error as Error).message };
    }
    busy.value = null;
  }

  const field = (name: "address" | "key" | "model", placeholder: string) => (
    <label class="field">
      <span>{text[name]}</span>
      <input
        {...(name === "key" ? { type: "password" } : { type: "text" })}
        autocomplete="off"
        spellcheck={false}
        placeholder={placeholder}
        value={form.value[name]}
        onInput={(event) => (form.value = { ...form.value, [name]: event.currentTarget.value })}
      />
    </label>
  );

  return (
    <form class="stack connect" aria-label={text.connectTitle} onSubmit={(event) => attempt("connect", event)}>
      <div>
        <h3>{model.value?.connected ? text.changeModel : text.connectTitle}</h3>
        {!model.value?.connected && <p class="muted">{text.connectHint}</p>}
      </div>
      <label class="field">
        <span>{text.provider}</span>
        <select
          value={form.value.provider}
          onChange={(event) => {
            form.value = start(event.currentTarget.value);
            result.value = null;
          }}
        >
          {choices.providers.map(({ provider: { id, name }, key_variable }) => (
            <option key={id} value={id}>
              {key_variable ? fill(text.keyInEnvironment, { name }) : name}
            </option>
          ))}
        </select>
      </label>
      {field("address", chosen?.provider.suggested_address || chosen?.provider.address_example || text.addressDefault)}
      {field("key", chosen?.provider.needs_key && !chosen.key_variable ? "" : text.keyOptional)}
      {chosen?.key_variable && !form.value.key && (
        <p class="muted">{fill(text.keyFound, { variable: chosen.key_variable })}</p>
      )}
      {chosen?.provider.cloud_credentials && !chosen.key_variable && !form.value.key && (
        <p class="muted">{text.cloudCredentials}</p>
      )}
      {field("model", "")}
      <ModelOptions provider={form.value.provider} model={form.value.model} />
      {result.value && (
        <p class={`notice ${result.value.ok ? "success" : "error"}`} role="status">
          {result.value.message}
        </p>
      )}
      <div class="row">
        {model.value?.connected && (
          <Button look="plain" onClick={() => (choosingModel.value = false)}>
            {text.cancel}
          </Button>
        )}
        <span class="grow" />
        <Button busy={busy.value === "test"} onClick={(event) => attempt("test", event)}>
          {text.test}
        </Button>
        <Button type="submit" look="primary" busy={busy.value === "connect"}>
          {text.connect}
        </Button>
      </div>
    </form>
  );
}

export default function Connect({ state }: Props) {
  const { kernel } = useStudio();
  const { value, error } = useLoaded(() => kernel.call("providers", {}), []);
  if (error) return <Failure of={error} />;
  return value ? <Form state={state} choices={value} /> : null;
}
