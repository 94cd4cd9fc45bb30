import type { Signal } from "@preact/signals";
import { fill, type Studio } from "../../shared";
import { sendFile } from "../../ui/upload";
import { text } from "./text";

export { placeImage } from "./placeImage";

export interface Progress {
  name: string;
  share: number;
  cancel(): void;
}

/** Add files to the design that is open now, one after another. One that fails does not stop the rest. */
export async function addFiles(
  studio: Studio,
  files: File[],
  progress: Signal<Progress | null>,
  useImage?: (path: string) => unknown,
): Promise<void> {
  const [slug = "", stopping] = [studio.view.value?.design?.slug, new AbortController()];
  const failures: string[] = [];
  for (const file of files) {
    const show = (share: number) => (progress.value = { name: file.name, share, cancel: () => stopping.abort() });
    try {
      show(0);
      const key = await sendFile(studio, file, show, stopping.signal);
      const { path, what, duplicate, family } = await studio.kernel.call("join_upload", { key, name: file.name, slug });
      const said = family ? text.fontAdded : duplicate ? text.duplicate : text.added;
      studio.toast({ text: fill(said, { path, family: family ?? "" }) });
      if (slug !== studio.view.value?.design?.slug) continue;
      if (what === "image") await useImage?.(path);
      if (what === "page") await studio.act("show_page", { page: path });
    } catch (error) {
      if (stopping.signal.aborted) break;
      failures.push((error as Error).message);
    }
  }
  progress.value = null;
  // Last, so that the notices of later files cannot push it out.
  if (failures.length) studio.fail(failures.join(" "));
}
