import { signal } from "@preact/signals";
import { lazy, perStudio, type Studio, services, useStudio } from "../../shared";
import type { Tab } from "./tab";

const Editor = lazy(() => import("./Editor.lazy"));

const newOpenTabs = () => ({
  tabs: signal<Tab[]>([]),
  /** The file to show. A new object also moves the cursor to its line. */
  wanted: signal<{ path: string; line?: number } | null>(null),
});
export type OpenTabs = ReturnType<typeof newOpenTabs>;

const subject = (studio: Studio) => studio.project.value ?? studio.view.value?.design?.id;
const tabsByFolder = perStudio(() => new Map<string | undefined, OpenTabs>());

/** The open files of the folder that is shown. Unsaved text stays while another design is open. */
export function openTabs(studio: Studio): OpenTabs {
  const [all, id] = [tabsByFolder(studio), subject(studio)];
  return all.get(id) ?? (all.set(id, newOpenTabs()).get(id) as OpenTabs);
}

export const hasUnsaved = (studio: Studio) =>
  [...tabsByFolder(studio).values()].some(({ tabs }) => tabs.value.some((tab) => tab.unsaved.value));

function Stage() {
  const studio = useStudio();
  return (
    <Editor
      key={subject(studio)}
      openTabs={openTabs(studio)}
      reveal={(place) => services.picker.reveal(studio, place)}
    />
  );
}

export function openFile(studio: Studio, path: string, line?: number): void {
  openTabs(studio).wanted.value = { path, line };
  studio.present(Stage);
}
