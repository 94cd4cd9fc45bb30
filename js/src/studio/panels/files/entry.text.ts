import { catalogue } from "../../shared";

/** The text that is needed before this feature's chunks load. */
export const text = catalogue("files.entry", {
  files: "Files",
  source: "Go to the selection's source",
});
