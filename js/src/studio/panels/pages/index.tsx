import { Columns2, FilePlus, Files, GitFork, LayoutGrid, MonitorSmartphone, Pencil } from "lucide";
import { lazy, register, services, useStudio } from "../../shared";
import { text } from "./entry.text";

const Pages = lazy(() => import("./Pages.lazy"));
const STAGES = {
  board: lazy(() => import("./Board.lazy")),
  sizes: lazy(() => import("./Sizes.lazy")),
  compare: lazy(() => import("./Compare.lazy")),
};

export type Stage = keyof typeof STAGES;

function Panel() {
  const studio = useStudio();

  return (
    <Pages
      stage={(name) => studio.present(STAGES[name])}
      suggest={(request) => services.chat.compose(studio, request)}
    />
  );
}

register({
  panels: [{ id: "pages", side: "left", order: 5, icon: Files, title: () => text.pages, view: Panel, needs: "fork" }],
  commands(studio) {
    const { design, page, revision } = studio.view.value ?? {};
    const locked = !studio.editable.value;
    return [
      {
        title: text.newPage,
        icon: FilePlus,
        needs: "add_page",
        disabled: locked,
        run: () => services.designs.newPage(studio),
      },
      { title: text.allPages, icon: LayoutGrid, disabled: !page, run: () => studio.present(STAGES.board) },
      { title: text.allSizes, icon: MonitorSmartphone, disabled: !page, run: () => studio.present(STAGES.sizes) },
      {
        title: revision ? text.forkRevision : text.fork,
        icon: GitFork,
        needs: "fork",
        menu: 3,
        disabled: !design,
        run: () => services.designs.fork(studio),
      },
      {
        title: text.compare,
        icon: Columns2,
        needs: "compare_side",
        menu: 4,
        disabled: !page,
        run: () => studio.present(STAGES.compare),
      },
      {
        title: text.rename,
        icon: Pencil,
        needs: "set_title",
        menu: 2,
        disabled: locked,
        run: () => services.designs.rename(studio),
      },
    ];
  },
});
