// Makes a page's own download links work, also those that a script clicks without adding them to the page.
import { download } from "../download";
import { designPath, inStudio } from "../page";

/** False for a link that leads outside the design, which is offered like any other. */
function save(link: HTMLAnchorElement): boolean {
  const { href } = link;
  const path = designPath(href);
  if (!inStudio || !link.hasAttribute("download") || (path === null && !/^(blob|data):/.test(href))) return false;
  const content = fetch(href).then((response) => {
    if (!response.ok) throw new Error(`${path} cannot be downloaded, because the design has no such file.`);
    return response.blob();
  });
  download(link.download || path?.split("/").at(-1) || "download", content).catch(reportError);
  return true;
}

addEventListener("click", (event) => {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (!link || event.defaultPrevented || !link.hasAttribute("download")) return;
  if (event.detail > 1 || save(link)) event.preventDefault();
});

const nativeClick = HTMLElement.prototype.click;
HTMLAnchorElement.prototype.click = function (this: HTMLAnchorElement) {
  if (this.isConnected || !save(this)) nativeClick.call(this);
};
