import { FileCode, Folder } from "lucide";
import { lazy, register, useStudio } from "../../kit";
import { text } from "../../text/byHand";
import { desk, hasUnsaved, openFile } from "./state";

const Tree = lazy(() => import("./Tree.lazy"));

function Panel() {
  const studio = useStudio();
  return <Tree desk={desk(studio)} open={(path) => openFile(studio, path)} />;
}

register({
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
