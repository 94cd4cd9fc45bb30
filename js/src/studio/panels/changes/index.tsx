import { GitCompareArrows, ListX } from "lucide";
import { lazy, register, type Studio, services } from "../../shared";
import { text } from "./entry.text";

const Review = lazy(() => import("./Review.lazy"));

const count = (studio: Studio) =>
  Object.values(studio.kernel.latest("pending").value?.counts ?? {}).reduce((sum, hunks) => sum + hunks, 0);

register({
  panels: [
    {
      id: "changes",
      side: "left",
      order: 42,
      icon: GitCompareArrows,
      needs: "changes",
      wide: true,
      title: () => text.changes,
      badge: count,
      view: () => <Review openFile={services.files.openFile} />,
    },
  ],
  commands: (studio) => [
    {
      title: text.clear,
      icon: ListX,
      needs: "clear_changes",
      disabled: !count(studio),
      run: () => studio.act("clear_changes", {}),
    },
  ],
});
