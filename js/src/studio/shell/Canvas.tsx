import { useSignal } from "@preact/signals";
import { FileQuestion, History, TriangleAlert } from "lucide";
import { useEffect, useLayoutEffect } from "preact/hooks";
import type { View } from "../../protocol/generated";
import { fill } from "../catalogue";
import { Frame } from "../preview/Frame";
import { currentDraft } from "../preview/sync";
import { useStudio } from "../studio";
import { Button, Icon } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Guarded, Slot } from "../ui/Slot";
import { useRoom } from "../ui/useRoom";
import { text } from "./text";

const MARGIN = 16;
const SILENT_AFTER_MS = 6000;

function RevisionBanner({ revision }: { revision: string }) {
  const studio = useStudio();
  const back = () => studio.set("revision", null);
  const restore = async () => (await studio.act("restore", { revision })) && back();
  return (
    <div class="banner" role="status">
      <Icon icon={History} />
      <span class="grow clip">{fill(text.revision, { revision })}</span>
      {studio.may("restore") && (
        <Button disabled={studio.view.value?.design?.frozen} onClick={restore}>
          {text.restoreRevision}
        </Button>
      )}
      <Button onClick={back}>{text.backToLatest}</Button>
    </div>
  );
}

/** Explains a frame whose page never finished starting. */
function NoResponseNotice() {
  const studio = useStudio();
  const silent = useSignal(false);
  const ready = studio.frame.ready.value;
  useEffect(() => {
    silent.value = false;
    const timer = ready ? 0 : setTimeout(() => (silent.value = true), SILENT_AFTER_MS);
    return () => clearTimeout(timer);
  }, [ready, studio.view.value?.grant]);
  if (ready || !silent.value) return null;
  return (
    <div class="explanation">
      <Empty icon={TriangleAlert} title={text.silent} hint={text.silentHint}>
        <Button onClick={() => studio.act("renew_grant", {})}>{text.reload}</Button>
      </Empty>
    </div>
  );
}

function Device({ view, grant, path }: { view: View; grant: string; path: string }) {
  const studio = useStudio();
  const { element, ...area } = useRoom();
  const room = { width: Math.max(0, area.width - 2 * MARGIN), height: Math.max(0, area.height - 2 * MARGIN) };

  const [width, fullHeight] = view.size;
  const fits = width <= room.width;
  const actual = !room.width || (studio.zoom.value ?? (fits ? "actual" : "fit")) === "actual";
  // A browser window has any height, so a desktop fits the width and takes the height that there is. A device fits whole.
  const scale = actual
    ? 1
    : Math.min(1, room.width / width, view.viewport === "desktop" ? 1 : room.height / fullHeight);
  const available = Math.floor((room.height - (actual && !fits ? 10 : 0)) / scale) || fullHeight;
  const height = view.viewport === "desktop" ? Math.min(available, width) : Math.min(available, fullHeight);
  useLayoutEffect(() => {
    studio.scale.value = scale;
    studio.actualSize.value = actual;
  }, [scale, actual]);

  return (
    <div ref={element} class="area" style={{ padding: `0 ${MARGIN}px` }}>
      <div
        class={`device ${view.viewport} ${currentDraft(studio).value ? "drafting" : ""}`}
        style={{ width: `${width * scale}px`, height: `${height * scale}px` }}
      >
        <div class="glass">
          <div style={{ width: `${width}px`, height: `${height}px`, transform: `scale(${scale})` }}>
            <Frame
              key={view.design?.id}
              link={studio.frame}
              grant={grant}
              path={path}
              storageKey={view.revision ? undefined : `design-studio:${view.design?.id}`}
            />
          </div>
          <Slot name="over-frame" />
        </div>
      </div>
    </div>
  );
}

function Content({ view }: { view: View }) {
  if (!view.design) return <Slot name="no-design" />;
  if (view.trouble)
    return (
      <Empty icon={TriangleAlert} title={text.troubleTitle} hint={view.trouble}>
        <Slot name="design-error" />
      </Empty>
    );
  if (!view.page || !view.grant) return <Empty icon={FileQuestion} title={text.noPage} hint={text.noPageHint} />;
  return (
    <>
      <Device view={view} grant={view.grant} path={view.page.path} />
      <div class="over-canvas">
        <NoResponseNotice />
        <Slot name="over-canvas" />
      </div>
    </>
  );
}

export function Canvas({ view }: { view: View }) {
  const stage = useStudio().stage.value;
  return (
    <section class="centre" aria-label={text.canvas}>
      {view.revision && <RevisionBanner revision={view.revision} />}
      <Slot name="above-canvas" />
      <div class="stages">
        <div class="canvas" inert={Boolean(stage)}>
          <Content view={view} />
        </div>
        {stage && (
          <div class="canvas">
            <Guarded view={stage} />
          </div>
        )}
      </div>
    </section>
  );
}
