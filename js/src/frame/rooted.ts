// Over HTTP a design lies deep in the server's addresses, while its scripts take the server's root for their own.
// The server has already corrected what is written in markup and stylesheets.
import { emulateElements } from "../redirect/elements";
import { hideViolations } from "../redirect/redirect";
import { note } from "./channel";
import { designPath, page, root } from "./page";

const { host, origin, pathname } = new URL(root);

/** The address in the design that one elsewhere on its server stands for. Null for any other. */
function corrected(address: string | URL, base = document.baseURI): string | null {
  const url = URL.canParse(address, base) && new URL(address, base);
  if (!url || url.host !== host || url.href.startsWith(root) || String(address).startsWith("#")) return null;
  // Resolved as if the design were at the root, so that one "../" too many is as harmless as on a host.
  const meant = new URL(address, base.replace(root, `${origin}/`));
  return root + meant.pathname.slice(1) + meant.search + meant.hash;
}

export const inDesign = (address: string | URL) => corrected(address) ?? new URL(address, document.baseURI).href;

function mapModules(): void {
  const text = JSON.stringify(page.importMap);
  const map = Object.assign(document.createElement("script"), { type: "importmap", text });
  document.documentElement.appendChild(map).remove();
}

function correctAction({ target, submitter }: SubmitEvent): void {
  const [element, name] = submitter?.hasAttribute("formaction") ? [submitter, "formaction"] : [target, "action"];
  const address = corrected((element as Element).getAttribute(name) ?? "");
  if (address) (element as Element).setAttribute(name, address);
}

if (pathname !== "/") {
  mapModules();
  hideViolations((address) => URL.canParse(address) && corrected(address) !== null);
  addEventListener("submit", correctAction, true);
  emulateElements({
    pathOf: (address, base) => designPath(corrected(address, base) ?? ""),
    withFiles: (_, action) => void action(),
    target: inDesign,
    readBack: (address) => address,
    unsupported: (subject) => note("problem", { kind: "unsupported", subject }),
  });
}
