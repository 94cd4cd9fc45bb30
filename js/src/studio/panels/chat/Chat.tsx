import { ArrowUp, CircleStop, Inbox, Reply, X } from "lucide";
import { Button, Composer, Icon, IconButton, lazy, Slot, Spinner, services, useStudio } from "../../shared";
import { Log } from "./Log";
import { awaitingReply, chat, isImplementing, runningTurn, submit } from "./state";
import { text } from "./text";

const NAMES_IMAGE = /\.(png|jpe?g|webp|gif|avif)\b/i;

const VisionNotice = lazy(() => import("./VisionNotice.lazy"));

/** Shows that the agent is at work while the chat is closed. */
export function WorkingIndicator() {
  const studio = useStudio();
  const running = runningTurn(studio);
  if (!running || running.by_coder || studio.openPanel("right")?.id === "chat") return null;
  return (
    <Button class="working" onClick={() => studio.show("chat")}>
      <Spinner />
      {text.working}
    </Button>
  );
}

function ParkedRequests() {
  const studio = useStudio();
  const parked = studio.kernel.latest("parked").value?.text;
  const running = runningTurn(studio);
  if (!parked) return null;
  return (
    <div class="notice parked">
      <details>
        <summary>
          <Icon icon={Inbox} /> {text.parked}
        </summary>
        <pre>{parked}</pre>
      </details>
      <div class="row">
        <Button
          disabled={Boolean(running) || !studio.editable.value}
          onClick={() => studio.act("apply_edit_request", {})}
        >
          {text.applyParked}
        </Button>
        <Button look="plain" onClick={() => studio.act("clear_edit_request", {})}>
          {text.discard}
        </Button>
      </div>
    </div>
  );
}

export function Chat() {
  const studio = useStudio();
  const { typed, model, coder, choosingModel, left } = chat(studio);
  const replyTo = awaitingReply(studio);
  const attached = chat(studio).attached.value.length > 0;
  const frozen = studio.view.value?.design?.frozen;
  const running = runningTurn(studio);
  return (
    <>
      <Log />
      <div class="stack padded chat-foot">
        <ParkedRequests />
        <Slot name="above-composer" />
        {!(replyTo && coder.value) && (attached || NAMES_IMAGE.test(typed.value)) && (
          <VisionNotice request={typed.value} attached={attached} />
        )}
        {replyTo && (
          <div class="notice row">
            <Icon icon={Reply} />
            <span class="clip grow">{text.replyingTo}</span>
            <IconButton icon={X} label={text.stopReplying} onClick={() => (left.value = replyTo.id)} />
          </div>
        )}
        <Composer
          label={text.message}
          placeholder={!frozen ? text.placeholder : isImplementing(studio) ? text.aboutBuild : text.thawFirst}
          value={typed}
          disabled={frozen && !isImplementing(studio)}
          onSubmit={(request) => submit(studio, { text: request, about: "design", replyTo })}
        >
          <services.data.Mentions value={typed} />
          <button
            type="button"
            class="model muted clip"
            title={text.changeModel}
            disabled={!studio.may("connect_model")}
            onClick={() => (choosingModel.value = !choosingModel.value)}
          >
            {((frozen || replyTo) && coder.value) || model.value?.label || coder.value || text.noModel}
          </button>
          <span class="grow" />
          <Slot name="composer-tools" />
          {running && (
            <Button icon={CircleStop} onClick={() => studio.act("cancel_turn", { turn: running.id })}>
              {text.cancel}
            </Button>
          )}
          <IconButton type="submit" look="primary" icon={ArrowUp} label={text.send} disabled={!typed.value.trim()} />
        </Composer>
      </div>
    </>
  );
}
