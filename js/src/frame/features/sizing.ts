// Reports how tall the page is, to a widget that sizes itself to it.
import { handle, note } from "../channel";

declare module "../../protocol/frame" {
  interface FrameCalls {
    reportHeight(nothing: null): void;
  }
  interface FrameNotes {
    height: number;
  }
}

handle("reportHeight", () => {
  const root = document.documentElement;
  let last = { width: 0, frame: 0, content: 0 };
  function measure() {
    // Without a doctype, it is the body that stands for the viewport.
    const { scrollHeight, clientHeight } = document.scrollingElement ?? root;
    const overflowing = scrollHeight > clientHeight ? scrollHeight : 0;
    const content = Math.ceil(Math.max(root.getBoundingClientRect().height, overflowing));
    // Content that is sized in vh grows with its frame, and following that would never end.
    const echo = innerHeight !== last.frame && innerWidth === last.width;
    if (!echo && content !== last.content) note("height", content + innerHeight - clientHeight);
    last = { width: innerWidth, frame: innerHeight, content };
  }
  const observer = new ResizeObserver(measure);
  for (const element of [root, document.body]) if (element) observer.observe(element);
  addEventListener("resize", measure);
  addEventListener("load", measure, true);
  measure();
});
