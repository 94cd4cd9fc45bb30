// Native controls, such as a date picker, are drawn for a light page unless they are told otherwise.
const sheet = new CSSStyleSheet();
let scheme = "";

/** Light text means a dark page. A canvas reads a colour in any notation. */
export function matchColorScheme(): void {
  if (!document.querySelector("[data-nb-input], [data-nb-table]")) return;
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!pixel) return;
  pixel.fillStyle = getComputedStyle(document.body).color;
  pixel.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = pixel.getImageData(0, 0, 1, 1).data;
  const now = 0.21 * red + 0.72 * green + 0.07 * blue > 140 ? "dark" : "light";
  if (now !== scheme) sheet.replaceSync(`:where([data-nb-input],[data-nb-table]){color-scheme:${now}}`);
  scheme = now;
}

export function followColorScheme(): void {
  document.adoptedStyleSheets.push(sheet);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", matchColorScheme);
  const observer = new MutationObserver(matchColorScheme);
  for (const root of [document.documentElement, document.body]) {
    observer.observe(root, { attributeFilter: ["class", "style", "data-theme"] });
  }
  addEventListener("load", matchColorScheme, true);
  matchColorScheme();
}
