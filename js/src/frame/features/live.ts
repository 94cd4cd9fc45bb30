// Applies edits to the running page. Whatever cannot be applied exactly is answered with a request to reload.
import type { FileUpdate, Patch } from "../../protocol/generated";
import { handle } from "../channel";
import { runtime, started, usesData } from "../data";
import { designPath, loader, page } from "../page";
import { madeByScript, renumber, writtenElement } from "../sources";

declare module "../../protocol/frame" {
  interface FrameCalls {
    /** Returns the page's hash now, or null if it must reload. */
    update(updates: FileUpdate[]): string | null;
  }
}

type Edit = Patch["edits"][number];

// A page can use these only by asking for them, which shows in the list of what it loaded.
const ONLY_IF_LOADED = /\.(html?|md|css|m?js|json|txt|csv|sql|map)$/i;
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

type Children = Extract<Edit, { kind: "children" }>;

const replaced = (edit: Children, element: Element) =>
  [...element.childNodes].slice(edit.start, edit.start + edit.count);

/** Put the bound elements that an edit concerns back as they were written. The others go on as they are. */
function releaseData(edit: Edit, element: Element): void {
  const rebinds = edit.kind === "attribute" && edit.name.startsWith("data-nb-");
  // The copies of a row stand among the written children of its parent.
  const shifts = (bound: Element) =>
    edit.kind !== "attribute" && bound.parentNode === element && bound.matches("[data-nb-rows]");
  started?.release((bound) => bound.contains(element) || (rebinds && element.contains(bound)) || shifts(bound));
  if (edit.kind !== "children") return;
  const nodes = replaced(edit, element);
  started?.release((bound) => nodes.some((node) => node.contains(bound)));
}

/** Whether a script has repeated this text, as in a table of contents, which only running it again would update. */
function wasCopied(text: string): boolean {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (text && walker.nextNode()) {
    const { data, parentElement: parent } = walker.currentNode as Text;
    if (data.includes(text) && parent && madeByScript(parent) && !parent.closest("[data-nb-origin]")) return true;
  }
  return false;
}

/** Whether scripts have left alone what the edit changes. */
function fits(edit: Edit, element: Element, scripted: boolean): boolean {
  if (!element.isConnected || element.localName !== edit.tag) return false;
  if (edit.kind === "attribute") return !scripted || PRESENTATION.test(edit.name) || edit.name.startsWith("data-nb-");
  if (edit.kind === "text") {
    const node = element.childNodes[edit.position];
    return node instanceof Text && node.data === edit.before && !(scripted && wasCopied(edit.before.trim()));
  }
  if (element.childNodes.length !== edit.size) return false;
  if (!scripted) return true;
  const below = replaced(edit, element).flatMap((node) =>
    node instanceof Element ? [...node.querySelectorAll("*")] : [],
  );
  // New elements would lack the listeners that scripts attach when the page loads. Most scripts beside bound
  // data look for a few elements by name, and there a reload costs the most.
  const unattended = edit.html.includes("<") && (edit.sought || !started);
  return !unattended && ![...element.children, ...below].some(madeByScript);
}

function apply(edit: Edit, element: Element): void {
  if (edit.kind === "text") {
    (element.childNodes[edit.position] as Text).data = edit.after;
  } else if (edit.kind === "children") {
    const range = document.createRange();
    range.setStart(element, edit.start);
    range.setEnd(element, edit.start + edit.count);
    range.deleteContents();
    const fragment = range.createContextualFragment(edit.html);
    renumber(edit.first, edit.gone, [...fragment.querySelectorAll("*")]);
    range.insertNode(fragment);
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
  if (patch.base !== page.hash) return false;
  const edits = patch.edits.flatMap((edit) => {
    const element = writtenElement(edit.source);
    return element ? [{ edit, element }] : [];
  });
  if (edits.length < patch.edits.length) return false;
  for (const { edit, element } of edits) releaseData(edit, element);
  const scripted = [...document.scripts].some((script) => !/json/.test(script.type));
  const fitting = edits.every(({ edit, element }) => fits(edit, element, scripted));
  // From the last to the first, so that each edit still finds the numbers that it names.
  if (fitting) for (const { edit, element } of edits.toReversed()) apply(edit, element);
  started?.rebind(edits.some(({ edit }) => edit.kind !== "text" && !("name" in edit && PRESENTATION.test(edit.name))));
  if (!fitting) return false;
  if (!started && usesData()) void runtime();
  page.hash = patch.hash;
  return page.count === patch.count;
}

function applyUpdate({ path, css, patch }: FileUpdate): boolean {
  loader?.forget(path);
  if (path === page.file) return patch !== null && applyPatch(patch);
  if (css !== null) return swapCss(path, css);
  return !loaded.has(path) && ONLY_IF_LOADED.test(path);
}

handle("update", (updates) => {
  if (!updates.every(applyUpdate) || page.notice) return null;
  started?.restyled();
  return page.hash;
});
