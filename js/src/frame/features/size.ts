// Reports how tall the page is, to a widget that sizes itself to it.
import { handle, note } from "../channel";

/** A height for the frame alone, which moves nothing around it: a pixel more than it has, or the one it starts with. */
type Trial = "taller" | "first" | null;

declare module "../../protocol/frame" {
  interface FrameCalls {
    reportHeight(nothing: null): void;
  }
  interface FrameNotes {
    height: number;
    "trial-height": Trial;
  }
}

const SETTLED_MS = 200;
const UNANSWERED_MS = 1000;

function sizes() {
  const root = document.documentElement;
  // Without a doctype, it is the body that stands for the viewport.
  const { scrollHeight, clientHeight } = document.scrollingElement ?? root;
  const overflowing = scrollHeight > clientHeight ? scrollHeight : 0;
  const content = Math.ceil(Math.max(root.getBoundingClientRect().height, overflowing));
  return { width: innerWidth, frame: innerHeight, content, wanted: content + innerHeight - clientHeight };
}

function resize(trial: Trial): Promise<unknown> {
  note("trial-height", trial);
  return new Promise((done) => {
    addEventListener("resize", done, { once: true });
    setTimeout(done, UNANSWERED_MS);
  });
}

handle("reportHeight", () => {
  let last = { width: 0, frame: 0, content: 0 };
  let [inTrial, followsFrame, timer] = [false, false, 0];

  /** Content that is sized in vh fills any frame, so only a lower frame shows how little it needs. */
  async function refit() {
    inTrial = true;
    const { content, width } = sizes();
    await resize("taller");
    followsFrame = sizes().content > content;
    await resize(followsFrame ? "first" : null);
    const now = sizes();
    note("height", now.wanted);
    last = { ...now, width };
    inTrial = false;
    measure();
  }

  function measure() {
    if (inTrial) return;
    const now = sizes();
    // Such content also grows with its frame, and following that would never end.
    const echo = now.frame !== last.frame && now.width === last.width;
    const changed = now.content !== last.content;
    if (changed && !echo) note("height", now.wanted);
    // What looks like an echo may be an edit that came along with the resize.
    if (now.width !== last.width || (changed && echo && !followsFrame)) {
      clearTimeout(timer);
      timer = setTimeout(refit, SETTLED_MS);
    }
    last = now;
  }

  const observer = new ResizeObserver(measure);
  for (const element of [document.documentElement, document.body]) if (element) observer.observe(element);
  addEventListener("resize", measure);
  addEventListener("load", measure, true);
  measure();
});
