import { useSignal } from "@preact/signals";
import { ArrowUp, Inbox, Plug, Sparkles, Square } from "lucide";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Button, Composer, Empty, Icon, IconButton, lazy, Slot, Spinner, useStudio } from "../../kit";
import { text } from "../../text/chat";
import { Connect } from "./Connect";
import { chat, implementing, merge, submit } from "./state";
import { TurnView } from "./Turn";

const PAGE_OF_TURNS = 30;
const NEAR_END_PX = 60;
const NAMES_IMAGE = /\.(png|jpe?g|webp|gif|avif)\b/i;

const Unseen = lazy(() => import("../checks/Unseen.lazy"));

function useRunningTurn() {
  return chat(useStudio()).turns.value.find(({ turn }) => turn.status === "running")?.turn;
}

/** Shows that the agent is at work while the chat is closed. */
export function Working() {
  const studio = useStudio();
  const running = useRunningTurn();
  if (!running || running.by_coder || studio.openPanel("right")?.id === "chat") return null;
  return (
    <Button class="working" onClick={() => studio.show("chat")}>
      <Spinner />
      {text.working}
    </Button>
  );
}

function Welcome() {
  const studio = useStudio();
  return (
    <Empty icon={Sparkles} title={text.emptyTitle} hint={text.emptyHint}>
      <div class="stack suggestions">
        {(studio.view.value?.design ? [text.example1, text.example2, text.example3] : []).map((example) => (
          <button key={example} type="button" class="suggestion" onClick={() => (chat(studio).typed.value = example)}>
            {example}
          </button>
        ))}
      </div>
    </Empty>
  );
}

function Parked() {
  const studio = useStudio();
  const parked = studio.kernel.latest("parked").value?.text;
  const running = useRunningTurn();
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

function Log() {
  const studio = useStudio();
  const { turns, model, coder, held, choosingModel } = chat(studio);
  const log = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const exhausted = useSignal(false);
  const connecting = choosingModel.value || (model.value?.connected === false && !coder.value);
  const running = useRunningTurn();

  useLayoutEffect(() => {
    if (following.current) log.current?.scrollTo(0, log.current.scrollHeight);
  });

  // Any step of history can undo or redo a turn, and another kernel can add one.
  const commit = studio.kernel.latest("history").value?.commit;
  useEffect(() => {
    if (!commit || running || !studio.view.value?.design) return;
    let current = true;
    const refresh = async () => {
      const latest = await studio.act("turns", {});
      if (current && latest) merge(studio, latest);
    };
    const timer = setTimeout(refresh, 150);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [commit, running?.id]);

  async function showEarlier() {
    const earlier = (await studio.act("turns", { before: turns.value[0]?.turn.id })) ?? [];
    exhausted.value = earlier.length < PAGE_OF_TURNS;
    merge(studio, earlier);
  }

  return (
    <div
      ref={log}
      class="scroll log"
      role="log"
      aria-label={text.log}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
    >
      {turns.value.length >= PAGE_OF_TURNS && !exhausted.value && <Button onClick={showEarlier}>{text.earlier}</Button>}
      {turns.value.map((item) => (
        <TurnView key={item.turn.id} item={item} />
      ))}
      {held.value.map((request) => (
        <div key={request.text} class="turn">
          <p class="request">{request.text}</p>
          <div class="row">
            <span class="muted grow">{text.held}</span>
            <Button look="plain" onClick={() => (held.value = held.value.filter((other) => other !== request))}>
              {text.discard}
            </Button>
          </div>
        </div>
      ))}
      {connecting &&
        (studio.may("connect_model") ? <Connect /> : <Empty icon={Plug} title={text.noModel} hint={text.askHost} />)}
      {connecting && <Slot name="connect" />}
      <Slot name="chat-end" />
      {!connecting && !turns.value.length && <Welcome />}
    </div>
  );
}

export function Chat() {
  const studio = useStudio();
  const { typed, model, coder, choosingModel } = chat(studio);
  const attached = chat(studio).attached.value.length > 0;
  const frozen = studio.view.value?.design?.frozen;
  const running = useRunningTurn();
  return (
    <>
      <Log />
      <div class="stack padded">
        <Parked />
        {(attached || NAMES_IMAGE.test(typed.value)) && <Unseen request={typed.value} attached={attached} />}
        <Composer
          label={text.message}
          placeholder={text.placeholder}
          value={typed}
          disabled={frozen && !implementing(studio)}
          onSubmit={(request) => submit(studio, { text: request, about: "design" })}
        >
          <button
            type="button"
            class="model muted clip"
            title={text.changeModel}
            disabled={!studio.may("connect_model")}
            onClick={() => (choosingModel.value = !choosingModel.value)}
          >
            {(frozen && coder.value) || model.value?.label || coder.value || text.noModel}
          </button>
          <span class="grow" />
          {running && (
            <Button icon={Square} onClick={() => studio.act("cancel_turn", { turn: running.id })}>
              {text.cancel}
            </Button>
          )}
          <IconButton type="submit" look="primary" icon={ArrowUp} label={text.send} disabled={!typed.value.trim()} />
        </Composer>
      </div>
    </>
  );
}
