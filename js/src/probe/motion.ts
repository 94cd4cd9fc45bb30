// Notices animations that a script drives, which cannot be told to jump to their end as those of CSS can.
const LONGEST_TICK_MS = 100;
const STILL_MS = 100;
const STILL_FRAMES = 2;

const { requestAnimationFrame: onFrame, cancelAnimationFrame: cancelFrame } = window;
const frames = new Set<number>();
const ticks = new Set<number>();
let moved = false;

export const frame = () => new Promise((resolve) => onFrame(resolve));

/** Older libraries animate on a short interval. */
export function noteInterval(id: number, delay: number): void {
  if (delay <= LONGEST_TICK_MS) ticks.add(id);
}

export const forgetInterval = (id: number) => ticks.delete(id);

Object.assign(window, {
  requestAnimationFrame(callback: FrameRequestCallback): number {
    const id = onFrame((time) => {
      frames.delete(id);
      callback(time);
    });
    frames.add(id);
    return id;
  },
  cancelAnimationFrame(id: number): void {
    frames.delete(id);
    cancelFrame(id);
  },
});

function watchDrawing(context: object, methods: string[]): void {
  for (const name of methods) {
    const native = Reflect.get(context, name);
    Reflect.set(context, name, function (this: unknown, ...rest: unknown[]) {
      moved = true;
      return native.apply(this, rest);
    });
  }
}

const PAINTS = ["clearRect", "fillRect", "strokeRect", "fill", "stroke", "fillText", "drawImage", "putImageData"];
watchDrawing(CanvasRenderingContext2D.prototype, PAINTS);
for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext])
  watchDrawing(prototype, ["clear", "drawArrays", "drawElements"]);

const anyChange = { subtree: true, attributes: true, childList: true, characterData: true };
new MutationObserver(() => (moved = true)).observe(document, anyChange);

/** Returns a test to run once a frame: whether a script still ticks, and has lately drawn or changed something. */
export function watchMotion(): () => boolean {
  let [movedAt, stillFrames] = [performance.now(), 0];
  return () => {
    if (moved) [movedAt, stillFrames] = [performance.now(), 0];
    else stillFrames++;
    moved = false;
    const still = stillFrames >= STILL_FRAMES && performance.now() - movedAt > STILL_MS;
    return frames.size + ticks.size > 0 && !still;
  };
}
