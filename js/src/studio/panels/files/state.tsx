import { signal } from "@preact/signals";
import { lazy, perStudio, type Studio, useStudio } from "../../kit";
import { reveal } from "../picker/state";
import type { Tab } from "./tab";

const Editor = lazy(() => import("./Editor.lazy"));

const newDesk = () => ({
  tabs: signal<Tab[]>([]),
  /** The file to show. A new object also moves the cursor to its line. */
  wanted: signal<{ path: string; line?: number } | null>(null),
});
export type Desk = ReturnType<typeof newDesk>;

const subject = (studio: Studio) => studio.project.value ?? studio.view.value?.design?.id;
const desks = perStudio(() => new Map<string | undefined, Desk>());

/** The open files of the folder that is shown. Unsaved text stays while another design is open. */
export function desk(studio: Studio): Desk {
  const [all, id] = [desks(studio), subject(studio)];
  return all.get(id) ?? (all.set(id, newDesk()).get(id) as Desk);
}

export const hasUnsaved = (studio: Studio) =>
  [...desks(studio).values()].some(({ tabs }) => tabs.value.some((tab) => tab.unsaved.value));

function Stage() {
  const studio = useStudio();
  return <Editor key={subject(studio)} desk={desk(studio)} reveal={(place) => reveal(studio, place)} />;
}

export function openFile(studio: Studio, path: string, line?: number): void {
  desk(studio).wanted.value = { path, line };
  studio.present(Stage);
}
