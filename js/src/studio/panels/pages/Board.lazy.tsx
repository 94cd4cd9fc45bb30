import "./stages.css";
import { useSignal } from "@preact/signals";
import { Minus, Plus } from "lucide";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Button, fill, IconButton, useRoom, useStudio } from "../../shared";
import { Artboard } from "../../ui/Artboard";
import { StageFrame } from "../../ui/StageFrame";
import { bestGrid } from "./grid";
import { text } from "./text";
import { SIZES } from "./viewports";

const MARGIN = 36;
const GAP = 160;
const ZOOM_STEP = 1.25;
const [SMALLEST, LARGEST] = [0.02, 2];
const LOADING_AT_ONCE = 3;
const SLOW_PAGE_MS = 2500;

/** Every page as an artboard. Only those in view are loaded, a few at a time. */
export default function Board() {
  const studio = useStudio();
  const { grant, pages = [], size = SIZES.desktop } = studio.view.value ?? {};
  const [pageWidth, pageHeight] = size as [number, number];
  const { element, width, height } = useRoom();
  const camera = useSignal({ x: MARGIN, y: MARGIN, zoom: 0 });
  const movedByUser = useRef(false);
  const settled = useSignal(new Set<string>());
  const { x, y, zoom } = camera.value;
  const [cellWidth, cellHeight] = [pageWidth + GAP, pageHeight + GAP * 1.5];
  const { columns } = bestGrid(pages.length, [cellWidth, cellHeight], [width - 2 * MARGIN, height - 2 * MARGIN]);

  function fitAll() {
    movedByUser.current = false;
    const [wide, tall] = [columns * cellWidth - GAP, (Math.ceil(pages.length / columns) - 1) * cellHeight + pageHeight];
    const fitted = Math.max(SMALLEST, Math.min(1, (width - 2 * MARGIN) / wide, (height - 2 * MARGIN) / tall));
    camera.value = { x: (width - wide * fitted) / 2, y: Math.max(MARGIN, (height - tall * fitted) / 2), zoom: fitted };
  }

  function zoomBy(factor: number, atX = width / 2, atY = height / 2) {
    movedByUser.current = true;
    const now = camera.value;
    const by = Math.min(LARGEST, Math.max(SMALLEST, now.zoom * factor)) / now.zoom;
    camera.value = { x: atX - (atX - now.x) * by, y: atY - (atY - now.y) * by, zoom: now.zoom * by };
  }

  function pan(right: number, down: number) {
    movedByUser.current = true;
    camera.value = { ...camera.value, x: camera.value.x + right, y: camera.value.y + down };
  }

  useLayoutEffect(() => void (movedByUser.current = false), [pageWidth]);
  useLayoutEffect(() => {
    if (width && !movedByUser.current) fitAll();
  }, [width, height, pageWidth, pages.length]);

  function wheel(event: WheelEvent) {
    event.preventDefault();
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    if (event.ctrlKey || event.metaKey)
      zoomBy(2 ** (-Math.max(-40, Math.min(40, event.deltaY)) / 120), event.clientX - left, event.clientY - top);
    else pan(-event.deltaX, -event.deltaY);
  }

  function keyDown(event: KeyboardEvent) {
    const move = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
    if (move || factor) event.preventDefault();
    if (move) pan((move[0] ?? 0) * 120, (move[1] ?? 0) * 120);
    if (factor) zoomBy(factor);
  }

  function open(page: string) {
    studio.stage.value = null;
    studio.showPage(page);
  }

  const visible = pages
    .map((page, index) => ({
      page,
      left: x + (index % columns) * cellWidth * zoom,
      top: y + Math.floor(index / columns) * cellHeight * zoom,
    }))
    .filter(
      ({ left, top }) => zoom && left < width && top < height && left > -cellWidth * zoom && top > -cellHeight * zoom,
    );
  const loading = visible
    .map(({ page }) => page.id)
    .filter((id) => !settled.value.has(id))
    .slice(0, LOADING_AT_ONCE);
  const settle = (...ids: string[]) => (settled.value = new Set([...settled.value, ...ids]));
  useEffect(() => {
    const timer = setTimeout(() => loading.length && settle(...loading), SLOW_PAGE_MS);
    return () => clearTimeout(timer);
  }, [loading.join()]);

  const tools = (
    <>
      <IconButton icon={Minus} label={text.zoomOut} onClick={() => zoomBy(1 / ZOOM_STEP)} />
      <span class="muted">{Math.round(zoom * 100)}%</span>
      <IconButton icon={Plus} label={text.zoomIn} onClick={() => zoomBy(ZOOM_STEP)} />
      <Button onClick={fitAll}>{text.fit}</Button>
    </>
  );
  return (
    <StageFrame title={`${text.allPages} · ${pages.length}`} tools={tools}>
      <div
        ref={element}
        class="board"
        role="application"
        aria-label={text.board}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard pans and zooms it
        tabIndex={0}
        onWheel={wheel}
        onKeyDown={keyDown}
        onPointerMove={(event) => {
          if (!event.buttons || !(event.movementX || event.movementY)) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          pan(event.movementX, event.movementY);
        }}
      >
        {visible.map(({ page: { id, name, path }, left, top }) => (
          <div
            key={id}
            class="board-page"
            aria-busy={!settled.value.has(id)}
            style={{
              translate: `${left}px ${top}px`,
              width: `${pageWidth * zoom}px`,
              height: `${pageHeight * zoom}px`,
            }}
          >
            <div inert>
              {grant && (settled.value.has(id) || loading.includes(id)) && (
                <Artboard grant={grant} path={path} size={size} scale={zoom} onReady={() => settle(id)} />
              )}
            </div>
            <button type="button" aria-label={fill(text.open, { name: name || id })} onClick={() => open(id)}>
              <span class="artboard-name clip">{name || id}</span>
            </button>
          </div>
        ))}
      </div>
    </StageFrame>
  );
}
