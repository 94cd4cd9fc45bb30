import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { TurnChanges } from "../../../protocol/generated";
import { Failure, useLoaded, useRoom, useStudio } from "../../shared";
import { Artboard } from "../../ui/Artboard";
import { StageFrame } from "../../ui/StageFrame";
import { text } from "./text";

/** Pages wider than this go one above the other where there is little room. */
const STACKED_FROM_PX = 900;

function Pane({ title, grant, path, width }: { title: string; grant: string; path: string; width: number }) {
  const { element, ...room } = useRoom();
  const scale = room.width / width;
  return (
    <figure style={{ maxWidth: `${width}px` }}>
      <figcaption class="muted">{title}</figcaption>
      <div ref={element}>
        {scale > 0 && <Artboard grant={grant} path={path} size={[width, room.height / scale]} scale={scale} fixed />}
      </div>
    </figure>
  );
}

/** A page as it was just before a turn, beside the same page just after it. */
export function BeforeAfter({ turn }: { turn: TurnChanges }) {
  const studio = useStudio();
  const { pages = [], page, size = [1440], design } = studio.view.value ?? {};
  const touched = [page, ...pages].find((item) => turn.files.some(({ path }) => path === item?.path));
  const path = useSignal((touched ?? page)?.path ?? "");
  const revisions: [string, string] = [turn.before, turn.after];
  const { value: grants, error } = useLoaded(() => studio.kernel.call("preview_revisions", { revisions }), []);
  const opened = useRef(design?.id).current;
  useLayoutEffect(() => {
    if (design?.id !== opened) studio.stage.value = null;
  }, [design?.id]);
  const tools = pages.length > 1 && (
    <select aria-label={text.page} value={path.value} onChange={(event) => (path.value = event.currentTarget.value)}>
      {pages.map((item) => (
        <option key={item.id} value={item.path}>
          {item.name || item.id}
        </option>
      ))}
    </select>
  );
  return (
    <StageFrame title={text.compare} detail={turn.label} tools={tools}>
      <Failure of={error} />
      <div class={`before-after-panes ${size[0] > STACKED_FROM_PX ? "stacks" : ""}`}>
        {grants?.map((grant, side) => {
          const title = `${side ? text.after : text.before} · ${revisions[side]}`;
          return grant && <Pane key={grant} title={title} grant={grant} path={path.value} width={size[0]} />;
        })}
      </div>
    </StageFrame>
  );
}
