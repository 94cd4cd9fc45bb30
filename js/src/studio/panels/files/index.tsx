import { FileCode, Folder } from "lucide";
import { lazy, register, useStudio } from "../../shared";
import { text } from "./entry.text";
import { openFile, openTabs, saveDesign, unsavedInDesign } from "./state";

const Tree = lazy(() => import("./Tree.lazy"));

function Panel() {
  const studio = useStudio();
  return <Tree openTabs={openTabs(studio)} open={(path) => openFile(studio, path)} />;
}

const service = { openFile, saveDesign, unsavedInDesign };

declare module "../../registry" {
  interface Services {
    files: typeof service;
  }
}

register({
  services: { files: service },
  panels: [
    {
      id: "files",
      side: "left",
      order: 40,
      icon: Folder,
      needs: "file_tree",
      title: () => text.files,
      view: Panel,
      badge: (studio) => openTabs(studio).unsaved().length,
    },
  ],
  commands(studio) {
    const element = studio.kernel.latest("selection").value?.selection?.element;
    const run = () => element && openFile(studio, element.file, element.line);
    return [{ title: text.source, icon: FileCode, needs: "open_file", disabled: !element, run }];
  },
});
