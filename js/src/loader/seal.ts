// Keeps a page with real rows from the two channels that its Content-Security-Policy does not cover: WebRTC, which a
// frame of its own would give back, and connection hints. docs/security.md says what this cannot stop.
import { report } from "./files";

const POLICY = "frame-src 'none'; object-src 'none'; require-trusted-types-for 'script'; trusted-types default";
const HINT = /dns-prefetch|preconnect/gi;
const TAG = /<(?:link|iframe)[\s/](?:"[^"]*"|'[^']*'|[^>])*/gi;

function refuse(): string {
  report("unsupported", "A page with real data cannot hold a frame.");
  return "";
}

const withoutHints = (text: unknown) => String(text).replace(HINT, "no-hint");
const defused = (tag: string) =>
  /^<link/i.test(tag) ? withoutHints(tag) : tag.replace(/srcdoc(?=\s*=)/gi, () => `${refuse()}data-refused`);

/** Call it before the page's markup is written, which then passes through the same filter as a script's. */
export function seal(): void {
  const meta = Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: POLICY });
  const types = Reflect.get(window, "trustedTypes");
  types?.createPolicy("default", {
    createHTML: (html: string, _: string, sink: string) =>
      sink.endsWith("srcdoc") ? refuse() : html.replace(TAG, defused),
    // The text that a javascript: address comes to would replace the page with a new one.
    createScript: (code: string, _: string, sink: string) => (sink === "Location href" ? `${code}\n;void 0` : code),
    createScriptURL: (address: string) => address,
  });
  // The browser now refuses a second policy. Libraries ask for one, so theirs gives plain text, which passes ours.
  if (types) types.createPolicy = (name: string, rules: object) => ({ name, ...rules });
  document.head.append(meta);
}

/** Call it after anything else that replaces `setAttribute`. */
export function refuseHints(): void {
  const { setAttribute } = Element.prototype;
  Element.prototype.setAttribute = function (name, value) {
    setAttribute.call(this, name, /^rel$/i.test(name) ? withoutHints(value) : value);
  };
  Object.defineProperty(HTMLLinkElement.prototype, "rel", {
    set(this: Element, value: unknown) {
      this.setAttribute("rel", String(value));
    },
  });
}
