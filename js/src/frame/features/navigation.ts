// Makes links and requests behave as on a plain web server, and hands outside links to the Studio.
import { locate } from "../address";
import { note } from "../channel";
import { designPath, loader } from "../page";
import { inDesign } from "../rooted";

declare module "../../protocol/frame" {
  interface FrameNotes {
    "outside-link": string;
  }
}

const LINKS = ":is(a, area)[*|href]";

function go(address: string): void {
  if (designPath(address) === null) note("outside-link", address);
  else if (loader) loader.go(address);
  else location.href = address;
}

addEventListener("click", (event) => {
  const link = event.composedPath().find((node): node is Element => node instanceof Element && node.matches(LINKS));
  if (!link || event.defaultPrevented) return;
  const written = link.getAttribute("href") ?? link.getAttribute("xlink:href") ?? "";
  const plain = URL.canParse(written, document.baseURI) && new URL(written, document.baseURI);
  if (!plain || plain.protocol === "javascript:") return;
  const address = inDesign(written);
  const native = loader ? written.startsWith("#") : address === plain.href && designPath(address) !== null;
  if (native && !link.getAttribute("target")?.match(/^_(blank|top|parent)$/)) return;
  event.preventDefault();
  go(address);
});

// Only a page without a server has this attribute, in place of http-equiv="refresh".
addEventListener("load", () => {
  const content = document.querySelector<HTMLMetaElement>("meta[data-ds-refresh]")?.content;
  const [, seconds, address] = content?.match(/^\s*([\d.]+)[\s;,]+(?:url\s*=\s*)?["']?([^\s"'][^"']*)/i) ?? [];
  if (address) setTimeout(() => go(inDesign(address)), Number(seconds) * 1000);
});

window.open = (address) => {
  if (address) go(inDesign(address));
  return null;
};

// The files are served to any origin, which a browser accepts only for requests without credentials.
const nativeFetch = window.fetch;
const moved = (request: Request) =>
  inDesign(request.url) === request.url ? request : new Request(inDesign(request.url), { method: request.method });
window.fetch = async (input, init) =>
  nativeFetch(input instanceof Request ? moved(input) : inDesign(input), { ...init, credentials: "omit" });

const nativeOpen = XMLHttpRequest.prototype.open;
XMLHttpRequest.prototype.open = function (this: XMLHttpRequest, method: string, address: string, ...rest: unknown[]) {
  Reflect.apply(nativeOpen, this, [method, inDesign(address), ...rest]);
};

// No policy that browsers enforce covers WebRTC.
Reflect.deleteProperty(window, "RTCPeerConnection");
Reflect.deleteProperty(window, "webkitRTCPeerConnection");

addEventListener("hashchange", locate);
addEventListener("popstate", locate);
for (const method of ["pushState", "replaceState"] as const) {
  const native = history[method].bind(history);
  history[method] = (...args) => {
    native(...args);
    locate();
  };
}
locate();
