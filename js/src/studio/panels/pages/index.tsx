import { Columns2, FilePlus, Files, GitFork, LayoutGrid, MonitorSmartphone, Pencil } from "lucide";
import { lazy, register, type Studio, services, useStudio } from "../../shared";
import { text } from "./entry.text";

const Pages = lazy(() => import("./Pages.lazy"));
const Compare = lazy(() => import("./Compare.lazy"));
const Directions = lazy(() => import("./Directions.lazy"));

function DirectionsStage() {
  const studio = useStudio();
  return <Directions compare={(slugs) => studio.present(() => <Compare slugs={slugs} />)} />;
}

const STAGES = {
  directions: DirectionsStage,
  board: lazy(() => import("./Board.lazy")),
  sizes: lazy(() => import("./Sizes.lazy")),
  compare: () => <Compare />,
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

const service = { showAlternatives: (studio: Studio) => studio.present(STAGES.directions) };

declare module "../../registry" {
  interface Services {
    pages: typeof service;
  }
}

register({
  services: { pages: service },
  start(studio) {
    const shown = new Set<string>();
    return [
      studio.kernel.on("turn", ({ item: { turn } }) => {
        if (turn.status !== "running" || !turn.directions.length || shown.has(turn.id)) return;
        shown.add(turn.id);
        service.showAlternatives(studio);
      }),
    ];
  },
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
        title: text.allAlternatives,
        icon: LayoutGrid,
        needs: "alternative_previews",
        disabled: !design,
        run: () => service.showAlternatives(studio),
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
