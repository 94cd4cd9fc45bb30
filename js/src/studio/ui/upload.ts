import { fill, type Studio } from "../shared";
import { text } from "./text";

const CHUNK_BYTES = 1024 * 1024;
const MAX_BYTES = 200 * CHUNK_BYTES;

function base64(part: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(part);
  });
}

/** Send a file in acknowledged chunks, and return the key under which the kernel holds it. */
export async function sendFile(studio: Studio, file: File, progress?: (share: number) => void, stop?: AbortSignal) {
  if (file.size > MAX_BYTES) throw new Error(fill(text.tooLarge, { name: file.name }));
  const key = Math.random().toString(36).slice(2);
  for (let offset = 0; offset === 0 || offset < file.size; offset += CHUNK_BYTES) {
    const data = await base64(file.slice(offset, offset + CHUNK_BYTES));
    try {
      stop?.throwIfAborted();
      await studio.kernel.call("upload", { key, offset, data }, stop);
    } finally {
      // Not awaited, since the kernel may be busy with a cell.
      if (stop?.aborted) void studio.act("cancel_upload", { key });
    }
    progress?.(Math.min(1, (offset + CHUNK_BYTES) / file.size));
  }
  return key;
}
