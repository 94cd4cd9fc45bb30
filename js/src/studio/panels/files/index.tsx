import { FileCode, Folder } from "lucide";
import { lazy, register, useStudio } from "../../shared";
import { text } from "./entry.text";
import { hasUnsaved, openFile, openTabs } from "./state";

const Tree = lazy(() => import("./Tree.lazy"));

function Panel() {
  const studio = useStudio();
  return <Tree openTabs={openTabs(studio)} open={(path) => openFile(studio, path)} />;
}

const service = { openFile };

declare module "../../registry" {
  interface Services {
    files: typeof service;
  }
}

register({
  services: { files: service },
  panels: [
    { id: "files", side: "left", order: 40, icon: Folder, needs: "file_tree", title: () => text.files, view: Panel },
  ],
  commands(studio) {
    const element = studio.kernel.latest("selection").value?.selection?.element;
    const run = () => element && openFile(studio, element.file, element.line);
    return [{ title: text.source, icon: FileCode, needs: "open_file", disabled: !element, run }];
  },
  start(studio) {
    const warn = (event: Event) => hasUnsaved(studio) && event.preventDefault();
    addEventListener("beforeunload", warn);
    return [() => removeEventListener("beforeunload", warn)];
  },
});
