// What the Studio is told about an element.
import { childrenOf, pathOf } from "../protocol/elements";
import type { Rect } from "../protocol/frame";
import type { RuleTest } from "../protocol/generated";
import { page } from "./page";
import { sourceOf } from "./sources";

const STYLES = `display position color background-color font-family font-size font-weight font-style line-height
  letter-spacing text-align width height margin padding gap flex-direction justify-content align-items border-width
  border-style border-color border-radius box-shadow opacity max-width flex-wrap padding-top padding-right
  padding-bottom padding-left margin-top margin-right margin-bottom margin-left`.split(/\s+/);
const UNSHOWN = "head, script, style, template, link, meta, noscript";

export interface Described {
  file: string;
  hash: string;
  source: number;
  below: number[];
  tag: string;
  selector: string;
  text: string;
  bound: string | null;
  box: Rect;
  styles: Record<string, string>;
  /** The element's ancestors from the body down, then itself. */
  trail: { label: string; path: number[] }[];
}

export function boxOf(element: Element): Rect {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

export function labelOf(element: Element): string {
  const detail = element.getAttribute("id") ? `#${element.getAttribute("id")}` : `.${element.classList[0] ?? ""}`;
  return (element.localName + (detail === "." ? "" : detail)).slice(0, 60);
}

export function textOf(element: Element, length: number): string {
  const text = (element.textContent ?? "").trimStart().slice(0, length * 20);
  return [...text.replace(/\s+/g, " ").trim()].slice(0, length).join("");
}

export function shownChildren(element: Element): Element[] {
  return [...childrenOf(element)].filter((child) => !child.matches(UNSHOWN));
}

export function selectorOf(element: Element): string {
  const id = `#${CSS.escape(element.getAttribute("id") ?? "")}`;
  if (id !== "#" && document.querySelectorAll(id).length === 1) return id;
  if (!element.parentElement) return "html";
  const kin = [...childrenOf(element.parentElement)].filter((child) => child.localName === element.localName);
  const position = kin.length > 1 ? `:nth-of-type(${kin.indexOf(element) + 1})` : "";
  return `${selectorOf(element.parentElement)} > ${CSS.escape(element.localName)}${position}`;
}

export function describe(element: Element): Described {
  const computed = getComputedStyle(element);
  const path = pathOf(element);
  const trail = [];
  for (let at = element, depth = path.length; at.parentElement; at = at.parentElement, depth--) {
    trail.unshift({ label: labelOf(at), path: path.slice(0, depth) });
  }
  return {
    file: page.file,
    hash: page.hash,
    ...sourceOf(element),
    tag: element.localName,
    selector: selectorOf(element).slice(-2000),
    text: textOf(element, 300),
    bound: element.closest("[data-nb-origin]")?.getAttribute("data-nb-origin")?.slice(0, 1000) ?? null,
    box: boxOf(element),
    styles: Object.fromEntries(STYLES.map((name) => [name, computed.getPropertyValue(name).slice(0, 300)])),
    trail,
  };
}

function holds(condition: string): boolean {
  const [, keyword = "", query = ""] = condition.match(/^@([\w-]+)(.*)$/s) ?? [];
  if (keyword.toLowerCase() === "media") return matchMedia(query).matches;
  return keyword.toLowerCase() !== "supports" || CSS.supports(query);
}

/** The positions of the rules that apply to an element now, at this viewport. */
export function matchingRules(element: Element, tests: RuleTest[]): number[] {
  const applies = ({ selector, conditions }: RuleTest) => {
    try {
      return element.matches(selector) && conditions.every(holds);
    } catch {
      return false; // The browser drops a rule whose selector it does not know.
    }
  };
  return tests.flatMap((test, position) => (applies(test) ? [position] : [])).slice(-500);
}
