// Waits for what the page has pending: loading, short timers, fonts, images, and frames in which it still changes.
import { forgetInterval, frame, noteInterval, watchMotion } from "./motion";

const LONGEST_TIMER_MS = 3000;
const LONGEST_INTERVAL_MS = 1000;
/** An animation may never end, so it gets less time than loading does. */
const LONGEST_MOTION_MS = 2500;
const MAX_SCROLL_STEPS = 40;

const { setTimeout: later, setInterval: every, clearTimeout: cancel } = window;
const timers = new Set<number>();
/** The source of the callbacks that led to the one now running. One that sets itself again is a clock. */
let chain: string[] = [];
let awaited = 0;
let changed = false;
let watchesScrolling = false;
let scrolled = false;

function tracked(native: typeof later, longest: number) {
  return (callback: TimerHandler, delay = 0, ...rest: unknown[]): number => {
    if (typeof callback !== "function") return native(callback, delay);
    const [source, earlier] = [String(callback), chain];
    const id = native(() => {
      timers.delete(id);
      chain = [...earlier.slice(-8), source];
      try {
        callback.apply(window, rest);
      } finally {
        chain = [];
      }
    }, delay);
    if (delay <= longest && !(delay >= 250 && earlier.includes(source))) timers.add(id);
    if (native === every) noteInterval(id, delay);
    return id;
  };
}

function clear(id?: number): void {
  timers.delete(id as number);
  forgetInterval(id as number);
  cancel(id);
}

/** The browser calls a request finished before the page's script has its answer, so that last step is counted here. */
function counted<A extends unknown[], R>(native: (...rest: A) => Promise<R>) {
  return function (this: unknown, ...rest: A): Promise<R> {
    awaited++;
    return native.apply(this, rest).finally(() => awaited--);
  };
}

for (const read of ["arrayBuffer", "blob", "json", "text"] as const) {
  Response.prototype[read] = counted(Response.prototype[read]);
}

Object.assign(window, {
  fetch: counted(fetch),
  setTimeout: tracked(later, LONGEST_TIMER_MS),
  setInterval: tracked(every, LONGEST_INTERVAL_MS),
  clearTimeout: clear,
  clearInterval: clear,
  IntersectionObserver: class extends IntersectionObserver {
    override observe(target: Element): void {
      watchesScrolling = true;
      super.observe(target);
    }
  },
});

new MutationObserver(() => (changed = true)).observe(document, { subtree: true, childList: true, characterData: true });

function busy(): boolean {
  for (const image of document.images) if (image.loading === "lazy") image.loading = "eager";
  const loading = document.readyState !== "complete" || document.fonts.status === "loading";
  // The page API says so while it fetches and draws.
  const binding = document.documentElement.hasAttribute("data-nb-busy");
  return loading || binding || awaited > 0 || timers.size > 0 || [...document.images].some((image) => !image.complete);
}

/** Content that appears on scrolling needs to have been in view. */
async function scrollThrough(): Promise<void> {
  scrolled = true;
  for (
    let step = 1;
    step <= MAX_SCROLL_STEPS && scrollY + innerHeight < document.documentElement.scrollHeight;
    step++
  ) {
    scrollTo({ top: step * innerHeight * 0.8, behavior: "instant" });
    await frame();
    await frame();
  }
  scrollTo({ top: 0, behavior: "instant" });
}

/** Whether the page came to rest in time. Animations jump to their end, and endless ones to their start. */
export async function settle(milliseconds: number, whole: boolean): Promise<boolean> {
  const deadline = performance.now() + milliseconds;
  const moving = watchMotion();
  let [resting, loadedAt] = [false, performance.now()];
  do {
    const idle = !busy();
    if (idle && whole && watchesScrolling && !scrolled) await scrollThrough();
    changed = false;
    await frame();
    const loaded = idle && !changed && !busy();
    if (!loaded) loadedAt = performance.now();
    resting = !moving() && loaded;
  } while (!resting && performance.now() < Math.min(deadline, loadedAt + LONGEST_MOTION_MS));
  for (const animation of document.getAnimations()) {
    if (animation.timeline !== document.timeline || !animation.playbackRate) continue;
    if (animation.effect?.getComputedTiming().endTime === Infinity) animation.cancel();
    else animation.finish();
  }
  if (whole) {
    // To draw beyond the viewport Chromium resizes it for a moment, which would set responsive transitions going.
    const still = new CSSStyleSheet();
    still.replaceSync("*,::before,::after{transition:none!important}");
    document.adoptedStyleSheets.push(still);
  }
  return resting;
}
