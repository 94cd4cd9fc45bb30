// Applies edits to the running page. Whatever cannot be applied exactly is answered with a request to reload.
import type { FileUpdate, Patch } from "../../protocol/generated";
import { handle } from "../channel";
import { designPath, loader, page } from "../page";
import { asSource, builtByScript, elementFrom } from "../sources";

declare module "../../protocol/frame" {
  interface FrameCalls {
    /** Returns the page's hash now, or null if it must reload. */
    update(updates: FileUpdate[]): string | null;
  }
}

type Edit = Patch["edits"][number];

// A page can use these only by asking for them, which shows in the list of what it loaded.
const ONLY_IF_LOADED = /\.(html?|md|css|m?js|json|txt|csv|map)$/i;
// Scripts are unlikely to have read these when the page loaded.
const PRESENTATION = /^(class|style|title|alt|placeholder|aria-label|fill|stroke)$/;

const loaded = loader?.used ?? new Map<string, string>();
new PerformanceObserver((list) => {
  for (const entry of list.getEntries() as PerformanceResourceTiming[]) {
    const path = designPath(entry.name);
    if (!loader && path !== null && (loaded.get(path) ?? "link") === "link") loaded.set(path, entry.initiatorType);
  }
}).observe({ type: "resource", buffered: true });

/** Replace a linked sheet's rules in place, which keeps its base address and its place in the cascade. */
function swapCss(path: string, css: string): boolean {
  const links = [...document.querySelectorAll("link")].filter((link) => designPath(link.href) === path);
  if (!links.length) return !loaded.has(path);
  if (/@import|@namespace/i.test(css) || (loaded.get(path) ?? "link") !== "link") return false;
  try {
    for (const { sheet } of links) {
      if (!sheet) return false;
      const { length } = sheet.cssRules;
      sheet.insertRule(`@media all{${css}\n}`, length);
      for (let index = length - 1; index >= 0; index--) sheet.deleteRule(index);
    }
    return true;
  } catch {
    return false; // A stray brace ends the wrapping rule early.
  }
}

function target(edit: Edit, built: boolean): Node | undefined {
  if (edit.kind === "attribute" && built) return elementFrom(edit.source);
  return edit.path.reduce<Node | undefined>((node, position) => node?.childNodes[position], document.documentElement);
}

function fits(edit: Edit, node: Node | undefined, built: boolean, scripted: boolean): boolean {
  if (edit.kind === "text") return !built && node instanceof Text && node.data === edit.before;
  if (!(node instanceof Element) || node.localName !== edit.tag) return false;
  if (edit.kind === "attribute") return !scripted || PRESENTATION.test(edit.name);
  // New elements would lack the listeners that scripts attach when the page loads.
  return !built && node.childNodes.length === edit.size && !(scripted && edit.html.includes("<"));
}

function apply(edit: Edit, node: Node): void {
  const element = node as Element;
  if (edit.kind === "text") {
    node.nodeValue = edit.after;
  } else if (edit.kind === "children") {
    const range = document.createRange();
    range.setStart(node, edit.start);
    range.setEnd(node, edit.start + edit.count);
    range.deleteContents();
    range.insertNode(range.createContextualFragment(edit.html));
  } else if (edit.name === "class" && element.getAttribute("class") !== edit.before) {
    // Keep the classes that a script has toggled.
    const [before, after] = [edit.before, edit.after].map((names): string[] => names?.match(/\S+/g) ?? []);
    element.classList.remove(...(before ?? []).filter((name) => !after?.includes(name)));
    element.classList.add(...(after ?? []).filter((name) => !before?.includes(name)));
  } else if (edit.after === null) {
    element.removeAttribute(edit.name);
  } else {
    element.setAttribute(edit.name, edit.after);
  }
}

function applyPatch(patch: Patch): boolean {
  if (patch.hash === page.hash) return true;
  // The page API reads the markup once, and copies rows.
  if (document.querySelector("[data-nb-state]") || JSON.stringify(patch.edits).includes("data-nb-")) return false;
  if (patch.base !== page.hash) return false;
  const built = builtByScript();
  const scripted = document.scripts.length > 0;
  const targets = patch.edits.map((edit) => target(edit, built));
  if (!patch.edits.every((edit, index) => fits(edit, targets[index], built, scripted))) return false;
  const restructures = patch.edits.some((edit) => edit.kind === "children");
  asSource(() => {
    for (const [index, edit] of patch.edits.entries()) apply(edit, targets[index] as Node);
  }, restructures);
  page.hash = patch.hash;
  page.count = patch.count;
  return !(restructures && builtByScript());
}

function applyUpdate({ path, css, patch }: FileUpdate): boolean {
  loader?.forget(path);
  if (path === page.file) return patch !== null && applyPatch(patch);
  if (css !== null) return swapCss(path, css);
  return !loaded.has(path) && ONLY_IF_LOADED.test(path);
}

handle("update", (updates) => (updates.every(applyUpdate) && !page.notice ? page.hash : null));
