import { fill, type Studio } from "../../shared";
import { text } from "./library.text";

/** `path` is unknown to a viewer without host access, who sees only the open workspace. */
export interface Place {
  path?: string;
  home?: string;
  here: boolean;
}

/** JupyterLab runs the command that a clicked element names. */
export function reveal(studio: Studio, { path, home = "" }: Place, slug: string): void {
  const { serverRoot } = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");
  const slashed = (folder: string) => folder.replaceAll("\\", "/").replace(/\/?$/, "/");
  const [folder, root] = [
    `${slashed(path ?? "")}design-studio/${slug}`,
    slashed(String(serverRoot).replace(/^~/, () => home)),
  ];
  if (!(folder.startsWith(root) && document.getElementById("filebrowser"))) {
    studio.toast({ text: fill(text.outside, { path: folder }) });
    return;
  }
  const link = document.body.appendChild(document.createElement("span"));
  link.dataset.commandlinkerCommand = "filebrowser:go-to-path";
  link.dataset.commandlinkerArgs = JSON.stringify({ path: folder.slice(root.length) });
  studio.maximised.value = false;
  link.click();
  link.remove();
}
