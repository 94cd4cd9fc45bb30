import "./directions.css";
import { useSignal } from "@preact/signals";
import { Columns2, Trophy } from "lucide";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { AlternativePreview } from "../../../protocol/generated";
import {
  Failure,
  FrameLink,
  fill,
  Icon,
  IconButton,
  Spinner,
  useLoaded,
  useRoom,
  useStored,
  useStudio,
} from "../../shared";
import { Artboard } from "../../ui/Artboard";
import { StageFrame } from "../../ui/StageFrame";
import { bestGrid } from "./grid";
import { openOnCanvas, pickWinner } from "./pickWinner";
import { text } from "./text";
import { SIZES } from "./viewports";

const GAP = 16;
const FOOTER = 40;
const NARROWEST = 200;

/** It loads once it has been in view, and again whenever its files change. */
function Preview({
  of: { grant, path, stamp },
  size,
  scale,
}: {
  of: AlternativePreview;
  size: number[];
  scale: number;
}) {
  const link = useMemo(() => new FrameLink(), []);
  const [box, seen, loaded] = [useRef<HTMLDivElement>(null), useSignal(false), useRef(stamp)];
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) seen.value = true;
    });
    observer.observe(box.current as Element);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (loaded.current !== stamp) link.reload();
    loaded.current = stamp;
  }, [stamp]);
  return (
    <div ref={box} inert style={{ height: `${(size[1] ?? 0) * scale}px` }}>
      {grant && seen.value && <Artboard grant={grant} path={path} size={size} scale={scale} link={link} fixed />}
    </div>
  );
}

function Progress({ of: { status, error } }: { of: AlternativePreview }) {
  const building = status === "running" || status === "queued";
  const said = building ? text.building : (error ?? (status === "cancelled" && text.stopped));
  return (
    <div role="status">
      {said && (
        <p class={`row direction-status ${error ? "failed" : ""}`}>
          {building && <Spinner />}
          <span>{said}</span>
        </p>
      )}
    </div>
  );
}

/** The open design and its alternatives as live pages, to open, compare or pick from. */
export default function Directions({ compare }: { compare(slugs: [string, string]): void }) {
  const studio = useStudio();
  const { design, page, size = SIZES.desktop } = studio.view.value ?? {};
  const [pageWidth, pageHeight] = size as [number, number];
  const { element, width, height } = useRoom();
  const marked = useSignal<string | null>(null);
  const { value: previews = [], error } = useLoaded(
    () => studio.kernel.call("alternative_previews", {}),
    [design?.id, page?.id, useStored("designs"), useStored("chats")],
  );
  const grid = bestGrid(previews.length, [pageWidth, pageHeight], [width - GAP, height - GAP], [GAP, GAP + FOOTER]);
  const cardWidth = Math.floor(Math.max(NARROWEST, Math.min(1, grid.scale) * pageWidth));
  const columns = Math.max(1, Math.min(grid.columns, Math.floor((width - GAP) / (cardWidth + GAP))));
  // The newest come last, and are the ones that the person is waiting for.
  useEffect(() => element.current?.scrollTo({ top: element.current.scrollHeight }), [previews.length]);

  function mark(slug: string) {
    if (marked.value && marked.value !== slug) compare([marked.value, slug]);
    else marked.value = marked.value ? null : slug;
  }

  return (
    <StageFrame title={text.alternatives} detail={marked.value ? text.compareHint : text.directionsHint}>
      <Failure of={error} />
      <div ref={element} class="directions">
        <ul style={{ gridTemplateColumns: `repeat(${columns}, ${cardWidth}px)`, gap: `${GAP}px` }}>
          {previews.map((preview) => {
            const { slug, title, winner, forked_at: forkedAt } = preview.alternative;
            return (
              <li key={slug} class={`direction ${winner ? "winner" : ""}`} aria-label={title}>
                <div class="direction-page">
                  <Preview of={preview} size={[pageWidth, pageHeight]} scale={cardWidth / pageWidth} />
                  <button
                    type="button"
                    aria-label={fill(text.open, { name: title })}
                    onClick={() => openOnCanvas(studio, slug)}
                  />
                  <Progress of={preview} />
                </div>
                <div class="row direction-footer" style={{ height: `${FOOTER}px` }}>
                  <span class="grow clip" title={title}>
                    <strong>{title}</strong> {!forkedAt && <span class="muted">{text.original}</span>}
                  </span>
                  <IconButton
                    icon={Columns2}
                    label={fill(text.compareWith, { name: title })}
                    aria-pressed={marked.value === slug}
                    disabled={previews.length < 2}
                    onClick={() => mark(slug)}
                  />
                  {winner ? (
                    <span class="row direction-winner">
                      <Icon icon={Trophy} class="small" />
                      {text.winner}
                    </span>
                  ) : (
                    <IconButton icon={Trophy} label={text.pick} onClick={() => pickWinner(studio, slug, title)} />
                  )}
                </div>
              </li>
            );
          })}
        </ul>
      </div>
    </StageFrame>
  );
}
