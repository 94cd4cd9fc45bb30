import { useSignal } from "@preact/signals";
import { Hammer, Plug } from "lucide";
import type { SavedConnections } from "../../../protocol/generated";
import { Button, Failure, Segmented, useStudio } from "../../shared";
import { app } from "./state";
import { text } from "./text";

type Kind = NonNullable<SavedConnections["active"]>;
type Field = { [K in Kind]: keyof SavedConnections[K] }[Kind];

const FORMS: Record<Kind, { main: Field[]; build: Field[] }> = {
  android: { main: ["server", "package", "activity", "device", "project"], build: ["task", "apk", "jdk", "sdk"] },
  compose: { main: ["project", "share_screenshots"], build: ["run_task", "mcp_task", "jdk"] },
  qalens: { main: ["enabled", "script", "access_file", "project"], build: [] },
};
const EXAMPLES: Partial<Record<Field, string>> = {
  package: "com.example.app",
  project: "../my-app",
  script: "tools/local-bridge/mcp_server.py",
  access_file: "",
};

export function Connect({ saved }: { saved: SavedConnections }) {
  const studio = useStudio();
  const { editing, state } = app(studio);
  const kind = useSignal<Kind>(
    saved.active ?? (saved.compose.project && !saved.android.package ? "compose" : "android"),
  );
  const entered = useSignal<Record<Kind, Record<string, string | boolean>>>({
    android: { ...saved.android },
    compose: { ...saved.compose },
    qalens: { ...saved.qalens },
  });
  const [busy, error] = [useSignal(false), useSignal("")];
  const fields = entered.value[kind.value];

  async function connect(build: boolean) {
    [busy.value, error.value] = [true, ""];
    await studio.kernel.call("app_connect", { kind: kind.value, fields, build }).then(
      () => (editing.value = false),
      (failure: Error) => (error.value = failure.message),
    );
    busy.value = false;
  }

  function cancel() {
    if (busy.value) void studio.act("app_do", { what: "cancel_connect" });
    editing.value = false;
  }

  function field(name: Field) {
    const value = fields[name];
    const set = (next: string | boolean) =>
      (entered.value = { ...entered.value, [kind.value]: { ...fields, [name]: next } });
    return typeof value === "boolean" ? (
      <label key={name} class="row">
        <input type="checkbox" checked={value} onChange={() => set(!value)} />
        {text[name]}
      </label>
    ) : (
      <label key={name} class="app-field">
        <span class="muted">{text[name]}</span>
        <input
          value={value}
          placeholder={EXAMPLES[name] ?? text.automatic}
          spellcheck={false}
          onInput={(event) => set(event.currentTarget.value)}
        />
      </label>
    );
  }

  return (
    <form
      class="app-connect"
      onSubmit={(event) => {
        event.preventDefault();
        void connect(false);
      }}
    >
      <div class="stack scroll">
        <Segmented
          class="even"
          label={text.target}
          of={Object.keys(FORMS) as Kind[]}
          names={text}
          chosen={kind}
          onChoose={(name) => ([kind.value, error.value] = [name, ""])}
        />
        <p class="muted">{text[`${kind.value}Hint`]}</p>
        {FORMS[kind.value].main.map(field)}
        {FORMS[kind.value].build.length > 0 && (
          <details>
            <summary>{text.buildSettings}</summary>
            <div class="stack">
              {FORMS[kind.value].build.map(field)}
              {kind.value === "android" && (
                <Button
                  icon={Hammer}
                  disabled={busy.value || state.value?.job?.status === "running"}
                  onClick={() => connect(true)}
                >
                  {text.build}
                </Button>
              )}
            </div>
          </details>
        )}
      </div>
      <div class="stack app-foot">
        <Failure of={error.value} />
        <div class="row">
          <Button type="submit" class="grow" look="primary" icon={Plug} busy={busy.value}>
            {busy.value ? text.connecting : text.connect}
          </Button>
          {(busy.value || saved.active) && <Button onClick={cancel}>{text.cancel}</Button>}
        </div>
      </div>
    </form>
  );
}
