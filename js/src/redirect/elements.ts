// Files named by elements that a script or a live edit makes or changes.
import type { Redirect } from "./redirect";
import { emulateSheets, localise, localiseStyle } from "./styles";

const LOADING: Record<string, string[]> = {
  img: ["src", "srcset"],
  source: ["src", "srcset"],
  video: ["src", "poster"],
  audio: ["src"],
  track: ["src"],
  input: ["src"],
  script: ["src"],
  link: ["href"],
  iframe: ["src"],
  embed: ["src"],
  object: ["data"],
  use: ["href", "xlink:href"],
  image: ["href", "xlink:href"],
};
const REFERRING = [...Object.keys(LOADING), "style", '[style*="url("]'].join();
const CANDIDATE = /([^\s,](?:\S*[^\s,])?)((?:\s+[^,]*)?)/g;
const { setAttribute, attachShadow } = Element.prototype;
/** What was last given to each attribute whose file is on its way. */
const wanted = new WeakMap<Element, Record<string, string | undefined>>();
const arriving = new WeakMap<Element, Promise<void> | undefined>();
let redirect: Redirect;

const loads = (element: Element, name: string) => LOADING[element.localName]?.includes?.(name) === true;

function eachAddress(name: string, value: string, change: (address: string) => string): string {
  return name === "srcset" ? value.replace(CANDIDATE, (_, address, rest) => change(address) + rest) : change(value);
}

function pathsIn(name: string, value: string): string[] {
  const addresses = name === "srcset" ? [...value.matchAll(CANDIDATE)].map((match) => match[1] as string) : [value];
  return addresses.flatMap((address) => redirect.pathOf(address) ?? []);
}

/** Give an attribute its redirected addresses. False if it needs none. */
function assign(element: Element, name: string, value: string): boolean {
  const paths = pathsIn(name, value);
  wanted.set(element, { ...wanted.get(element), [name]: paths.length ? value : undefined });
  if (!paths.length) return false;
  const done = redirect.withFiles(paths, () => {
    if (wanted.get(element)?.[name] !== value) return;
    wanted.set(element, { ...wanted.get(element), [name]: undefined });
    redirect.loading?.(element, value);
    const redirected = (address: string) => {
      const path = redirect.pathOf(address);
      return path === null ? address : redirect.target(address, path);
    };
    setAttribute.call(element, name, eachAddress(name, value, redirected));
    if (element.localName === "source" && element.parentNode instanceof HTMLMediaElement) element.parentNode.load();
  });
  arriving.set(element, done);
  return true;
}

function visit(element: Element): void {
  // A script's markup is too late to change, and other links load nothing that shows.
  const skipped = element.localName === "script" || element.matches("link:not([rel~=stylesheet i])");
  for (const { name, value } of skipped ? [] : [...element.attributes]) {
    if (loads(element, name) && !wanted.get(element)?.[name]) assign(element, name, value);
    else if (name === "style" && value.includes("url(")) localiseStyle(redirect, (element as HTMLElement).style);
  }
  if (element instanceof HTMLStyleElement && element.sheet && /url\(|@import/.test(element.textContent)) {
    localise(redirect, element.sheet);
  }
}

const observer = new MutationObserver((records) => {
  const changed = new Set<Element>();
  for (const { target, addedNodes } of records) {
    const holder = target instanceof Element ? target : target.parentElement;
    if (holder) changed.add(holder);
    for (const node of addedNodes) {
      if (!(node instanceof Element) || changed.has(node)) continue;
      changed.add(node);
      for (const inside of node.querySelectorAll(REFERRING)) changed.add(inside);
    }
  }
  for (const element of changed) if (element.matches(REFERRING)) visit(element);
});

/** The browser tries an address before the observer sees it. That failure is none of the page's business. */
function hideEarlyFailure(event: Event): void {
  const element = event.target;
  if (!(element instanceof Element)) return;
  const named = [...element.attributes].find(({ name, value }) => loads(element, name) && pathsIn(name, value).length);
  const stale = element instanceof HTMLImageElement && (!element.complete || element.naturalWidth > 0);
  if (named && element.localName === "script") redirect.unsupported(`A script wrote a tag for ${named.value}.`);
  else if (named || stale) event.stopImmediatePropagation();
}

function watch<Root extends Document | ShadowRoot>(root: Root): Root {
  const attributeFilter = ["style", "rel", ...Object.values(LOADING).flat()];
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter });
  (root === document ? window : root).addEventListener("error", hideEarlyFailure, true);
  return root;
}

function emulateProperty(tag: string, name: string): void {
  let owner = Object.getPrototypeOf(document.createElement(tag));
  while (owner && !Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner);
  const { get, set } = (owner && Object.getOwnPropertyDescriptor(owner, name)) ?? {};
  if (!(get && set)) return;
  Object.defineProperty(owner, name, {
    get(this: Element) {
      const value: string = wanted.get(this)?.[name] ?? get.call(this);
      return name === "srcset" ? value : redirect.readBack(value);
    },
    set(this: Element, value: unknown) {
      if (!assign(this, name, String(value))) set.call(this, value);
    },
  });
}

export function emulateElements(given: Redirect): void {
  redirect = given;
  emulateSheets(redirect);
  watch(document);
  for (const [tag, names] of Object.entries(LOADING)) for (const name of names) emulateProperty(tag, name);
  Element.prototype.setAttribute = function (name, value) {
    if (!(loads(this, name) && assign(this, name, String(value)))) setAttribute.call(this, name, value);
  };
  Element.prototype.attachShadow = function (options) {
    return watch(attachShadow.call(this, options));
  };
  const { decode } = HTMLImageElement.prototype;
  HTMLImageElement.prototype.decode = async function () {
    await arriving.get(this);
    return decode.call(this);
  };
  window.Audio = new Proxy(Audio, { construct: (Native, [src]) => Object.assign(new Native(), src && { src }) });
}
