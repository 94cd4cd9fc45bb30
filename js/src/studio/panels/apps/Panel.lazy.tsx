import "./apps.css";
import type { Signal } from "@preact/signals";
import { Eye, Settings2, Unplug } from "lucide";
import { useLayoutEffect } from "preact/hooks";
import type { AppState } from "../../../protocol/generated";
import { Button, type Command, Empty, IconButton, Spinner, useStudio } from "../../shared";
import { actions } from "./actions";
import { Connect } from "./Connect";
import { Request, Selected } from "./Selected";
import { Stage } from "./Stage";
import { app } from "./state";
import { Tree } from "./Tree";
import { text } from "./text";

function Status({ state }: { state: AppState }) {
  const studio = useStudio();
  const { active, android } = state.saved;
  const status = !state.connected ? "reconnecting" : state.trouble || state.doing ? "waiting" : "live";
  return (
    <div class="row app-status">
      <strong class={status === "live" ? "app-unique" : "app-ambiguous"} role="status">
        {text[status]}
      </strong>
      <span class="grow clip muted">{active === "android" ? android.package : active && text[active]}</span>
      <IconButton icon={Settings2} label={text.connection} onClick={() => (app(studio).editing.value = true)} />
      <IconButton icon={Unplug} label={text.disconnect} onClick={() => studio.act("app_do", { what: "disconnect" })} />
    </div>
  );
}

export default function Panel({ offered }: { offered: Signal<(() => Command[]) | null> }) {
  const studio = useStudio();
  const { state: current, frame, editing } = app(studio);
  const state = current.value;

  useLayoutEffect(() => {
    studio.stage.value = Stage;
    offered.value = () => actions(studio);
    return () => {
      if (studio.stage.value === Stage) studio.stage.value = null;
      offered.value = null;
    };
  }, [studio]);

  if (studio.stage.value !== Stage) {
    return (
      <Empty icon={Eye} title={text.paused}>
        <Button onClick={() => (studio.stage.value = Stage)}>{text.show}</Button>
      </Empty>
    );
  }
  if (!state) {
    return (
      <p class="empty">
        <Spinner />
      </p>
    );
  }
  if (!state.saved.active || editing.value) return <Connect saved={state.saved} />;
  return (
    <>
      <Status state={state} />
      {frame.value && (
        <>
          <Tree frame={frame.value} />
          {state.selection ? (
            <Selected selection={state.selection} />
          ) : (
            <p class="muted app-selected">{text.selectHint}</p>
          )}
          <Request state={state} />
        </>
      )}
    </>
  );
}
