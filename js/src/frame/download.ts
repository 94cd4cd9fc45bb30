// A sandboxed page cannot save a file, so it hands one to the frame around it.
import type { Download } from "../protocol/data";
import { note } from "./channel";

/** Call it during the click. The content may take its time. */
export const download: Download = async (name, content) => {
  note("download-wanted", null);
  note("download", { name, content: await content });
};
