// Keeps a printed page from being cut through a card, a row or a chart, and a heading with what follows it.
export function preparePageBreaks(sheetHeight: number): void {
  const elements = [...document.querySelectorAll<HTMLElement>("body *:not(svg *)")];
  // To keep something larger whole could leave most of a sheet empty.
  const small = elements.filter((element) => element.getBoundingClientRect().height <= sheetHeight / 3);
  for (const element of [...small, ...document.querySelectorAll<HTMLElement>("[data-nb-chart], [data-nb-figure]")]) {
    element.style?.setProperty("break-inside", "avoid");
  }
  const defaults = new CSSStyleSheet();
  defaults.replaceSync(":where(h1, h2, h3, h4, h5, h6, caption) { break-after: avoid }");
  document.adoptedStyleSheets.push(defaults);
}
