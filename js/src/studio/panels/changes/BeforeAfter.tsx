import { useSignal } from "@preact/signals";
import { X } from "lucide";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { TurnChanges } from "../../../protocol/generated";
import { Frame, FrameLink, IconButton, useLoaded, useStudio } from "../../kit";
import { text } from "../../text/changes";

/** Pages wider than this go one above the other where there is little room. */
const STACKED_FROM_PX = 900;

function Pane({ title, grant, path, width }: { title: string; grant: string; path: string; width: number }) {
  const link = useMemo(() => new FrameLink(), []);
  const holder = useRef<HTMLDivElement>(null);
  const scale = useSignal(1);
  useLayoutEffect(() => {
    const element = holder.current as HTMLElement;
    const observer = new ResizeObserver(() => (scale.value = element.offsetWidth / width || 1));
    observer.observe(element);
    return () => observer.disconnect();
  }, [width]);
  return (
    <figure style={{ maxWidth: `${width}px` }}>
      <figcaption class="muted">{title}</figcaption>
      <div ref={holder}>
        <div style={{ width: `${width}px`, height: `${100 / scale.value}%`, transform: `scale(${scale.value})` }}>
          <Frame link={link} grant={grant} path={path} />
        </div>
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
  return (
    <section class="before-after" aria-label={text.compare}>
      <div class="row">
        <strong class="grow clip">{turn.label}</strong>
        {pages.length > 1 && (
          <select
            aria-label={text.page}
            value={path.value}
            onChange={(event) => (path.value = event.currentTarget.value)}
          >
            {pages.map((item) => (
              <option key={item.id} value={item.path}>
                {item.name || item.id}
              </option>
            ))}
          </select>
        )}
        <IconButton icon={X} label={text.close} onClick={() => (studio.stage.value = null)} />
      </div>
      {error && <p class="notice error">{error.message}</p>}
      <div class={`before-after-panes ${size[0] > STACKED_FROM_PX ? "stacks" : ""}`}>
        {grants?.map((grant, side) => {
          const title = `${side ? text.after : text.before} · ${revisions[side]}`;
          return grant && <Pane key={grant} title={title} grant={grant} path={path.value} width={size[0]} />;
        })}
      </div>
    </section>
  );
}
