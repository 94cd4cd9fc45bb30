import { divideWideTables } from "./wideTables";

const DRAWINGS = "[data-nb-chart], [data-nb-figure], [data-nb-output]:not([data-nb-output=html]), figure";
/** Tables and text, which may run on, and a row of outputs, which may be parted. */
const LONG_OUTPUTS = "[data-nb-output=html], [data-nb-output] + [data-nb-output]";
const OUTPUT_BOXES = "[data-nb-output=html] > div";
/** What may scroll sideways around a table or a formula. */
const WIDE_BOXES = ".nb-scroll, :is(main.report, .slide) :is(.table, .equation), :has(> table [data-nb-rows])";

// Keeps a printed page from being cut through a card, a row or a chart, and a heading with what follows it.
export function preparePageBreaks(sheetHeight: number): void {
  const elements = [...document.querySelectorAll<HTMLElement>("body *:not(svg *)")];
  // To keep something larger whole could leave most of a sheet empty.
  const small = elements.filter((element) => element.getBoundingClientRect().height <= sheetHeight / 3);
  const drawings = elements.filter((element) => element.matches(DRAWINGS) && !element.querySelector(LONG_OUTPUTS));
  for (const element of [...small, ...drawings]) {
    element.style?.setProperty("break-inside", "avoid");
  }
  // A line that is printed before a chart or a table is its label.
  for (const label of small.filter((element) => element.matches("[data-nb-output=html]:not(:last-child)"))) {
    if (label.offsetHeight <= sheetHeight / 20) label.style.breakAfter = "avoid";
  }
  // The sheet has a margin of its own, and this one could be all that the last sheet holds.
  document.querySelector<HTMLElement>("main.report")?.style.setProperty("padding-bottom", "0");
  const defaults = new CSSStyleSheet();
  const paper = `@page { background: ${getComputedStyle(document.body).backgroundColor} }`;
  defaults.replaceSync(`:where(h1, h2, h3, h4, h5, h6, caption) { break-after: avoid } ${paper}`);
  document.adoptedStyleSheets.push(defaults);
}

/**
 * On paper or in a picture, a table can neither be used nor scrolled, so it loses its buttons and shrinks to fit.
 * A search that has text stays, since it says which rows these are.
 */
export function prepareTables(): void {
  const controls = ":is(.nb-tools, .nb-pager) > :is(button, :placeholder-shown)";
  for (const control of document.querySelectorAll<HTMLElement>(controls)) control.style.visibility = "hidden";
  for (const box of document.querySelectorAll<HTMLElement>(WIDE_BOXES)) {
    if (/auto|scroll/.test(getComputedStyle(box).overflowX)) shrinkToFit(box, box.querySelector("table, math"));
  }
  for (const box of document.querySelectorAll<HTMLElement>("[data-nb-figure] > div")) {
    if (box.shadowRoot) shrinkToFit(box, box);
  }
  narrowOutputs();
}

/** Zooms an element out until the box no longer scrolls sideways. */
function shrinkToFit(box: HTMLElement, zoomed: HTMLElement | null): void {
  const room = box.clientWidth / box.scrollWidth;
  if (room < 1) zoomed?.style.setProperty("zoom", String(room * 0.98));
  // Letters keep to whole pixels and to a least size, so text can shrink by less than its zoom.
  const [shown, needed] = [box.clientWidth, box.scrollWidth];
  if (needed <= shown + 1) return;
  const scaled = { scale: String(shown / needed), "transform-origin": "top left" };
  force(box, { width: `${needed}px`, "max-width": "none", "margin-right": `${shown - needed}px`, ...scaled });
}

function force(element: HTMLElement, styles: Record<string, string>): void {
  for (const [name, value] of Object.entries(styles)) element.style.setProperty(name, value, "important");
}

/** Leave only the slides, each as large as a sheet, also where a script shows one at a time. */
export function prepareSlides(selector: string, width: number, height: number): void {
  const slides = [...document.querySelectorAll<HTMLElement>(selector)];
  const shown = slides.find((slide) => slide.checkVisibility());
  const [ownWidth, display] = [shown?.offsetWidth || width, shown ? getComputedStyle(shown).display : "block"];
  const around = [...document.querySelectorAll<HTMLElement>("html, body, body > *")].filter(
    (element) => !slides.includes(element) && slides.some((slide) => element.contains(slide)),
  );
  const plain = { margin: "0", transform: "none", "max-width": "none", "min-height": "0", "max-height": "none" };
  for (const holder of around) {
    const flow = { display: "block", position: "static", overflow: "visible", padding: "0", border: "0" };
    force(holder, { ...plain, ...flow, width: "auto", height: "auto" });
    for (const child of holder.children as Iterable<HTMLElement>) {
      if (!around.includes(child) && !slides.includes(child)) force(child, { display: "none" });
    }
  }
  // A slide that is drawn at another size is scaled, so that its layout stays.
  const size = { width: `${ownWidth}px`, height: `${(ownWidth * height) / width}px`, zoom: `${width / ownWidth}` };
  for (const slide of slides) {
    const visible = { opacity: "1", visibility: "visible", transition: "none", position: "relative", inset: "0" };
    const sheet = { "box-sizing": "border-box", overflow: "hidden", contain: "size", "break-inside": "avoid" };
    force(slide, { ...plain, ...size, ...visible, ...sheet, "break-before": slide === slides[0] ? "auto" : "page" });
    // On paper, a size that depends on the window would be worked out anew.
    force(slide, { "font-size": getComputedStyle(slide).fontSize, ...(slide.checkVisibility() ? {} : { display }) });
  }
}

const overflows = (element: Element) =>
  element.scrollWidth > element.clientWidth + 2 || element.scrollHeight > element.clientHeight + 2;

/** Paper does not scroll, so an output that is still too wide at its smallest size on a screen shrinks further. */
export function narrowOutputs(): void {
  for (const box of document.querySelectorAll<HTMLElement>(OUTPUT_BOXES)) {
    if ("printed" in box.dataset) continue;
    box.dataset.printed = ""; // The page no longer fits it for a screen.
    if (box.closest("main.report")) divideWideTables(box);
    shrinkToFit(box, box.parentElement);
  }
}

/** The numbers of the slides whose text or outputs do not fit. */
export function overfullSlides(selector: string): number[] {
  return [...document.querySelectorAll(selector)].flatMap((slide, index) => {
    const { bottom } = slide.getBoundingClientRect();
    const texts = [...slide.querySelectorAll("p, li, h1, h2, h3, tr, pre, math")];
    const isCut =
      [...slide.querySelectorAll(OUTPUT_BOXES)].some(overflows) ||
      texts.some((text) => text.getBoundingClientRect().bottom > bottom + 1);
    return isCut ? [index + 1] : [];
  });
}
