/** Put one of the runtime's own stylesheets last in the page, or take it out. */
export function adopt(sheet: CSSStyleSheet, on: boolean): void {
  const others = document.adoptedStyleSheets.filter((other) => other !== sheet);
  document.adoptedStyleSheets = on ? [...others, sheet] : others;
}
