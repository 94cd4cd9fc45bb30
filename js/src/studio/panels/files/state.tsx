import { signal } from "@preact/signals";
import type { Opened } from "../../../protocol/generated";
import { lazy, pageDrafts, perStudio, type Studio, services, useStudio } from "../../shared";
import type { Tab } from "./tab";

const Editor = lazy(() => import("./Editor.lazy"));

/** Unsaved text, and the version that it was edited from. */
export interface Draft {
  file: Opened;
  text: { toString(): string };
}

const newOpenTabs = (folder: string | undefined) => ({
  tabs: signal<Tab[]>([]),
  /** The file to show. A new object also moves the cursor to its line. */
  wanted: signal<{ path: string; line?: number } | null>(null),
  drafts: pageDrafts<Draft>(`files ${folder}`),
  /** The paths that have unsaved text, in a tab or left by an earlier Studio. */
  unsaved(): string[] {
    const edited = this.tabs.value.filter((tab) => tab.unsaved.value).map(({ path }) => path);
    return [...new Set([...edited, ...this.drafts.keys()])];
  },
});
export type OpenTabs = ReturnType<typeof newOpenTabs>;

const subject = (studio: Studio) => studio.project.value ?? studio.view.value?.design?.id;
const tabsByFolder = perStudio(() => new Map<string | undefined, OpenTabs>());

/** The open files of the folder that is shown. Unsaved text stays while another design is open. */
export function openTabs(studio: Studio, id = subject(studio)): OpenTabs {
  const all = tabsByFolder(studio);
  return all.get(id) ?? (all.set(id, newOpenTabs(id)).get(id) as OpenTabs);
}

export const unsavedInDesign = (studio: Studio) => openTabs(studio, studio.view.value?.design?.id).unsaved();

/** Save the design's unsaved files, and return the paths of those that could not be saved. */
export async function saveDesign(studio: Studio): Promise<string[]> {
  // While Files shows the project, a save would go there.
  if (unsavedInDesign(studio).length && !studio.project.value) {
    await (await studio.load(import("./Editor.lazy"))).saveAll(studio, openTabs(studio));
  }
  return unsavedInDesign(studio);
}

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
