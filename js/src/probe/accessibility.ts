// axe-core's verdicts. It judges one element for each situation, and checks/browser/verdicts.py remembers what it said.
import type Axe from "axe-core";
import { wellFormed } from "./content";
import { type Fault, WIDEST_TOUCH_PX } from "./layout";
import { groupBySituation } from "./situations";

interface Rule {
  excludeHidden: boolean;
  matches(element: Element, ...rest: unknown[]): boolean;
}
declare const axe: typeof Axe & {
  _audit: { rules: Rule[] };
  commons: { dom: { isVisibleToScreenReaders(element: Element): boolean } };
};

export type Verdicts = Record<string, [rule: string, message: string][]>;

const STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
let groups = new Map<string, Element[]>();

/** The figures behind a fault, where axe-core has them. */
function measured(rule: string, check?: Axe.CheckResult): string | undefined {
  const { fgColor, bgColor, contrastRatio, expectedContrastRatio } = check?.data ?? {};
  if (rule === "color-contrast" && fgColor && bgColor && contrastRatio) {
    return `${fgColor} on ${bgColor} is ${contrastRatio}:1, and this text needs ${expectedContrastRatio}.`;
  }
  return check && (rule === "color-contrast" || rule === "target-size") ? `${check.message}.` : undefined;
}

/** axe-core takes several empty layers for a picture, and would measure no text on `var(--bg-image), var(--bg)`. */
function dropEmptyLayers(): void {
  for (const element of document.querySelectorAll<HTMLElement>("*")) {
    if (/^none(, none)+$/.test(getComputedStyle(element).backgroundImage)) {
      element.style?.setProperty("background-image", "none", "important");
    }
  }
}

/** The page's situations, as JSON. */
export function situations(): string {
  dropEmptyLayers();
  groups = groupBySituation();
  return JSON.stringify([...groups.keys()]);
}

/** Its `include` and `exclude` take whole branches, and get slow with many. */
function limitRulesTo(wanted: (element: Element) => boolean): void {
  for (const rule of axe._audit.rules) {
    const { matches, excludeHidden } = rule;
    const counts = (element: Element) => !excludeHidden || axe.commons.dom.isVisibleToScreenReaders(element);
    rule.excludeHidden = false; // It would ask that of every element first.
    rule.matches = (element, ...rest) => wanted(element) && counts(element) && matches.call(rule, element, ...rest);
  }
}

/** What is in a shadow root is judged with its host. */
function outermost(element: Element): Element {
  const root = element.getRootNode();
  return root instanceof ShadowRoot ? outermost(root.host) : element;
}

async function run(): Promise<Fault[]> {
  const { violations, incomplete } = await axe.run(document, {
    runOnly: STANDARDS,
    rules: { "target-size": { enabled: innerWidth <= WIDEST_TOUCH_PX } },
    resultTypes: ["violations", "incomplete"],
    elementRef: true,
    selectors: false,
    iframes: false,
    preload: false,
  });
  const faults = (results: Axe.Result[], rule?: string) =>
    results.flatMap(({ id, help, nodes }) =>
      nodes.map(({ element, any }): Fault => {
        return [element ?? document.documentElement, rule ?? id, measured(id, any[0]) ?? `${help}.`];
      }),
    );
  const unsure = incomplete.filter(({ id }) => id === "color-contrast");
  // axe-core cannot tell text in exactly its background's colour from text that is hidden on purpose.
  const invisible = ({ any }: Axe.NodeResult) => any[0]?.data?.messageKey === "equalRatio";
  const only = (wanted: boolean) =>
    unsure.map((result) => ({ ...result, nodes: result.nodes.filter((node) => invisible(node) === wanted) }));
  return [...faults([...violations, ...only(true)]), ...faults(only(false), "cannot-tell")];
}

/** The verdicts on these situations, as JSON. */
export async function judge(wanted: string[]): Promise<string> {
  const examples = new Map(wanted.map((situation) => [groups.get(situation)?.[0], situation]));
  limitRulesTo((element) => examples.has(outermost(element)));
  const verdicts: Verdicts = Object.fromEntries(wanted.map((situation) => [situation, []]));
  for (const [element, rule, message] of await run()) {
    verdicts[examples.get(outermost(element)) ?? ""]?.push([rule, wellFormed(message)]);
  }
  return JSON.stringify(verdicts);
}

export function* accessibilityFaults(verdicts: Verdicts): Generator<Fault> {
  for (const [situation, faults] of Object.entries(verdicts)) {
    for (const element of groups.get(situation) ?? []) for (const fault of faults) yield [element, ...fault];
  }
}
