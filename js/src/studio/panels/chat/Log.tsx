import { useSignal } from "@preact/signals";
import { Plug, Snowflake, Sparkles } from "lucide";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Button, Empty, lazy, Slot, services, useStudio } from "../../shared";
import { chat, compose, merge, runningTurn } from "./state";
import { TurnView } from "./Turn";
import { text } from "./text";

const PAGE_OF_TURNS = 30;
const NEAR_END_PX = 60;

const Connect = lazy(() => import("./Connect.lazy"));

function Welcome() {
  const studio = useStudio();
  if (studio.view.value?.design?.frozen)
    return <Empty icon={Snowflake} title={text.frozenTitle} hint={text.frozenHint} />;
  const hasTable = studio.kernel.latest("bindings").value?.items.some(({ shape }) => shape.kind === "table");
  const examples = studio.view.value?.page && !hasTable ? [text.example1, text.example2, text.example3] : [];
  return (
    <Empty icon={Sparkles} title={text.emptyTitle} hint={text.emptyHint}>
      <div class="stack suggestions">
        {hasTable && <services.data.Suggestions />}
        {examples.map((example) => (
          <button key={example} type="button" class="suggestion" onClick={() => compose(studio, example)}>
            {example}
          </button>
        ))}
      </div>
    </Empty>
  );
}

export function Log() {
  const studio = useStudio();
  const { turns, model, coder, choosingModel } = chat(studio);
  const log = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const exhausted = useSignal(false);
  const connecting = choosingModel.value || (model.value?.connected === false && !coder.value);
  // The form does not fit a strip, so it waits there until the person asks for it.
  const inStrip = studio.panels("right").some((panel) => studio.isStrip(panel)) && !studio.dock.value;
  const offering = connecting && inStrip && !choosingModel.value && studio.may("connect_model");
  const running = runningTurn(studio);

  // Cards and offers at the end render on their own, and some only once they have loaded. An empty chat
  // stays at its top, where its heading is.
  useLayoutEffect(() => {
    const element = log.current as HTMLElement;
    const follow = () => following.current && turns.peek().length > 0 && element.scrollTo(0, element.scrollHeight);
    const observer = new MutationObserver(follow);
    observer.observe(element, { subtree: true, childList: true, characterData: true });
    following.current = true;
    follow();
    return () => observer.disconnect();
  }, [choosingModel.value]);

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
      {offering && (
        <Empty icon={Plug} title={text.noModel} hint={text.worksWithout}>
          <Button onClick={() => (choosingModel.value = true)}>{text.connectModel}</Button>
        </Empty>
      )}
      {connecting &&
        !offering &&
        (studio.may("connect_model") ? (
          <Connect state={chat(studio)} />
        ) : (
          <Empty icon={Plug} title={text.noModel} hint={text.askHost} />
        ))}
      {connecting && !offering && <Slot name="connect" />}
      <Slot name="chat-end" />
      {!connecting && !turns.value.length && <Welcome />}
      {!turns.value.length && studio.view.value?.design && !choosingModel.value && <services.data.DashboardOffer />}
    </div>
  );
}
