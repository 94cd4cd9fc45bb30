import "./terminal.css";
import { useComputed, useSignal } from "@preact/signals";
import { Bot, CircleDashed, CircleStop, Hourglass, OctagonX, TriangleAlert, User } from "lucide";
import { useEffect, useRef } from "preact/hooks";
import type { TerminalState } from "../../../protocol/generated";
import { Button, Empty, Icon, IconButton, useStudio } from "../../shared";
import { attach } from "./screen";
import { text } from "./text";

const DRIVERS = { person: User, agent: Bot, nobody: CircleDashed };

function Agent({ state: { question, waiting } }: { state: TerminalState }) {
  const studio = useStudio();
  if (question) {
    const answer = (choice: string) => studio.act("terminal_answer", { choice, question: question.id });
    return (
      <fieldset class="stack terminal-ask" aria-label={text.question}>
        <strong>{question.title}</strong>
        <pre>{question.detail}</pre>
        <div class="row">
          <Button look="primary" onClick={() => answer("run")}>
            {text.run}
          </Button>
          <Button onClick={() => answer("decline")}>{text.decline}</Button>
        </div>
      </fieldset>
    );
  }
  if (!waiting.length) return null;
  return (
    <div class="row terminal-ask">
      <Icon icon={Hourglass} />
      <span class="clip">
        {text.waiting} <code>{waiting[0]}</code>
      </span>
    </div>
  );
}

function Shared() {
  const studio = useStudio();
  const [holder, sharing] = [useRef<HTMLDivElement>(null), useRef<HTMLInputElement>(null)];
  const screen = useRef<ReturnType<typeof attach> | undefined>(undefined);
  const failure = useSignal("");
  // As text, so that output alone renders nothing again.
  const latest = useComputed(() => JSON.stringify(studio.kernel.latest("terminal").value?.state ?? null));
  const state: TerminalState | null = JSON.parse(latest.value);
  const driver = state?.driver ?? "nobody";

  useEffect(() => {
    const made = attach(studio, holder.current as HTMLElement, {
      leave: () => sharing.current?.focus(),
      failed: (error) => (failure.value = error.message),
    });
    screen.current = made;
    return made.detach;
  }, []);

  if (failure.value) return <Empty icon={TriangleAlert} title={text.failed} hint={failure.value} />;
  return (
    <div class={`terminal-panel by-${driver}`}>
      <div class="row terminal-bar">
        <span class="row terminal-driver" role="status">
          <Icon icon={DRIVERS[driver]} />
          <span class="clip">{state?.alive === false ? text.ended : text[driver]}</span>
        </span>
        {driver === "person" && (
          <Button title={text.handBackHint} onClick={() => studio.act("terminal_hand_back", {})}>
            {text.handBack}
          </Button>
        )}
        {state?.alive === false && <Button onClick={() => screen.current?.open()}>{text.restart}</Button>}
        <span class="grow" />
        <IconButton
          icon={CircleStop}
          label={text.interrupt}
          disabled={!state?.busy}
          onClick={() => studio.act("terminal_interrupt", {})}
        />
        <IconButton
          icon={OctagonX}
          label={text.kill}
          disabled={!state?.busy}
          onClick={() => studio.act("terminal_kill", {})}
        />
      </div>
      <div class="terminal-screen">
        <div ref={holder} />
      </div>
      {state && <Agent state={state} />}
      <div class="row terminal-bar muted">
        <label class="row grow" title={text.shareHint}>
          <input
            ref={sharing}
            type="checkbox"
            checked={state?.sharing}
            onChange={(event) => studio.act("terminal_share", { sharing: event.currentTarget.checked })}
          />
          <span class="clip">{text.share}</span>
        </label>
        <span class="clip terminal-leave">{text.leave}</span>
      </div>
    </div>
  );
}

export default function Terminal() {
  return <Shared key={useStudio().view.value?.design?.id} />;
}
