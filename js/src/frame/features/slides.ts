// The left and right arrows step through slides that lie below one another, as a presenter expects.

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const USES_ARROWS = "input, textarea, select, audio, video, [contenteditable], [role=slider], [role=tab]";

let wanted: Element | undefined;

// The slide is chosen before the page's own listeners run, so that a deck with a script for these keys moves only once.
addEventListener(
  "keydown",
  (event) => {
    wanted = undefined;
    const [step, target] = [STEPS[event.key], event.composedPath()[0]];
    if (!step || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (target instanceof Element && target.closest(USES_ARROWS)) return;
    const slides = [...document.querySelectorAll("body > section.slide, body > * > section.slide")];
    const tops = slides.map((slide) => slide.getBoundingClientRect().top);
    if (new Set(tops).size < slides.length) return;
    // A slide counts as the current one even if a margin keeps it from the very top.
    const slack = (slides[0]?.clientHeight ?? 0) / 10;
    wanted = slides[step > 0 ? tops.findIndex((top) => top > slack) : tops.filter((top) => top < -slack).length - 1];
  },
  { capture: true },
);

addEventListener("keydown", (event) => {
  if (!wanted || event.defaultPrevented) return;
  event.preventDefault();
  scrollBy({ top: wanted.getBoundingClientRect().top, behavior: "instant" });
});
