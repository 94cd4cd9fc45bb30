import "./stages.css";
import { type Signal, useSignal } from "@preact/signals";
import { FileQuestion, Link2, TriangleAlert, Trophy } from "lucide";
import { useEffect, useMemo } from "preact/hooks";
import type { Alternative } from "../../../protocol/generated";
import {
  Empty,
  FrameLink,
  fill,
  IconButton,
  Segmented,
  Spinner,
  useLoaded,
  useRoom,
  useStored,
  useStudio,
} from "../../shared";
import { Artboard } from "../../ui/Artboard";
import { StageFrame } from "../../ui/StageFrame";
import { text as difference } from "./difference.text";
import { text as names } from "./entry.text";
import { PixelDiff } from "./PixelDiff";
import { pickWinner } from "./pickWinner";
import { text } from "./text";
import { SIZES } from "./viewports";

const GAP = 12;

/** No revision is the design as it is now. */
interface Version {
  slug: string;
  revision: string | null;
}

function useSide(side: 0 | 1, first: Version) {
  const { kernel } = useStudio();
  const version = useSignal(first);
  const link = useMemo(() => new FrameLink(), []);
  const { value, error } = useLoaded(
    () => kernel.call("compare_side", { side, ...version.value }),
    [version.value, useStored("designs")],
  );
  return { name: side ? text.right : text.left, version, link, error, ...value };
}

type Side = ReturnType<typeof useSide>;

function Selector({ side: { name, version, revisions = [] }, family }: { side: Side; family: Alternative[] }) {
  const studio = useStudio();
  const { slug, revision } = version.value;
  const title = family.find((other) => other.slug === slug)?.title ?? slug;
  const pick = () => pickWinner(studio, slug, title, revision);
  return (
    <fieldset class="row grow" aria-label={name}>
      <select
        class="grow"
        aria-label={fill(text.sideDesign, { side: name })}
        value={slug}
        onChange={(event) => (version.value = { slug: event.currentTarget.value, revision: null })}
      >
        {family.map((other) => (
          <option key={other.slug} value={other.slug}>
            {other.title}
          </option>
        ))}
      </select>
      <select
        class="grow"
        aria-label={fill(text.sideRevision, { side: name })}
        value={revision ?? ""}
        onChange={(event) => (version.value = { slug, revision: event.currentTarget.value || null })}
      >
        <option value="">{text.latest}</option>
        {revisions.map(([id, label]) => (
          <option key={String(id)} value={String(id)}>{`${id} ${String(label).slice(0, 60)}`}</option>
        ))}
      </select>
      <IconButton icon={Trophy} look="outline" label={text.pick} onClick={pick} />
    </fieldset>
  );
}

function useLinkedScrolling(from: FrameLink, to: FrameLink, linked: Signal<boolean>) {
  const loads = from.version.value;
  useEffect(() => {
    void from.call("reportScrolls", linked.value);
    return from.on("led-scroll", (position) => void to.call("followScroll", position));
  }, [loads, linked.value]);
}

function Sides({ family, first }: { family: Alternative[]; first: [Version, Version] }) {
  const studio = useStudio();
  const view = studio.view.value;
  const [left, right] = [useSide(0, first[0]), useSide(1, first[1])];
  const [layout, linked, wipe] = [useSignal<"beside" | "wipe" | "pixels">("beside"), useSignal(true), useSignal(50)];
  const path = useSignal(view?.page?.path ?? "");
  const { element, width, height } = useRoom();
  useLinkedScrolling(left.link, right.link, linked);
  useLinkedScrolling(right.link, left.link, linked);
  useEffect(() => () => void studio.act("end_comparing", {}), []);

  const pages = new Map(
    [left, right].flatMap((side) => side.pages ?? []).map((page) => [page.path, page.name || page.id]),
  );
  const [pageWidth] = (view?.size ?? SIZES.desktop) as [number, number];
  const wiping = layout.value === "wipe";
  const scale = Math.min(1, (wiping ? width : (width - GAP) / 2) / pageWidth);

  const show = ({ grant, pages: own, error, link, version: { value: version } }: Side) => {
    if (error) return <Empty icon={TriangleAlert} title={error.message} />;
    if (!grant || scale <= 0) return null;
    if (!own?.some((page) => page.path === path.value)) return <Empty icon={FileQuestion} title={text.noPage} />;
    const fixed = Boolean(version.revision) || version.slug !== view?.design?.slug;
    const size = [pageWidth, Math.floor(height / scale)];
    return <Artboard grant={grant} path={path.value} size={size} scale={scale} link={link} fixed={fixed} />;
  };

  const tools = (
    <>
      {pages.size > 1 && (
        <select
          aria-label={text.page}
          value={path.value}
          onChange={(event) => (path.value = event.currentTarget.value)}
        >
          {[...pages].map(([file, name]) => (
            <option key={file} value={file}>
              {name}
            </option>
          ))}
        </select>
      )}
      <Segmented
        label={text.layout}
        of={["beside", "wipe", "pixels"]}
        names={{ beside: text.beside, wipe: text.wipe, pixels: difference.name }}
        chosen={layout}
      />
      <IconButton
        icon={Link2}
        label={text.linked}
        aria-pressed={linked.value}
        onClick={() => (linked.value = !linked.value)}
      />
    </>
  );
  return (
    <StageFrame title={names.compare} tools={tools}>
      <div class="row compare-selectors">
        <Selector side={left} family={family} />
        <Selector side={right} family={family} />
      </div>
      <div
        ref={element}
        class={`compare-room ${wiping ? "wiping" : ""}`}
        style={{ "--wipe": `${wipe.value}%`, "--page": `${pageWidth * scale}px` }}
      >
        {layout.value === "pixels" ? (
          <PixelDiff
            first={{ ...left.version.value, page: path.value }}
            second={{ ...right.version.value, page: path.value }}
          />
        ) : (
          <>
            <div class="compare-side">{show(left)}</div>
            <div class="compare-side">{show(right)}</div>
          </>
        )}
        {wiping && (
          <div class="compare-wipe">
            <input
              type="range"
              aria-label={text.wipeAt}
              step={0.5}
              value={wipe.value}
              onInput={(event) => (wipe.value = event.currentTarget.valueAsNumber)}
            />
          </div>
        )}
      </div>
    </StageFrame>
  );
}

/** It opens on `slugs`, else the shown revision against the latest, else two alternatives, else the last step. */
export default function Compare({ slugs }: { slugs?: [string, string] }) {
  const { view, kernel } = useStudio();
  const { slug = "" } = view.value?.design ?? {};
  const { value, error } = useLoaded(
    async () => ({ slug, family: await kernel.call("alternatives", {}) }),
    [slug, useStored("designs")],
  );
  if (value?.slug !== slug) {
    return (
      <StageFrame title={names.compare}>
        <p class="empty">{error?.message ?? <Spinner />}</p>
      </StageFrame>
    );
  }
  const latest = (of: string) => ({ slug: of, revision: null });
  if (slugs) return <Sides family={value.family} first={[latest(slugs[0]), latest(slugs[1])]} />;
  const other = value.family.find((alternative) => alternative.slug !== slug);
  const previous = `r${Math.max(1, (kernel.latest("history").peek()?.number ?? 1) - 1)}`;
  const revision = view.value?.revision ?? (other ? null : previous);
  const left = { slug: revision ? slug : (other?.slug ?? slug), revision };
  return <Sides key={slug} family={value.family} first={[left, latest(slug)]} />;
}
