import { useSignal } from "@preact/signals";
import type { AppDraft } from "../../../protocol/generated";
import { Dialog, Failure, fill, Spinner, useLoaded, useStudio } from "../../shared";
import { FormDialog } from "../../ui/FormDialog";
import { Log } from "./Log";
import { app } from "./state";
import { text } from "./text";

const LISTED = 500;

export function TypeText() {
  const studio = useStudio();
  const secret = app(studio).state.value?.selection?.node.password;
  return (
    <FormDialog
      title={text.type}
      action={text.type}
      run={(values) => studio.kernel.call("app_type", { text: String(values.get("text")) })}
    >
      <p class="muted">{text.typeHint}</p>
      <input
        name="text"
        {...(secret ? { type: "password" } : { type: "text" })}
        aria-label={text.typed}
        autocomplete="off"
        required
      />
    </FormDialog>
  );
}

export function Resize() {
  const studio = useStudio();
  const size = useSignal(app(studio).frame.peek()?.size ?? [800, 600]).value;
  const submit = (values: FormData) =>
    studio.kernel.call("app_resize", { width: Number(values.get("width")), height: Number(values.get("height")) });
  return (
    <FormDialog title={text.resize} action={text.resize} run={submit}>
      {(["width", "height"] as const).map((side, index) => (
        <label key={side} class="field">
          <span>{text[side]}</span>
          <input name={side} type="number" min={1} defaultValue={size[index]} required />
        </label>
      ))}
    </FormDialog>
  );
}

export function Review({ draft }: { draft: AppDraft }) {
  const studio = useStudio();
  const coder = studio.kernel.latest("coder").value?.status.connected;
  const screenshot = useSignal(true);
  async function send() {
    await studio.kernel.call("app_send", { draft: draft.id, screenshot: screenshot.value });
    app(studio).typed.value = "";
  }
  return (
    <FormDialog title={text.reviewTitle} action={text.send} run={send}>
      <p class="muted app-wrap">{fill(coder ? text.reviewHint : text.ownAgentHint, { project: draft.project })}</p>
      <div class="app-review">
        <Log label={text.reviewTitle}>{draft.text}</Log>
        {screenshot.value && <img src={draft.image} alt={text.mirror} />}
      </div>
      <label class="row">
        <input type="checkbox" checked={screenshot.value} onChange={() => (screenshot.value = !screenshot.value)} />
        {text.withScreenshot}
      </label>
    </FormDialog>
  );
}

const Pending = ({ error }: { error?: Error }) => (error ? <Failure of={error} /> : <Spinner />);

export function Logs() {
  const studio = useStudio();
  const { value, error } = useLoaded(() => studio.kernel.call("app_logs", {}), []);
  return (
    <Dialog title={text.logs}>
      {value === undefined ? (
        <Pending error={error} />
      ) : (
        <Log label={text.logs} fromEnd>
          {value || text.noLogs}
        </Log>
      )}
    </Dialog>
  );
}

export function Project() {
  const studio = useStudio();
  const { value, error } = useLoaded(() => studio.kernel.call("app_project", {}), []);
  const lists = value && {
    routes: value.routes.map(({ route, place }) => ({ name: route, place, colour: "" })),
    colours: value.colours.map(({ name, value, place }) => ({ name, place, colour: value })),
  };
  return (
    <Dialog title={text.index}>
      {!lists && <Pending error={error} />}
      {lists &&
        (["routes", "colours"] as const).map((kind) => (
          <div key={kind} class="app-index">
            <h3>{text[kind]}</h3>
            {!lists[kind].length && <p class="muted">{text.none}</p>}
            {lists[kind].slice(0, LISTED).map(({ name, place, colour }) => (
              <div key={`${place.file}${place.line}${name}`} class="row">
                {colour && <span class="app-swatch" style={{ background: colour }} />}
                <code class="grow clip">{`${name} ${colour}`}</code>
                <span class="muted" title={place.file}>{`${place.file.split("/").at(-1)}:${place.line}`}</span>
              </div>
            ))}
            {lists[kind].length > LISTED && (
              <p class="muted">{fill(text.andMore, { count: lists[kind].length - LISTED })}</p>
            )}
          </div>
        ))}
      {value?.troubles.slice(0, 10).map((trouble) => (
        <p key={trouble} class="notice warning">
          {trouble}
        </p>
      ))}
    </Dialog>
  );
}
