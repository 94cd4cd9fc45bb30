import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { AppFrame, AppState } from "../../../protocol/generated";
import { useStudio } from "../../shared";
import { app, type Bounds, elementAt, type Point, select } from "./state";
import { text } from "./text";

/** A pointer that moves further than this, in screen pixels, swipes rather than taps. */
const DRAG_PX = 10;

/** Placed in per cent of the frame, so no zoom or rotation can leave it with an old scale. */
function Box({
  frame,
  bounds,
  look,
  children,
}: {
  frame: AppFrame;
  bounds?: Bounds;
  look: string;
  children?: ComponentChildren;
}) {
  if (!bounds || bounds[2] <= bounds[0] || bounds[3] <= bounds[1]) return null;
  const [[left, top, right, bottom], [width, height]] = [bounds, frame.size];
  const share = (part: number, whole: number) => `${(100 * part) / whole}%`;
  const style = {
    left: share(left, width),
    top: share(top, height),
    width: share(right - left, width),
    height: share(bottom - top, height),
  };
  return (
    <div
      class={`app-box app-box-${look} ${top < height / 20 ? "app-high" : ""} ${left > width / 2 ? "app-right" : ""}`}
      style={style}
    >
      {children}
    </div>
  );
}

function Hover({ frame }: { frame: AppFrame }) {
  const row = frame.rows[app(useStudio()).hovered.value ?? -1];
  return (
    <Box frame={frame} bounds={row?.visible} look="hover">
      <span class="app-label clip">{`${row?.name} ${row?.tag || row?.words}`}</span>
    </Box>
  );
}

export function Mirror({ frame, state }: { frame: AppFrame; state: AppState }) {
  const studio = useStudio();
  const { hovered, selected, tapMode } = app(studio);
  const pressed = useRef<{ at: Point; x: number; y: number } | null>(null);
  const resting = useRef<PointerEvent | null>(null);
  const glass = useRef<HTMLDivElement>(null);
  const [width, height] = frame.size;
  const taps = tapMode.value && state.verbs.includes("tap");

  function pointOf({ clientX, clientY }: PointerEvent): Point {
    const box = (glass.current as HTMLElement).getBoundingClientRect();
    return [
      Math.floor(((clientX - box.left) / box.width) * width),
      Math.floor(((clientY - box.top) / box.height) * height),
    ];
  }

  function hover(event: PointerEvent | null) {
    resting.current = event;
    hovered.value = event && elementAt(frame, pointOf(event));
  }
  useEffect(() => hover(resting.current), [frame.id]);

  function press(event: PointerEvent) {
    if (event.button) return;
    glass.current?.setPointerCapture(event.pointerId);
    pressed.current = { at: pointOf(event), x: event.clientX, y: event.clientY };
  }

  function release(event: PointerEvent) {
    const start = pressed.current;
    pressed.current = null;
    if (!start) return;
    if (!taps) select(studio, elementAt(frame, start.at), event.shiftKey);
    else if (Math.hypot(event.clientX - start.x, event.clientY - start.y) < DRAG_PX)
      void studio.act("app_tap", { at: start.at });
    else void studio.act("app_drag", { start: start.at, end: pointOf(event) });
  }

  return (
    <div class="app-room">
      <div
        ref={glass}
        class={`app-mirror ${taps ? "app-tapping" : ""} ${state.trouble ? "app-frozen" : ""}`}
        style={{
          aspectRatio: `${width} / ${height}`,
          width: `min(100cqw, 100cqh * ${width / height}, ${width * 1.5}px)`,
        }}
        onPointerMove={hover}
        onPointerLeave={() => hover(null)}
        onPointerDown={press}
        onPointerUp={release}
      >
        <img src={frame.image} alt={text.mirror} draggable={false} />
        {state.changes?.map((bounds) => (
          <Box key={bounds.join()} frame={frame} bounds={bounds} look="changed" />
        ))}
        {state.pins.map(({ node, stale }, position) => (
          <Box key={node.path} frame={frame} bounds={stale ? undefined : node.visible} look="pinned">
            <span class="badge">{position + 1}</span>
          </Box>
        ))}
        <Box frame={frame} bounds={frame.rows[selected.value ?? -1]?.visible} look="selected" />
        <Hover frame={frame} />
      </div>
    </div>
  );
}
