// Sends a site from the person's own computer: a zip, a page, a folder or several files.
import type { Studio } from "../../shared";
import { sendFile } from "../../ui/upload";

type Placed = [path: string, content: Blob];

// The kernel leaves these out, and lists them. Each is sent as one empty file, to spare the upload.
const EXCLUDED = /^(.*?\/)?(\.[^/]*|node_modules)(?=\/|$)/;

async function filesUnder(entry: FileSystemEntry): Promise<Placed[]> {
  const path = entry.fullPath.slice(1);
  if (EXCLUDED.test(path)) return [[path, new Blob()]];
  if (entry.isFile) return [[path, await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends))]];
  const [reader, found] = [(entry as FileSystemDirectoryEntry).createReader(), [] as Placed[]];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (!batch.length) return found;
    for (const inside of batch) found.push(...(await filesUnder(inside)));
  }
}

async function place(source: File | FileSystemEntry): Promise<Placed[]> {
  if (!(source instanceof File)) return filesUnder(source);
  const path = source.webkitRelativePath || source.name;
  const excluded = path.match(EXCLUDED)?.[0];
  return [excluded ? [excluded, new Blob()] : [path, source]];
}

export async function sendSite(studio: Studio, sources: (File | FileSystemEntry)[], progress: (share: number) => void) {
  const files = new Map((await Promise.all(sources.map(place))).flat());
  const [name = ""] = String([...files.keys()][0]).split("/");
  const key = await sendFile(studio, new File([...files.values()], name), progress);
  return studio.kernel.call("adopt_upload", { key, sizes: [...files].map(([path, { size }]) => [path, size]) });
}
