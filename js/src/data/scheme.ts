// Native controls and figures are drawn for a light page unless they are told otherwise.
import { isLight, rgba } from "./colours";

const sheet = new CSSStyleSheet();
const followers = new Map<HTMLElement, () => void>();
let scheme = "";

/** Light text means a dark page. */
export const isOnDark = (element: Element) => isLight(rgba(getComputedStyle(element).color));

/** Calls `follow` whenever the page's colours may have changed, for as long as the element is in the page. */
export const followRestyling = (element: HTMLElement, follow: () => void) => void followers.set(element, follow);

export function matchColorScheme(): void {
  for (const [element, follow] of followers) element.isConnected ? follow() : followers.delete(element);
  if (!document.querySelector("[data-nb-input], [data-nb-table]")) return;
  const now = isOnDark(document.body) ? "dark" : "light";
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
