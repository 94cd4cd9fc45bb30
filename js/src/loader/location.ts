// The page's address. A data: page has none that relative addresses could start from, so one stands in.
import { localPath, NativeURL, report, send, state } from "./files";

const PARTS = ["href", "origin", "protocol", "host", "hostname", "pathname", "search", "hash"] as const;
const REFUSED_ADDRESS = /'Location': .* is not a valid URL/s;

const isHere = (url: URL) => localPath(url) === localPath(state.base) && url.search === location.search;

export function go(address: string): void {
  const url = new NativeURL(address, state.base);
  if (isHere(url) && address.includes("#")) location.hash = url.hash;
  // As in a browser, the script runs to its end first, and what it stores is kept.
  else setTimeout(send, 0, { go: localPath(url) ?? "", suffix: url.search + url.hash });
}

function submit(form: HTMLFormElement, button?: HTMLElement | null): boolean {
  const setting = (name: string) => button?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
  const [url, method] = [new NativeURL(setting("action"), state.base), setting("method").toLowerCase()];
  if (method === "dialog" || localPath(url) === null) return false;
  if (method !== "post") url.search = String(new URLSearchParams(new FormData(form, button) as never));
  go(url.href);
  return true;
}

function emulateLinks(): void {
  for (const part of PARTS) {
    const { get } = Object.getOwnPropertyDescriptor(HTMLAnchorElement.prototype, part) ?? {};
    Object.defineProperty(HTMLAnchorElement.prototype, part, {
      get(this: HTMLAnchorElement) {
        const written = this.getAttribute("href") ?? "";
        return localPath(written) === null ? get?.call(this) : new NativeURL(written, state.base)[part];
      },
    });
  }
  addEventListener("submit", (event) => {
    if (!event.defaultPrevented && submit(event.target as HTMLFormElement, event.submitter)) event.preventDefault();
  });
  const nativeSubmit = HTMLFormElement.prototype.submit;
  HTMLFormElement.prototype.submit = function () {
    if (!submit(this)) nativeSubmit.call(this);
  };
}

function emulateHistory(): void {
  for (const method of ["pushState", "replaceState"] as const) {
    const native = history[method].bind(history);
    history[method] = (data, unused, address) => {
      const own = location.href.replace(/#.*/s, "");
      const text = String(address ?? location.href).replace(/^data:/, "");
      const url = new NativeURL(
        text.startsWith(location.pathname) ? text.slice(location.pathname.length) : text,
        state.base + location.search,
      );
      if (!isHere(url)) report("unsupported", `The address cannot become ${url.pathname}${url.search}. Use #routes.`);
      native(data, unused, own + url.hash);
    };
  }
}

/** Stands for an object that a script asks to navigate. One that only shares its name is left alone. */
export function navigator(object: unknown): unknown {
  if (object !== location && object !== window && object !== document) return object;
  const visit = (address: unknown) => {
    if (localPath(address) === null) location.href = String(address);
    else go(String(address));
  };
  return Object.defineProperties({ assign: visit, replace: visit }, { href: { set: visit }, location: { set: visit } });
}

function explainRefusal(message: unknown): void {
  if (REFUSED_ADDRESS.test(String(message))) report("unsupported", "A script could not open another page. Use a link.");
}

export function emulateLocation(): void {
  Object.defineProperty(document, "baseURI", { get: () => state.base + location.search, configurable: true });
  window.URL = new Proxy(NativeURL, {
    construct(Native, [address, base], target) {
      const ownBase = String(base).startsWith(`data:${location.pathname}`) || base === "null";
      return Reflect.construct(Native, [address, ownBase ? document.baseURI : base], target);
    },
  });
  emulateLinks();
  emulateHistory();
  addEventListener("error", (event) => explainRefusal(event.message), true);
  addEventListener("unhandledrejection", (event) => explainRefusal(event.reason), true);
}
