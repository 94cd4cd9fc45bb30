// Everything that a check observes in one page at one size. checks/browser/audit.py ties it to lines.
import { accessibilityFaults, type Verdicts } from "./accessibility";
import { wellFormed } from "./content";
import { clippedText, type Fault, overflow, smallTargets } from "./layout";
import { placeOf } from "./places";

interface Observation {
  kind: "fault" | "link" | "asset" | "script";
  rule: string;
  message: string;
  address?: string;
  line?: number;
}

const MAX_ERRORS = 100;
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

export async function inspect(verdicts: Verdicts): Promise<string> {
  const found = [...errors];
  const add = (element: Element, seen: Observation) => found.push({ ...seen, ...placeOf(element) });
  const faults = [
    ...overflow(),
    ...clippedText(),
    ...smallTargets(),
    ...deadAnchors(),
    ...accessibilityFaults(verdicts),
  ];
  for (const [element, rule, message] of faults) add(element, { kind: "fault", rule, message });
  for (const link of document.links) {
    const leaves = !link.getAttribute("href")?.startsWith("#");
    if (leaves) add(link, { kind: "link", rule: "broken-link", message: "", address: link.href });
  }
  for (const [element, address] of unloaded)
    add(element, { kind: "asset", rule: "broken-asset", message: "", address });
  for (const image of document.images) {
    const address = image.currentSrc || image.src;
    if (!address || !image.complete || image.naturalWidth) continue;
    await image.decode().catch(() => add(image, { kind: "asset", rule: "broken-asset", message: "", address }));
  }
  return JSON.stringify(found.map((seen) => ({ ...seen, message: wellFormed(seen.message) })));
}
