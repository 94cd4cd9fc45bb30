import { Check, CircleAlert, Ellipsis, MousePointer2, Play, Pointer, TabletSmartphone, X } from "lucide";
import { useEffect, useRef } from "preact/hooks";
import type { AppJob, AppState } from "../../../protocol/generated";
import { Button, Empty, Failure, fill, Icon, IconButton, Menu, MenuItem, Spinner, useStudio } from "../../shared";
import { actions, goTo } from "./actions";
import { DesignPreview } from "./DesignPreview";
import { Log } from "./Log";
import { Mirror } from "./Mirror";
import { app } from "./state";
import { text } from "./text";

const POLL_MS = 800;

/** Asks only while the stage is on screen in a visible tab, and never twice at once. */
function usePolling() {
  const studio = useStudio();
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    let [inView, inFlight, everything] = [false, false, true];
    async function poll() {
      if (!inView || document.hidden || inFlight) return;
      inFlight = true;
      await studio.act("app_poll", { everything });
      inFlight = everything = false;
    }
    const observer = new IntersectionObserver((entries) => {
      inView = Boolean(entries.at(-1)?.isIntersecting);
      void poll();
    });
    observer.observe(element.current as HTMLElement);
    const timer = setInterval(poll, POLL_MS);
    return () => {
      observer.disconnect();
      clearInterval(timer);
    };
  }, [studio, studio.view.value?.design?.id]);
  return element;
}

function Toolbar({ state }: { state: AppState }) {
  const studio = useStudio();
  const { tapMode } = app(studio);
  const all = actions(studio);
  const progress = (state.doing === "reload" || state.doing === "restart") && text[`${state.doing}ing`];
  return (
    <div class="row app-toolbar">
      {state.verbs.includes("tap") && (
        <fieldset class="segmented" aria-label={text.mode}>
          <Button
            look="plain"
            icon={MousePointer2}
            title={text.selectMode}
            aria-pressed={!tapMode.value}
            onClick={() => (tapMode.value = false)}
          >
            {text.select}
          </Button>
          <Button
            look="plain"
            icon={Pointer}
            title={text.tapMode}
            aria-pressed={tapMode.value}
            onClick={() => (tapMode.value = true)}
          >
            {text.tap}
          </Button>
        </fieldset>
      )}
      {progress && <Spinner />}
      <span class="grow clip muted" role="status">
        {progress || (state.changes && fill(text.changed, { count: state.changes.length }))}
      </span>
      {all.map(
        ({ place, title, icon, pressed, disabled, run }) =>
          place === "bar" &&
          icon && (
            <IconButton
              key={title}
              icon={icon}
              label={title}
              aria-pressed={pressed}
              disabled={disabled}
              onClick={run}
            />
          ),
      )}
      <Menu label={text.more} icon={Ellipsis}>
        {all.map(
          ({ place, title, icon, disabled, run }) =>
            place === "menu" && (
              <MenuItem key={title} icon={icon} disabled={disabled} onClick={run}>
                {title}
              </MenuItem>
            ),
        )}
      </Menu>
    </div>
  );
}

function Chips({ state }: { state: AppState }) {
  const studio = useStudio();
  if (!state.screens.length) return null;
  return (
    <fieldset class="row app-chips" aria-label={text.screens}>
      {state.screens.map((screen) => (
        <Button
          key={screen.name}
          class={screen.hint ? "app-unreachable" : ""}
          title={screen.hint ?? undefined}
          aria-pressed={screen.current}
          onClick={() => goTo(studio, screen)}
        >
          {screen.name}
        </Button>
      ))}
    </fieldset>
  );
}

function Job({ job }: { job: AppJob }) {
  const studio = useStudio();
  const { dismissed } = app(studio);
  const running = job.status === "running";
  if (!running && dismissed.value === job.log) return null;
  const installing = {
    running: text.installing,
    done: text.installed,
    failed: text.installFailed,
    cancelled: text.cancelled,
  };
  const cancel = () => studio.act("app_cancel", {});
  return (
    <div class="app-job">
      <div class="row" role="status">
        {running ? <Spinner /> : <Icon icon={job.status === "done" ? Check : CircleAlert} />}
        <strong class="grow">{job.built ? installing[job.status] : text[job.status]}</strong>
        {running ? (
          !job.built && <Button onClick={cancel}>{text.cancel}</Button>
        ) : (
          <IconButton icon={X} label={text.dismiss} onClick={() => (dismissed.value = job.log)} />
        )}
      </div>
      <Failure of={job.error} />
      <Log label={text.log} fromEnd>
        {job.log}
      </Log>
    </div>
  );
}

function Content({ state }: { state: AppState }) {
  const studio = useStudio();
  const { frame, showDesign } = app(studio);
  if (!state.saved.active)
    return <Empty icon={TabletSmartphone} title={text.notConnected} hint={text.notConnectedHint} />;
  const start = state.verbs.includes("start") &&
    state.connected &&
    state.trouble &&
    state.job?.status !== "running" && (
      <Button look="primary" icon={Play} onClick={() => studio.act("app_do", { what: "start" })}>
        {text.start}
      </Button>
    );
  const notice = state.trouble ?? state.warning;
  return (
    <>
      <Toolbar state={state} />
      {frame.value ? (
        <>
          <Chips state={state} />
          {notice && (
            <div class="row notice warning app-notice" role="alert">
              <span class="grow">{state.connected ? notice : `${notice} ${text.retrying}`}</span>
              {start}
            </div>
          )}
          <div class="app-pair">
            <Mirror frame={frame.value} state={state} />
            {showDesign.value && <DesignPreview size={frame.value.size} />}
          </div>
        </>
      ) : (
        <Empty
          icon={TabletSmartphone}
          title={state.trouble ? text.noFrame : text.connecting}
          hint={state.trouble ?? undefined}
        >
          {start}
        </Empty>
      )}
    </>
  );
}

export function Stage() {
  const state = app(useStudio()).state.value;
  // A Compose app's job runs for as long as the app does.
  const serving = state?.saved.active === "compose" && state.job?.status === "running" && state.frame && !state.trouble;
  return (
    <div ref={usePolling()} class="app-stage">
      {state && <Content state={state} />}
      {state?.job && !serving && <Job job={state.job} />}
    </div>
  );
}
