// Everything that a check observes in one page at one size. design_studio_nb/browser/checks.py ties it to lines.
import type Axe from "axe-core";
import { wellFormed } from "./content";
import { clippedText, type Fault, overflow, smallTargets } from "./layout";
import { placeOf } from "./places";

declare const axe: typeof Axe;

interface Observation {
  kind: "fault" | "link" | "asset" | "script";
  rule: string;
  message: string;
  address?: string;
  line?: number;
}

const MAX_ERRORS = 100;
const STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
const errors: Observation[] = [];

function failed(message: unknown, address = "", line = 0): void {
  if (errors.length >= MAX_ERRORS) return;
  errors.push({ kind: "script", rule: "script-error", message: String(message), address, line });
}

addEventListener("error", ({ message, filename, lineno }) => failed(message, filename, lineno));
// Only for outside files: the design's own that are missing are known from its requests.
const unloaded: [Element, string][] = [];
addEventListener(
  "error",
  ({ target }) => {
    if (!(target instanceof HTMLScriptElement || target instanceof HTMLLinkElement)) return;
    const address = target instanceof HTMLScriptElement ? target.src : target.href;
    if (URL.canParse(address) && new URL(address).host !== location.host) unloaded.push([target, address]);
  },
  true,
);
addEventListener("unhandledrejection", ({ reason }) => {
  const [, address, line] = String(reason?.stack).match(/(https?:\/\/\S+?):(\d+):\d+/) ?? [];
  failed(`Unhandled rejection: ${reason}`, address, Number(line ?? 0));
});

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

async function accessibility(): Promise<Fault[]> {
  dropEmptyLayers();
  const { violations, incomplete } = await axe.run(document, {
    runOnly: STANDARDS,
    rules: { "target-size": { enabled: innerWidth <= 1024 } },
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

function* deadAnchors(): Generator<Fault> {
  for (const link of document.querySelectorAll("a[href^='#']:not([role], [data-bs-toggle], [data-toggle])")) {
    const name = link.getAttribute("href")?.slice(1) ?? "";
    // Anything but a plain name is a script's route.
    if (!/^[\p{L}\d_-]+$/u.test(name) || name === "top") continue;
    if (!document.getElementById(name) && !document.getElementsByName(name).length) {
      yield [link, "broken-link", `It leads to #${name}, and no element has that id.`];
    }
  }
}

export async function inspect(): Promise<string> {
  const found = [...errors];
  const add = (element: Element, seen: Observation) => found.push({ ...seen, ...placeOf(element) });
  const faults = [...overflow(), ...clippedText(), ...smallTargets(), ...deadAnchors(), ...(await accessibility())];
  for (const [element, rule, message] of faults) add(element, { kind: "fault", rule, message });
  for (const link of document.links) add(link, { kind: "link", rule: "broken-link", message: "", address: link.href });
  for (const [element, address] of unloaded)
    add(element, { kind: "asset", rule: "broken-asset", message: "", address });
  for (const image of document.images) {
    const address = image.currentSrc || image.src;
    if (!address || !image.complete || image.naturalWidth) continue;
    await image.decode().catch(() => add(image, { kind: "asset", rule: "broken-asset", message: "", address }));
  }
  return JSON.stringify(found.map((seen) => ({ ...seen, message: wellFormed(seen.message) })));
}
